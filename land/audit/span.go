package audit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow/record"
)

// A span is the commits that tip has in its history and base has not.
type span struct{ name, base, tip string }

func resolveRange(s *checkout.Session, given string) (_ span, err error) {
	if len(s.ShallowEdge()) > 0 {
		return span{}, record.Unavailable.Errorf("this clone is shallow, so the commits of a range cannot be told "+
			"(actions/checkout needs fetch-depth: 0)").WithHint("%s", fetchCommand(s, "git fetch --unshallow"))
	}
	if given == "" {
		if given, err = defaultBase(s); err != nil {
			return span{}, err
		}
	}
	base, tip, _ := strings.Cut(given, "..")
	// An empty base is what an unset variable leaves. Git would read it as HEAD, and nothing would be checked.
	if base == "" || strings.HasPrefix(tip, ".") {
		return span{}, record.Usage.Errorf("%q is not a range of the form BASE..TIP", given)
	}
	names := []string{base, cmp.Or(tip, "HEAD")}
	commits := []string{s.Resolve(names[0]), s.Resolve(names[1])}
	if at := slices.Index(commits, ""); at >= 0 {
		return span{}, errNoCommit(s, names, at)
	}
	return span{name: strings.Join(names, ".."), base: commits[0], tip: commits[1]}, nil
}

func defaultBase(s *checkout.Session) (string, error) {
	for _, name := range []string{"origin/HEAD", "origin/main", "origin/master"} {
		if s.Resolve("refs/remotes/"+name) != "" {
			return name, nil
		}
	}
	if !hasOrigin(s) {
		return "", record.Usage.Errorf("this clone has no origin, so give a range").WithHint("stint check main..HEAD")
	}
	return "", record.Usage.Errorf("origin has no default branch here, so fetch it or give a range").
		WithHint("%s && git remote set-head origin --auto", fetchCommand(s, "git fetch"))
}

// errNoCommit is about one end of a range. A clone often has that branch only as origin's.
func errNoCommit(s *checkout.Session, names []string, at int) error {
	err := record.NotFound.Errorf("%q names no commit in this clone", names[at])
	if s.Resolve("refs/remotes/origin/"+names[at]) == "" {
		return err.WithHint("%s", fetchCommand(s, "git fetch"))
	}
	names = slices.Clone(names)
	names[at] = "origin/" + names[at]
	return err.WithHint("stint check %s", shellquote.Join(strings.Join(names, "..")))
}

// fetchCommand makes a fetch bring all of origin's branches, which in a single-branch clone it would not.
func fetchCommand(s *checkout.Session, fetch string) string {
	if !hasOrigin(s) {
		return fetch
	}
	return fetch + " origin '+refs/heads/*:refs/remotes/origin/*'"
}

func hasOrigin(s *checkout.Session) bool {
	remotes, err := s.Repo.Remotes()
	s.Fail(err)
	return slices.Contains(remotes, "origin")
}
