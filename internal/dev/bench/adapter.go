package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/stint/stint/internal/app"
	"github.com/stint/stint/internal/cli"
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/mcpserver"
	"github.com/stint/stint/web"
)

// An adapter lists the ways in which one interface might make the call of a command line.
type adapter func(words []string) []attempt

// An attempt is a call that is ready to be made. It reports false if the interface refuses it.
type attempt func() (reply string, ok bool)

func (p project) throughCLI(words []string) []attempt {
	return []attempt{func() (string, bool) { return p.output(p.stint, words...), true }}
}

// A call is a command line, taken apart.
type call struct {
	*command.Command
	args command.Args
	// actor is empty unless the line names one.
	actor string
}

// parseCall reports false for a call on another store, which no server makes.
func parseCall(words []string) (call, bool) {
	cmd, args, globals, err := cli.Parse(app.Table(), words)
	check(err)
	return call{cmd, args, strings.Join(globals["actor"], "")}, globals["db"] == nil
}

// jsonArgs gives each argument as its text, or as a list if it was repeated.
func (c call) jsonArgs() json.RawMessage {
	members := map[string]json.RawMessage{}
	for name, values := range c.args {
		members[name] = must(json.Marshal(values))
		if len(values) == 1 {
			members[name] = must(json.Marshal(values[0]))
		}
	}
	return must(json.Marshal(members))
}

type toolInput struct {
	Command string          `json:"command"`
	Args    json.RawMessage `json:"args"`
	Actor   string          `json:"actor,omitempty"`
}

func throughMCP(session *mcp.ClientSession) adapter {
	tools := mcpserver.Summaries(app.Table())
	return func(words []string) (attempts []attempt) {
		c, ok := parseCall(words)
		for _, tool := range tools {
			if !ok || !slices.Contains(tool.Commands, c.Path) {
				continue
			}
			params := &mcp.CallToolParams{Name: tool.Name, Arguments: toolInput{c.Path, c.jsonArgs(), c.actor}}
			attempts = append(attempts, func() (string, bool) {
				result := must(session.CallTool(context.Background(), params))
				return result.Content[0].(*mcp.TextContent).Text, !result.IsError
			})
		}
		return attempts
	}
}

// throughHTTP takes the address that stint serve --write prints, which ends with the token.
func throughHTTP(address string) adapter {
	server, token, _ := strings.Cut(address, "/#token=")
	return func(words []string) []attempt {
		c, ok := parseCall(words)
		request := c.request(server)
		if !ok || request == nil {
			return nil
		}
		request.Header.Set("Authorization", "Bearer "+token)
		return []attempt{func() (string, bool) {
			reply, err := http.DefaultClient.Do(request)
			check(err)
			defer reply.Body.Close()
			return string(must(io.ReadAll(reply.Body))), reply.StatusCode == http.StatusOK
		}}
	}
}

// request returns nil for a read that the dashboard does not serve.
func (c call) request(server string) *http.Request {
	if c.Effect.Changes() {
		address := server + "/api/commands/" + strings.ReplaceAll(c.Path, " ", "/")
		request := must(http.NewRequest(http.MethodPost, address, bytes.NewReader(c.jsonArgs())))
		request.Header.Set("Content-Type", "application/json")
		return request
	}
	path, query := web.PathOf(c.Path), url.Values{}
	if path == "" {
		return nil
	}
	for name, values := range c.args {
		if wildcard := "{" + name + "}"; strings.Contains(path, wildcard) {
			path = strings.Replace(path, wildcard, values[0], 1)
		} else {
			query[name] = values
		}
	}
	return must(http.NewRequest(http.MethodGet, server+path+"?"+query.Encode(), nil))
}
