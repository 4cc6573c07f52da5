package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// mcpSuite times round trips to one running server, beside whole processes of the yardstick.
func mcpSuite(b *bench) {
	p := b.loaded(b.usualPlan(10_000))
	defer p.remove()
	b.compare("Start, list the tools and stop", 0, func(int) {
		session := p.connect()
		must(session.ListTools(context.Background(), nil))
		check(session.Close())
	}, nil)

	session := p.connect()
	defer session.Close()
	held := p.data("task", "next", "--agent", "dev").Get("id").String()
	for _, work := range []struct {
		name, tool, input string
		theirs            job
	}{
		{"task show", "read", `{"command":"task show","args":{"id":50}}`, p.theirs("show", "50")},
		{"ready --limit 20", "read", `{"command":"ready","args":{"limit":20}}`, p.theirs("ready")},
		{"status", "read", `{"command":"status"}`, p.theirs("status")},
		{"task next", "work", `{"command":"task next","actor":"dev-%d"}`, p.theirs("next", "dev-%d")},
		{"note add", "note", `{"command":"note add","actor":"dev","args":{"task":` + held + `,"body":"note %d"}}`, p.theirs("note", held, "note %d")},
	} {
		b.compare("`"+work.name+"`, 10000 tasks", 2, toolJob(session, work.tool, work.input), work.theirs)
	}
	tools := must(session.ListTools(context.Background(), nil)).Tools
	b.figure(fmt.Sprintf("The list of %d tools", len(tools)), float64(len(must(json.Marshal(tools))))/1000, "kB", 10)
}

func (p project) connect() *mcp.ClientSession {
	client := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil)
	return must(client.Connect(context.Background(), &mcp.CommandTransport{Command: p.command(p.stint, "mcp")}, nil))
}

// toolJob calls a tool. %d in the input stands for the run, counted from one.
func toolJob(session *mcp.ClientSession, tool, input string) job {
	return func(run int) {
		numbered := json.RawMessage(strings.ReplaceAll(input, "%d", strconv.Itoa(run+1)))
		if result := must(session.CallTool(context.Background(), &mcp.CallToolParams{Name: tool, Arguments: numbered})); result.IsError {
			check(fmt.Errorf("%s: %s", numbered, must(json.Marshal(result.Content))))
		}
	}
}
