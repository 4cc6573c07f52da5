package forge

import (
	"net/url"
	"strings"
)

// An Address is a repository on a host, as a git remote names it.
type Address struct {
	Host string
	// Port is that of an HTTP address that has one. That of SSH says nothing about the host's API.
	Port string
	// Path is such as team/app.
	Path string
}

// ParseAddress reads the URL of a git remote, and reports false for a local path.
func ParseAddress(remote string) (Address, bool) {
	if host, path, found := strings.Cut(remote, ":"); found && !strings.HasPrefix(path, "//") {
		if strings.Contains(host, "/") || len(host) == 1 { // a path with a colon, or a drive
			return Address{}, false
		}
		remote = "ssh://" + host + "/" + path
	}
	u, err := url.Parse(remote)
	if err != nil {
		return Address{}, false
	}
	a := Address{Host: strings.ToLower(u.Hostname()), Path: strings.TrimSuffix(strings.Trim(u.Path, "/"), ".git")}
	if strings.HasPrefix(u.Scheme, "http") {
		a.Port = u.Port()
	}
	return a, a.Host != "" && !strings.HasPrefix(a.Host, "-") && strings.Contains(a.Path, "/")
}

// ownerAndName splits a path of GitHub or Gitea, which may be served under a prefix.
func ownerAndName(path string) (owner, name string) {
	parts := strings.Split("/"+path, "/")
	return parts[len(parts)-2], parts[len(parts)-1]
}
