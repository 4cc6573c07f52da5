package gitconfig

import (
	"cmp"
	"slices"
	"strings"
)

// A Remote is another repository, with its addresses as git resolves them.
type Remote struct {
	Name, Fetch string
	// Push has at least one address. Git pushes to all.
	Push []string
}

// RemoteNames lists the remotes that have an address, in the order of the files.
func (c Config) RemoteNames() (names []string) {
	for _, e := range c.Section("remote") {
		if name, isURL := strings.CutSuffix(e.Key, ".url"); isURL && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Remote resolves the name of a remote. Any other name is taken for an address.
func (c Config) Remote(name string) Remote {
	urls := c.all("remote." + name + ".url")
	if len(urls) == 0 {
		urls = []string{name}
	}
	resolve := func(url string) string { return cmp.Or(c.rewrite(url, "insteadof"), url) }
	r := Remote{Name: name, Fetch: resolve(urls[0])}
	for _, url := range c.all("remote." + name + ".pushurl") {
		r.Push = append(r.Push, resolve(url))
	}
	if r.Push != nil {
		return r
	}
	for _, url := range urls {
		r.Push = append(r.Push, cmp.Or(c.rewrite(url, "pushinsteadof"), resolve(url)))
	}
	return r
}

// all returns the values of a key that may have several. An empty one clears those before it.
func (c Config) all(key string) (values []string) {
	for _, e := range c {
		switch {
		case e.Key != key:
		case e.Value == "":
			values = nil
		default:
			values = append(values, e.Value)
		}
	}
	return values
}

// rewrite applies the longest url.BASE.RULE that starts an address. It returns "" if none does.
func (c Config) rewrite(url, rule string) (rewritten string) {
	longest := 0
	for _, e := range c.Section("url") {
		base, isRule := strings.CutSuffix(e.Key, "."+rule)
		if rest, starts := strings.CutPrefix(url, e.Value); isRule && starts && len(e.Value) > longest {
			rewritten, longest = base+rest, len(e.Value)
		}
	}
	return rewritten
}

// UsualRemote returns origin, or else the only remote, or else "".
func (c Config) UsualRemote() string {
	switch names := c.RemoteNames(); {
	case slices.Contains(names, "origin"):
		return "origin"
	case len(names) == 1:
		return names[0]
	}
	return ""
}

// PushOrder lists the remotes that a plain push of a branch would consider, in git's order.
func (c Config) PushOrder(branch string) (names []string) {
	own := "branch." + strings.TrimPrefix(branch, "refs/heads/")
	known := c.RemoteNames()
	order := []string{c.Get(own + ".pushremote"), c.Get("remote.pushdefault"), c.Get(own + ".remote"), c.UsualRemote()}
	for _, name := range order {
		if slices.Contains(known, name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
