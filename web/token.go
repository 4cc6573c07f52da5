package web

import (
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"strings"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/workflow/record"
)

// A token is the secret in the address that a server prints. The empty one admits nobody.
type token string

// tokenFor returns a token to act as the caller with, if the options ask for writes and the caller may make them.
func tokenFor(call *command.Call, options Options) (token, error) {
	switch {
	case !options.Write:
		return "", nil
	case call.ReadOnly:
		return "", record.Invalid.Errorf("--write changes state, and --readonly forbids that").WithHint("drop one of them")
	case call.InRun():
		return "", record.Invalid.Errorf("serve --write is not for an agent of stint run")
	}
	return token(rand.Text()), nil
}

// isIn reports whether a request carries the token.
func (t token) isIn(r *http.Request) bool {
	scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return t != "" && strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare([]byte(given), []byte(t)) == 1
}

// required passes on only the requests that carry the token.
func (t token) required(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if t.isIn(r) {
			next.ServeHTTP(w, r)
			return
		}
		refuseStranger(w, "this needs the server's token", "stint serve --write")
	})
}

// refuseStranger answers a request that lacks the token which a command prints.
func refuseStranger(w http.ResponseWriter, reason, printer string) {
	w.Header().Set("WWW-Authenticate", "Bearer")
	err := record.Invalid.Errorf("%s", reason).
		WithHint("open the address that %s printed, or send Authorization: Bearer TOKEN", printer)
	writeJSON(w, http.StatusUnauthorized, reply{Envelope: command.Failure(err, nil)})
}

// A session tells the page what it may do.
type session struct {
	Writable   bool   `json:"writable"`
	Authorized bool   `json:"authorized"`
	Actor      string `json:"actor"`
}

func (a *api) showSession(w http.ResponseWriter, r *http.Request) {
	data := session{Writable: a.token != "", Authorized: a.token.isIn(r), Actor: a.call(r.Context()).ActorName()}
	writeEnvelope(w, command.Envelope{OK: true, Data: data})
}
