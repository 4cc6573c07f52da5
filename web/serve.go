package web

import (
	"errors"
	"net"
	"runtime/debug"
	"time"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/workflow/record"
)

// Command declares stint serve. It is not in the table of package all, since it runs the commands that are.
func Command() *command.Command {
	return command.Define(command.Spec{
		Path: "serve", Effect: command.Stream, Summary: "Serve the live dashboard",
		Help: "It prints the address and runs until it is interrupted. " +
			"It only reads, unless --write is given. It is only for your own account on this machine, " +
			"unless --bind-any or --allow-host is given.",
		Example: "stint serve\nstint serve --write\nstint serve --bind 127.0.0.1:9000",
	}, serve)
}

func serve(c *command.Call, options *Options) (done command.Streamed, err error) {
	if c.Emit == nil {
		return done, record.Usage.Errorf("serve runs until it is interrupted, and needs a process of its own")
	}
	if c.At != "" {
		return done, record.Usage.Errorf("serve follows the present, and takes no --at").
			WithHint("add ?at=REV to the address of a page")
	}
	debug.SetGCPercent(400) // little is kept between requests, so the default would collect several times in one
	server, err := Start(c, *options)
	if err != nil {
		return done, err
	}
	defer server.Stop()
	var address any = command.Envelope{OK: true, Data: server}
	if c.Format == command.Tabular {
		address = command.Text(server.URL + "\n")
	}
	if err := c.Emit(address); err != nil {
		return done, err
	}
	select {
	case <-c.Context.Done():
		return done, nil
	case err := <-server.failed:
		return done, record.Unavailable.Wrap(err)
	}
}

// lastLook is how long a server outlives its command while a page is open, so that the page shows how that ended.
const lastLook = 1500 * time.Millisecond

// StartBeside serves a dashboard that can write beside another command, at the usual port or else a free one.
func StartBeside(c *command.Call) (url string, stop func(), err error) {
	server, err := Start(c, Options{Bind: DefaultBind, Write: true})
	if _, taken := errors.AsType[*net.OpError](err); taken {
		server, err = Start(c, Options{Bind: "127.0.0.1:0", Write: true})
	}
	if err != nil {
		return "", nil, err
	}
	return server.URL, func() {
		if server.api.watchers.Load() > 0 {
			time.Sleep(lastLook)
		}
		server.Stop()
	}, nil
}
