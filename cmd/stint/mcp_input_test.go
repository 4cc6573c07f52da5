package main

import (
	"bufio"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestMCPTakesInputAsClientsSendIt(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.do("task create Dig")
	c := connectMCP(t, p)
	for _, input := range []string{
		`"args":{"id":1},"wait_for_previous":true`, `"args":"{\"id\":1}"`, `"args":{"id":"1.0"}`,
		`"args":{"id":1.0},"page":"1"`, `"args":{"id":"1"},"page":1.0`,
	} {
		equal(t, input, c.ok("read", `{"command":"task show",%s}`, input).Get("data.task.title").Str, "Dig")
	}
	c.ok("help", `{"wait_for_previous":false}`)
	c.ok("dashboard", `{"action":"status","port":"0","wait_for_previous":false}`)
	c.ok("plan", `{"command":"task create","args":{"title":"[1]","deps":"[1]","labels":"[\"a\",\"b\"]"}}`)
	equal(t, "the task", p.ok("task", "show", "2", "--bare").Get("[title,labels]").Raw, `["[1]",["a","b"]]`)
	equal(t, "the ready tasks", p.ok("ready").Get("#.id").Raw, "[1]")
	c.ok("work", `{"command":"task next","wait_for_previous":true}`)

	c.refuses("usage", `nearest is \"actor\"`, "work", `{"command":"task next","actr":"dev"}`)
	c.refuses("usage", `nearest is \"args\"`, "read", `{"command":"task list","arguments":{}}`)
	c.refuses("usage", "inside args", "delete", `{"command":"task delete","args":{"id":2},"dry_run":true}`)
	c.refuses("usage", "inside args", "delete", `{"command":"task delete","args":{"id":2},"dryRun":true}`)
	c.refuses("usage", "inside args", "plan", `{"command":"task create","args":{"title":"Sow"},"body":"text"}`)
	c.ok("plan", `{"command":"task create","args":{"title":"Sow","priority":"1.0"},"_meta":{},"$schema":""}`)
	equal(t, "the priority", p.ok("task", "show", "3", "--bare").Get("priority").Int(), 1)
	c.refuses("usage", "schema", "read", `{"command":"status","page":1.5}`)
}

func TestMCPGoesOnAfterAMalformedLine(t *testing.T) {
	t.Parallel()
	server := newProject(t).command("stint", "mcp")
	in, err := server.StdinPipe()
	must(t, err)
	out, err := server.StdoutPipe()
	must(t, err)
	must(t, server.Start())
	replies := bufio.NewScanner(out)
	for _, exchange := range [][2]string{
		{`{"jsonrpc":"2.0","id":1,`, `[null,-32700]`},
		{`{} {}`, `[null,-32700]`},
		{`[]`, `[null,-32600]`},
		{`null`, `[null,-32600]`},
		{`{"id":"a","method":"ping"}`, `["a",-32600]`},
		{`{"jsonrpc":"2.0","id":{},"method":"ping"}`, `[null,-32600]`},
		{strings.Repeat("x", 17<<20), `[null,-32600]`},
		{"\n" + `{"jsonrpc":"2.0","id":2,"method":"ping"} ` + "\r", `[2]`},
	} {
		_, err := fmt.Fprintln(in, exchange[0])
		must(t, err)
		replies.Scan()
		got := gjson.Get(replies.Text(), "[id,error.code]").Raw
		equal(t, fmt.Sprintf("the reply to %.50s", exchange[0]), got, exchange[1])
	}
	must(t, in.Close())
	equal(t, "whether it printed more", replies.Scan(), false)
	must(t, server.Wait())
}

func TestMCPTakesAnEmptyAuthorAsNone(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.ok("config", "set", "gates", "test:git var GIT_AUTHOR_IDENT")
	connectMCP(t, p.with("GIT_AUTHOR_NAME=")).ok("verify", `{"command":"verify"}`) // as Gemini CLI passes an unset one
}
