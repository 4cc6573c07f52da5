package replica

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/gitconfig"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// A store has one home, which is both read and written: a claim that was pushed to a fork would not be
// seen by those who read the original. A remote's name can come to mean another repository, so the clone
// records the address at which it met the store, and follows the name elsewhere only if the store is there.

// forkedFrom is the usual name of the remote that origin is a fork of.
const forkedFrom = "upstream"

// A place is one address of a remote.
type place struct {
	// remote is a name from git's config, or else the address itself.
	remote, address string
	// only is set if git, given the remote's name, uses no other address.
	only bool
}

// shown returns the address as it is recorded and shown.
func (p place) shown() string { return gitstore.WithoutPassword(p.address) }

// placesOf lists where a remote may keep a store, the likeliest first. Usually it has one address.
// A second for pushes is another way into the same repository, or else a fork.
func placesOf(r gitconfig.Remote) []place {
	push := place{remote: r.Name, address: r.Push[0]}
	fetch := place{remote: r.Name, address: r.Fetch}
	switch {
	case push == fetch:
		push.only = len(r.Push) == 1
		return []place{push}
	case samePath(push.address, fetch.address):
		return []place{push, fetch}
	}
	return []place{fetch, push}
}

// samePath reports whether two addresses end alike, as https://host/team/app and git@host:team/app.git do.
func samePath(a, b string) bool {
	a, b = pathOf(a), pathOf(b)
	return strings.HasSuffix(a, b) || strings.HasSuffix(b, a)
}

func pathOf(address string) string {
	if _, rest, isURL := strings.Cut(address, "://"); isURL {
		_, address, _ = strings.Cut(rest, "/")
	} else if _, rest, isSCP := strings.Cut(address, ":"); isSCP {
		address = rest
	}
	return "/" + strings.TrimSuffix(strings.Trim(address, "/"), ".git")
}

// locate returns the store's home. It uses the network only if that could be one of several places.
func (x *exchange) locate() (place, error) {
	if x.home.address != "" {
		return x.home, nil
	}
	config, err := x.Files().Repo().Config()
	if err != nil {
		return place{}, record.Unavailable.Wrap(err)
	}
	if x.settings.Address == "" {
		x.home, err = x.firstHome(config)
	} else {
		x.home, err = x.knownHome(config)
	}
	return x.home, err
}

// firstHome chooses in git's own order. A clone that has a store of its own is to publish it where git would
// push, unless that store has a remote of its own. Any other goes to where the store is.
func (x *exchange) firstHome(config gitconfig.Config) (place, error) {
	names := []string{x.settings.Remote}
	mayPublish := true
	if x.settings.Remote == "" {
		var err error
		if names, err = usualRemotes(x.Files().Repo(), config); err != nil {
			return place{}, err
		}
		mayPublish = !x.HasOwnRemote()
	}
	var places []place
	for _, name := range names {
		places = append(places, placesOf(config.Remote(name))...)
	}
	pushed := config.Remote(names[0]).Push[0]
	usual := places[slices.IndexFunc(places, func(p place) bool { return p.address == pushed })]
	if head, _, _ := x.Files().Len(); mayPublish && (len(places) == 1 || head != "" && !x.settings.MetRemote()) {
		return usual, nil
	}
	var failures []error
	for _, p := range places {
		has, err := x.hasStore(p)
		if has {
			return p, nil
		}
		failures = append(failures, err)
	}
	if err := errors.Join(failures...); err != nil { // the store may be at the place that did not answer
		return place{}, x.errUnreachable(err)
	}
	if !mayPublish {
		return place{}, record.Unavailable.Errorf(
			"the store is shared at a remote of its own, which this clone does not know; %s does not have it, and may be public",
			usual.remote).
			WithRemedy(remedy.SyncWithRemote())
	}
	return usual, nil
}

// noteOwnRemote records in the store that its home is none of the usual remotes. A clone that gets the store
// without the setting, or loses that, then does not publish it beside the code.
func (x *exchange) noteOwnRemote(tx *state.Writer) error {
	project, err := tx.Project()
	if err != nil || project.OwnRemote {
		return err
	}
	config, err := x.Files().Repo().Config()
	if err != nil {
		return record.Unavailable.Wrap(err)
	}
	usual, _ := usualRemotes(x.Files().Repo(), config) // there may be none
	for _, name := range usual {
		if slices.ContainsFunc(placesOf(config.Remote(name)), func(p place) bool { return p.address == x.home.address }) {
			return nil
		}
	}
	project.OwnRemote = true
	tx.Describe("note that the store has a remote of its own")
	return tx.Put(project)
}

// knownHome finds the recorded address again, under whichever name it has now.
func (x *exchange) knownHome(config gitconfig.Config) (place, error) {
	recorded := func(p place) bool { return p.shown() == x.settings.Address }
	places := placesOf(config.Remote(x.settings.Remote))
	if !slices.ContainsFunc(places, recorded) {
		for _, name := range config.RemoteNames() {
			if renamed := placesOf(config.Remote(name)); slices.ContainsFunc(renamed, recorded) {
				places = renamed
				break
			}
		}
	}
	var failure error
	for _, p := range places {
		if recorded(p) {
			return p, nil
		}
		has, err := x.hasStore(p)
		if has {
			return p, nil
		}
		failure = err
	}
	return place{}, x.errMoved(places[0], failure)
}

func (x *exchange) errMoved(now place, failure error) error {
	if failure != nil {
		return record.Unavailable.Errorf("the store was shared at %s, and %s cannot be reached: %w",
			x.settings.Address, x.remoteName(), failure).
			WithRemedy(remedy.SetSetting("sync-remote", x.settings.Address))
	}
	return record.Unavailable.Errorf("the store was shared at %s, but %s is now %s, which does not have it",
		x.settings.Address, x.remoteName(), now.shown()).
		WithHint("%s stays there; %s and %s publish it at the new address",
			remedy.SetSetting("sync-remote", x.settings.Address), remedy.SetSetting("sync-remote", now.remote), remedy.Sync())
}

// hasStore reports whether a place has a store. If this clone has one too, they must share their history.
func (x *exchange) hasStore(p place) (bool, error) {
	for _, ref := range x.settings.StoreRefs() {
		var tip gitstore.ID
		err := x.callAt(p, func(ctx context.Context, remote gitstore.Remote) (err error) {
			remote.Ref = ref
			tip, err = x.Files().Fetch(ctx, remote)
			return err
		})
		if err != nil || tip != "" {
			return err == nil && x.isRelated(tip), err
		}
	}
	return false, nil
}

func (x *exchange) isRelated(tip gitstore.ID) bool {
	head, _, err := x.Files().Len()
	if err != nil || head == "" {
		return err == nil
	}
	fork, err := x.Files().Compare(head, tip)
	return err == nil && fork.Base != ""
}
