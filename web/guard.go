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

// guard passes on only the requests that call the server by a name of its own. Otherwise any web site could
// point its own name at this machine and read the store. Of those it takes GETs, and if the server can write,
// the commands that its own page posts.
func guard(options Options, next http.Handler) http.Handler {
	names, origins := ownNames(options), http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		refuse := func(status int, err error) { writeJSON(w, status, reply{Envelope: command.Failure(err, nil)}) }
		host := hostName(r.Host)
		ip := net.ParseIP(host)
		isCommand := r.Method == http.MethodPost && strings.HasPrefix(r.URL.Path, commandsPath)
		switch {
		case !ip.IsLoopback() && (ip == nil || !options.BindAny) && !slices.Contains(names, host):
			refuse(http.StatusForbidden,
				record.Invalid.Errorf("this dashboard does not answer to the name %q", host).WithRemedy(remedy.AllowHost()))
		case r.Method != http.MethodGet && !options.Write:
			header.Set("Allow", http.MethodGet)
			refuse(http.StatusMethodNotAllowed,
				record.Invalid.Errorf("the dashboard is read-only, and takes no %s", r.Method).WithHint("stint serve --write"))
		case r.Method != http.MethodGet && !isCommand:
			header.Set("Allow", http.MethodGet)
			refuse(http.StatusMethodNotAllowed, record.Invalid.Errorf("a write is a POST to %sNOUN/VERB", commandsPath))
		case origins.Check(r) != nil:
			refuse(http.StatusForbidden, record.Invalid.Errorf("a page of another origin cannot write"))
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
