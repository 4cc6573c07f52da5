// Package web serves the dashboard and its JSON API.
//
// Every answer of the API is the envelope of a command from the command table. A GET runs it with --readonly,
// and a POST needs the token of a server that can write. The page is plain HTML, CSS and ES modules, in assets/.
package web

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// DefaultBind is where the dashboard listens unless it is told otherwise.
const DefaultBind = "127.0.0.1:7777"

// Options say who can reach the dashboard.
type Options struct {
	Bind       string   `in:"bind" default:"127.0.0.1:7777" help:"the host and port to listen on; port 0 picks a free one"`
	BindAny    bool     `in:"bind-any" help:"allow an address that other machines can reach, and let anyone there read"`
	AllowHosts []string `in:"allow-host" help:"more names for it, such as a proxy's; anyone can then read"`
	Write      bool     `in:"write" help:"let the page change things, as you; the address then has a token"`
}

// A Server is a running dashboard.
type Server struct {
	// URL is the address of the page, with the token if there is one.
	URL string `json:"url"`

	api          *api
	http         *http.Server
	listener     net.Listener
	cancel       context.CancelFunc
	failed       chan error
	stopFetching func()
}

// Start serves the store that a call would use, until [Server.Stop]. Of the call
// it keeps the directory, the environment, the clock, --db, --actor, --readonly and
// --offline, but not the context.
func Start(call *command.Call, options Options) (*Server, error) {
	bind := cmp.Or(options.Bind, DefaultBind)
	if err := checkBind(bind, options.BindAny); err != nil {
		return nil, err
	}
	if _, err := call.Tracker(); err != nil { // which in a new clone joins the store, as no request does
		return nil, err
	}
	secret, err := tokenFor(call, options)
	if err != nil {
		return nil, err
	}
	api := newAPI(call, secret)
	if err := api.check(); err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", bind)
	if err != nil {
		return nil, record.Unavailable.Errorf("%w", err).WithHint("%s picks a free port", remedy.ServeOnFreePort())
	}
	ctx, cancel := context.WithCancel(context.Background())
	s := &Server{URL: pageURL(listener), api: api, listener: listener, cancel: cancel, failed: make(chan error, 1)}
	readers := readersFor(call, options, listener.Addr(), secret)
	if readers.token != "" {
		s.URL += "/#token=" + string(readers.token)
	}
	s.http = &http.Server{
		Handler:           guard(options, api.routes(readers)),
		ConnContext:       withAccount,
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
	}
	go func() { s.failed <- s.http.Serve(listener) }()
	// Requests never fetch, so a slow remote holds none of them up.
	fetcher := api.call(ctx)
	fetcher.ReadOnly = call.ReadOnly
	fetcher.Offline = call.Offline
	s.stopFetching = fetcher.KeepFresh()
	return s, nil
}

// Stop ends the streams, frees the port and waits for the requests under way.
func (s *Server) Stop() {
	s.cancel()
	grace, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if s.http.Shutdown(grace) != nil {
		_ = s.http.Close() // only idle or stalled clients are left
	}
	_ = s.listener.Close() // in case Serve had not begun
	s.stopFetching()
}

func checkBind(bind string, anywhere bool) error {
	host, port, _ := net.SplitHostPort(bind)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return record.Invalid.Errorf("--bind: %q is not HOST:PORT, such as %s", bind, DefaultBind)
	}
	if !anywhere && host != "localhost" && !net.ParseIP(host).IsLoopback() {
		const message = "--bind: %s is not a loopback address, and the dashboard shows every task to all who can reach it"
		return record.Invalid.Errorf(message, bind).WithHint("add --bind-any if that is what you want")
	}
	return nil
}

func pageURL(listener net.Listener) string {
	address := *listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + address.String()
}
