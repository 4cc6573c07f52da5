package transport

import (
	"net/url"
	"path/filepath"
	"strings"
)

// WithoutPassword returns a remote's name as it may be shown. An HTTP user name
// and a query go too, since they are often tokens. The URL need not be valid: one that is
// mistyped, or has an unescaped password, is just the one that ends up in an error.
func WithoutPassword(remote string) string { return withoutQuery(withoutLogin(remote)) }

// withoutQuery masks a URL's query. It keeps the quote and colon that end a URL
// in git's messages: 'https://host/x?token=1': becomes 'https://host/x?***':
func withoutQuery(remote string) string {
	address, query, _ := strings.Cut(remote, "?")
	if query == "" || !strings.Contains(address, "://") && !hasParameter(remote) {
		return remote
	}
	return address + "?***" + query[len(strings.TrimRight(query, "':")):]
}

func hasParameter(text string) bool {
	_, query, _ := strings.Cut(text, "?")
	return strings.Contains(query, "=")
}

func withoutLogin(remote string) string {
	at := strings.LastIndexByte(remote, '@')
	if at < 0 || filepath.IsAbs(remote) {
		return remote
	}
	scheme, login, isURL := strings.Cut(remote[:at], "://")
	switch {
	case hasParameter(remote[:at]) && !isHostAndPath(login): // either side of the @ may be the secret
		return "***"
	case !isURL:
		if user, _, hasPassword := strings.Cut(remote[:at], ":"); hasPassword {
			return user + ":***" + remote[at:]
		}
		return remote
	case isHostAndPath(login):
		return remote
	case strings.Contains(scheme, "ssh"):
		user, _, _ := strings.Cut(login, ":")
		return scheme + "://" + user + remote[at:]
	}
	return scheme + "://" + remote[at+1:]
}

// isHostAndPath reports whether the text before an @ is no login. With a port it
// could be one, as in dev:12/34@host, unless the @ starts a part of the path.
func isHostAndPath(text string) bool {
	host, _, hasPath := strings.Cut(text, "/")
	u, err := url.Parse("//" + host)
	if !hasPath || err != nil || u.User != nil || u.Host != host {
		return false
	}
	return !strings.Contains(host, ":") || strings.HasSuffix(text, "/")
}

// scrub removes the remote's password where a program has repeated it unescaped, as ssh does.
func scrub(remote, text string) string {
	if u, err := url.Parse(remote); err == nil {
		if password, has := u.User.Password(); has {
			return strings.ReplaceAll(text, ":"+password+"@", "@")
		}
	}
	return text
}
