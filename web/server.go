// Package web serves the read-only dashboard and its JSON API.
//
// Every answer of the API is the envelope of a command from the command table,
// run with --readonly. The page is plain HTML, CSS and ES modules, in assets/.
package web

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/workflow"
)

// DefaultBind is where the dashboard listens unless it is told otherwise.
const DefaultBind = "127.0.0.1:7777"

// Options say who can reach the dashboard.
type Options struct {
	Bind       string   `in:"bind" default:"127.0.0.1:7777" help:"the host and port to listen on; port 0 picks a free one"`
	BindAny    bool     `in:"bind-any" help:"allow an address that other machines can reach"`
	AllowHosts []string `in:"allow-host" help:"more names that a browser may call it by, such as a proxy's"`
}

// A Server is a running dashboard.
type Server struct {
	// URL is the address of the page.
	URL string `json:"url"`

	http    *http.Server
	cancel  context.CancelFunc
	workers sync.WaitGroup
	failed  chan error
}

// Start serves the store that a call would use, until [Server.Stop]. Of the call
// it keeps the directory, the environment, the clock and the global flags, but
// not the context.
func Start(call *command.Call, options Options) (*Server, error) {
	ctx, cancel := context.WithCancel(context.Background())
	api := newAPI(call)
	listener, err := listen(options, func() error { return api.check(ctx) })
	if err != nil {
		cancel()
		return nil, err
	}
	s := &Server{URL: pageURL(listener), cancel: cancel, failed: make(chan error, 1)}
	s.http = &http.Server{
		Handler:           guard(options, api.routes()),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
	}
	s.workers.Go(func() { s.failed <- s.http.Serve(listener) })
	globals := call.Globals
	s.workers.Go(func() { api.fetch(ctx, globals) })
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
	s.workers.Wait()
}

// listen opens the port, if the address is allowed and ready agrees.
func listen(options Options, ready func() error) (net.Listener, error) {
	bind := cmp.Or(options.Bind, DefaultBind)
	host, port, _ := net.SplitHostPort(bind)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return nil, workflow.Invalid.Errorf("--bind: %q is not HOST:PORT, such as %s", bind, DefaultBind)
	}
	if !options.BindAny && host != "localhost" && !net.ParseIP(host).IsLoopback() {
		return nil, workflow.Invalid.Errorf("--bind: %s is not a loopback address, and the dashboard shows every task to all who can reach it", bind).
			WithHint("add --bind-any if that is what you want")
	}
	if err := ready(); err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", bind)
	if err != nil {
		return nil, workflow.Unavailable.Errorf("%w", err).WithHint("stint serve --bind 127.0.0.1:0 picks a free port")
	}
	return listener, nil
}

func pageURL(listener net.Listener) string {
	address := *listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + address.String()
}
