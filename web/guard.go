package web

import (
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// contentPolicy lets the page load only its own files. The one place where it
// turns a string into markup is the trusted type "markdown".
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types markdown"

// guard passes on only GET requests that call the server by a name of its own.
// Otherwise any web site could point its own name at this machine and read the store.
func guard(options Options, next http.Handler) http.Handler {
	names := ownNames(options)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		host := hostName(r.Host)
		ip := net.ParseIP(host)
		switch {
		case !ip.IsLoopback() && (ip == nil || !options.BindAny) && !slices.Contains(names, host):
			err := record.Invalid.Errorf("this dashboard does not answer to the name %q", host).
				WithRemedy(remedy.AllowHost())
			writeJSON(w, http.StatusForbidden, command.Failure(err, nil))
		case r.Method != http.MethodGet:
			header.Set("Allow", http.MethodGet)
			err := record.Invalid.Errorf("the dashboard is read-only, and takes no %s", r.Method)
			writeJSON(w, http.StatusMethodNotAllowed, command.Failure(err, nil))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func ownNames(options Options) []string {
	names := append([]string{"localhost", options.Bind}, options.AllowHosts...)
	if machine, err := os.Hostname(); err == nil && options.BindAny {
		names = append(names, machine)
	}
	for i, name := range names {
		names[i] = hostName(name)
	}
	return names
}

// hostName drops the port, which a tunnel may change.
func hostName(address string) string { return strings.ToLower((&url.URL{Host: address}).Hostname()) }
