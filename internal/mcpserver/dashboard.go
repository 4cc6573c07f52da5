package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/web"
	"github.com/stint/stint/workflow/record"
)

const dashboardName = "dashboard"

func dashboardTool() *mcp.Tool {
	hints := adds.hints()
	hints.IdempotentHint = true
	return &mcp.Tool{
		Name:        dashboardName,
		Description: "Start, report or stop the read-only dashboard for people, on loopback. Returns its URL.",
		InputSchema: dashboardFields().schema("action"),
		Annotations: hints,
	}
}

func dashboardFields() fields {
	return fields{
		"action":   {Type: "string", Enum: []any{"start", "status", "stop"}},
		"port":     {Type: "integer"},
		"worktree": {Type: "string"},
	}
}

type dashboardInput struct {
	Action   string `json:"action"`
	Port     uint16 `json:"port"` // zero for any free one
	Worktree string `json:"worktree"`
}

type dashboardState struct {
	Running bool   `json:"running"`
	URL     string `json:"url,omitempty"`
}

func (s *server) controlDashboard(ctx context.Context, input json.RawMessage) reply {
	var in dashboardInput
	if err := dashboardFields().decode(input, &in); err != nil {
		return failure(err)
	}
	switch in.Action {
	case "status":
	case "stop":
		s.dashboard.stop()
	case "start":
		call, err := s.newCall(ctx, in.Worktree, nil)
		if err != nil {
			return failure(err)
		}
		if err := s.dashboard.start(call, in.Port); err != nil {
			return failure(err)
		}
	default:
		return failure(record.Usage.Errorf("there is no action %q", in.Action).WithHint("give start, status or stop"))
	}
	return success(s.dashboard.state())
}

// A dashboard is at most one web server, which ends with the MCP server.
type dashboard struct {
	mu     sync.Mutex
	server *web.Server // nil while stopped
}

// start leaves a running dashboard as it is, so that a page that is open stays alive.
func (d *dashboard) start(call *command.Call, port uint16) (err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.server == nil {
		d.server, err = web.Start(call, web.Options{Bind: fmt.Sprint("127.0.0.1:", port)})
	}
	return err
}

func (d *dashboard) stop() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.server != nil {
		d.server.Stop()
		d.server = nil
	}
}

func (d *dashboard) state() dashboardState {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.server == nil {
		return dashboardState{}
	}
	return dashboardState{true, d.server.URL}
}
