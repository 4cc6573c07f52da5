// Package mcpserver is the Model Context Protocol adapter of the command table.
//
// Clients have room for few tools, so each tool takes the name of a command and
// its arguments. The commands are grouped by what a client would ask a person
// before allowing; see [catalog].
package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/buildinfo"
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/all"
	"github.com/stint/stint/scaffold"
	"github.com/stint/stint/workflow/record"
)

const instructions = `stint tracks plans, their phases and their tasks in git, for agents that work side by side.
Start with read "prime". Take work with work "task next", and hand it off with verify "task submit", which runs
its gates and freezes a change. Outside a worktree of its own, first link its files with work "task link add".
Another actor reads the change with read "task diff" and gives its commit to review "task approve".
Each tool lists its commands with their usual args; * marks a required one, and help has all of them.
A write returns what it changed. Every command also takes the arg fields (return these), and reads take at
(a past commit or time). Give actor (your own name) on every change, and worktree (an absolute path) when you
work in another worktree than the server's.
A hint such as "stint task claim 3 --agent a" means the command "task claim" with args {"id":3,"agent":"a"}.`

// Command declares stint mcp. It is not in [all.Commands], since it runs the commands that are.
func Command() *command.Command {
	return command.Define(command.Spec{
		Path:      "mcp",
		Effect:    command.Execute,
		ForAgents: []string{}, // each call through it is checked
		Summary:   "Serve the commands to an MCP client on standard input and output",
		Help:      "It runs until the client closes standard input. --db, --actor and --offline are the defaults of every call.",
		Example:   "stint mcp\nstint mcp --tools read,inspect,help",
	}, serve)
}

type options struct {
	Tools []toolName `in:"tools" help:"offer only these tools"`
}

func serve(c *command.Call, in *options) (command.Streamed, error) {
	s := &server{origin: c, table: all.Commands(), tools: in.Tools}
	defer s.dashboard.stop()
	for _, name := range scaffold.GeminiVariables() {
		if os.Getenv(name) == "" { // Gemini CLI passes an unset one as empty, and git refuses an empty author
			_ = os.Unsetenv(name)
		}
	}
	s.home, _ = gitstore.Discover(c.Dir) // a client may start it anywhere
	c.RememberRepo()
	err := s.protocol().Run(c.Context, stdio(os.Stdin, os.Stdout))
	if err == nil || c.Context.Err() != nil { // an interrupt is one of the ways to end it
		return command.Streamed{}, nil
	}
	fmt.Fprintln(os.Stderr, "stint:", err) // standard output is for the protocol alone
	return command.Streamed{}, record.Unavailable.Errorf("%w", err).WithData(command.Streamed{})
}

// A server keeps nothing between calls but its claims and its dashboard. Calls run concurrently.
type server struct {
	origin    *command.Call  // the run of stint mcp itself
	home      *gitstore.Repo // the repository that it started in, or nil
	claims    command.Claims // those made through this server
	table     []*command.Command
	tools     []toolName // those on offer, or nil for all
	dashboard dashboard
}

// protocol returns a server of the tools on offer.
func (s *server) protocol() *mcp.Server {
	p := mcp.NewServer(&mcp.Implementation{Name: "stint", Version: buildinfo.Read().Version}, &mcp.ServerOptions{
		Instructions: instructions,
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	add := func(declared *mcp.Tool, handle handler) {
		if s.tools == nil || slices.Contains(s.tools, toolName(declared.Name)) {
			p.AddTool(declared, s.adapt(handle))
		}
	}
	for _, t := range catalog() {
		add(t.declare(s.table), func(ctx context.Context, input json.RawMessage) reply { return s.run(ctx, t, input) })
	}
	add(helpTool(), s.help)
	add(dashboardTool(), s.controlDashboard)
	return p
}

// A handler answers one call of one tool.
type handler func(ctx context.Context, input json.RawMessage) reply

// adapt ends a call when the server is interrupted, and keeps a fault in one
// call from ending the others.
func (s *server) adapt(handle handler) mcp.ToolHandler {
	return func(ctx context.Context, req *mcp.CallToolRequest) (result *mcp.CallToolResult, _ error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(s.origin.Context, cancel)()
		defer func() {
			if fault := recover(); fault != nil {
				result = failure(record.Internal.Errorf("%v", fault)).result()
			}
		}()
		if token := req.Params.GetProgressToken(); token != nil {
			go reportProgress(ctx, req.Session, token)
		}
		input := req.Params.Arguments
		if len(input) == 0 {
			input = json.RawMessage("{}")
		}
		return handle(ctx, input).result(), nil
	}
}

// reportProgress tells a client that a long check or wait is alive, so that it need not time out.
func reportProgress(ctx context.Context, session *mcp.ServerSession, token any) {
	for start := time.Now(); ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(10 * time.Second):
			// A client that has gone ends the call by itself.
			_ = session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
				ProgressToken: token, Progress: time.Since(start).Seconds(),
			})
		}
	}
}
