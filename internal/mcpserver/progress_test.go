package mcpserver

import (
	"context"
	"encoding/json"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/stint/stint/internal/command"
)

func TestProgress(t *testing.T) {
	for name, c := range map[string]struct {
		takes, cancelAfter time.Duration
		token              string
		want               []float64
	}{
		"a long call reports until it ends": {35 * time.Second, time.Hour, "job", []float64{10, 20, 30}},
		"or until it is cancelled":          {time.Hour, 15 * time.Second, "job", []float64{10}},
		"a short one does not":              {9 * time.Second, time.Hour, "job", nil},
		"nor one that was not asked to":     {35 * time.Second, time.Hour, "", nil},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				reports := make(chan float64, 1000)
				session := connectToSlowTool(t, c.takes, func(_ context.Context, req *mcp.ProgressNotificationClientRequest) {
					if req.Params.ProgressToken != c.token {
						t.Errorf("the token is %v, want %s", req.Params.ProgressToken, c.token)
					}
					reports <- req.Params.Progress
				})
				params := &mcp.CallToolParams{Name: "slow"}
				if c.token != "" {
					params.SetProgressToken(c.token)
				}
				ctx, cancel := context.WithTimeout(t.Context(), c.cancelAfter)
				defer cancel()
				if _, err := session.CallTool(ctx, params); (err != nil) != (c.cancelAfter < c.takes) {
					t.Errorf("the call's error is %v", err)
				}
				time.Sleep(time.Minute) // for any that come too late
				var got []float64
				for len(reports) > 0 {
					got = append(got, <-reports)
				}
				if !slices.Equal(got, c.want) {
					t.Errorf("progress was %v, want %v", got, c.want)
				}
			})
		})
	}
}

func connectToSlowTool(t *testing.T, takes time.Duration, onProgress func(context.Context, *mcp.ProgressNotificationClientRequest)) *mcp.ClientSession {
	t.Helper()
	s := &server{origin: &command.Call{Context: t.Context()}}
	s.tools = []toolName{}
	protocol := s.protocol()
	protocol.AddTool(&mcp.Tool{Name: "slow", InputSchema: json.RawMessage(`{"type":"object"}`)}, s.adapt(func(ctx context.Context, _ json.RawMessage) reply {
		select {
		case <-ctx.Done():
		case <-time.After(takes):
		}
		return reply{Envelope: command.Envelope{OK: true}}
	}))
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	if _, err := protocol.Connect(t.Context(), serverEnd, nil); err != nil {
		t.Fatal(err)
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{ProgressNotificationHandler: onProgress})
	session, err := client.Connect(t.Context(), clientEnd, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}
