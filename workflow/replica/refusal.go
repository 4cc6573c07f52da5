package replica

import (
	"errors"
	"slices"
	"strings"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// An objection is what a host has against a push, as far as its words tell.
type objection int

const (
	unknownObjection objection = iota
	toSignatures
	toEmails
	toRef
)

func objectionIn(failure error) objection {
	words := strings.Fields(strings.ToLower(gitstore.HostSaid(failure)))
	says := func(signs ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool {
			return slices.Contains(signs, strings.Trim(word, `.,:;!()'"`))
		})
	}
	switch {
	case says("signed", "unsigned", "signature", "signatures", "unverified", "gpg"):
		return toSignatures
	case says("email", "e-mail", "emails", "author", "author's", "committer", "committer's"):
		return toEmails
	case says("branches", "refname", "namespace", "hidden"):
		return toRef
	}
	return unknownObjection
}

// answerRefusal deals with a push that the remote will not take. It returns nil
// if it has replaced commits that the host objects to, so that a new push is worth a try.
func (x *exchange) answerRefusal(failure error) error {
	objection, signing := objectionIn(failure), x.SignsCommits()
	aboutCommits := objection == toEmails || objection == toSignatures || objection == unknownObjection && signing
	if aboutCommits && errors.Is(failure, gitstore.ErrRejected) && x.mayRestamp() {
		replaced, err := x.Files().Restamp(x.tip)
		if err != nil {
			return state.ErrUnwritable(err)
		}
		if replaced > 0 {
			x.notice("the host refused the unpublished commits, so %d were made again as your git settings now say",
				replaced)
			return nil
		}
	}
	return record.Unavailable.Errorf("%s did not take the push: %w", x.remoteName(), failure).
		WithRemedy(x.remedyFor(objection, signing))
}

// mayRestamp reports whether this is an explicit sync, and no remote has had the commits that this one lacks.
func (x *exchange) mayRestamp() bool {
	return x.republish && !x.oneOff && x.tip == x.contact.publishedID() && (x.tip != "" || !x.settings.MetRemote())
}

func (x *exchange) remedyFor(objection objection, signing bool) remedy.Remedy {
	sign := remedy.SetSetting("sign-commits", "true")
	branch := remedy.SetSetting("sync-ref", record.StateBranch)
	mayNeedBranch := x.tip == "" && !strings.HasPrefix(x.settings.StoreRef(), "refs/heads/")
	switch {
	case objection == toSignatures && !signing:
		return sign
	case (objection == toSignatures || objection == toEmails) && x.republish && !x.mayRestamp():
		return remedy.Advice("other clones may have these commits, so they stay as they are; %s starts a new history",
			remedy.ResetHistory())
	case objection == toSignatures && x.republish:
		return remedy.Advice("check that the host knows the key that git signs with")
	case objection == toSignatures:
		return remedy.Sync()
	case objection == toEmails:
		return remedy.Advice("set git's user.email to an address that the host accepts, then run %s", remedy.Sync())
	case objection == toRef && mayNeedBranch:
		return branch
	case mayNeedBranch:
		return remedy.Advice("if the host allows only branches, run %s; if only signed commits, %s", branch, sign)
	}
	if x.republish {
		return remedy.Advice("%s needs only read access", remedy.Pull())
	}
	return remedy.Advice("with only read access, add --offline, or run %s", remedy.SetSetting("sync", "manual"))
}
