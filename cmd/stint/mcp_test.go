package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// An mcpClient talks to a real stint mcp process.
type mcpClient struct {
	*mcp.ClientSession
	t *testing.T
}

func connectMCP(t *testing.T, p place, flags ...string) mcpClient {
	t.Helper()
	transport := &mcp.CommandTransport{Command: p.command("stint", append([]string{"mcp"}, flags...)...)}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	must(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return mcpClient{session, t}
}

// call checks that the reply is bounded. input is JSON, with fmt's verbs.
func (c mcpClient) call(tool, input string, values ...any) reply {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(fmt.Sprintf(input, values...))})
	if err != nil {
		c.t.Errorf("%s %s: %v", tool, input, err)
		return reply{exit: 1}
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if length := utf8.RuneCountInString(text); length > 20_000 {
		c.t.Errorf("%s %s: the reply has %d characters", tool, input, length)
	}
	r := reply{Result: gjson.Parse(text), stdout: text}
	if result.IsError {
		r.exit = 1
	}
	return r
}

func (c mcpClient) ok(tool, input string, values ...any) reply {
	c.t.Helper()
	r := c.call(tool, input, values...)
	if r.exit != 0 {
		c.t.Fatalf("%s %s: %s", tool, input, r.stdout)
	}
	return r
}

// refuses wants a failure with a code, whose reply has some words.
func (c mcpClient) refuses(code, words, tool, input string, values ...any) {
	c.t.Helper()
	if r := c.call(tool, input, values...); r.exit == 0 || r.code() != code || !strings.Contains(r.stdout, words) {
		c.t.Errorf("%s %s: want %s and %q, got %s", tool, input, code, words, r.stdout)
	}
}

func asJSON(value any) []byte {
	data, _ := json.Marshal(value)
	return data
}

func TestMCPRunsTheWorkflow(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	c := connectMCP(t, p, "--actor", "server")
	c.ok("plan", `{"command":"plan import","args":{"content":{"title":"MVP","phases":[{"title":"Schema","tasks":[{"title":"Tables","role":"developer"}]}]}}}`)
	c.refuses("plan_not_approved", "", "work", `{"command":"task next"}`)
	c.ok("plan", `{"command":"plan submit","args":{"plan":"mvp"}}`)
	equal(t, "the default actor", p.ok("plan", "show", "mvp").Get("created_by").Str, "server")

	claimed := c.ok("work", `{"command":"task next","actor":"dev","args":{"with_context":true,"role":null}}`)
	equal(t, "the holder", claimed.Get("data.context.task.claimed_by").Str, "dev")
	const body = "-x `a` \"b\" $(c)\n<&> 🙂, d\n"
	c.ok("note", `{"command":"note add","actor":"dev","args":{"task":1,"body":%s}}`, asJSON(body))
	equal(t, "the note", p.ok("note", "show", "1").Get("body").Str, body)
	c.ok("edit", `{"command":"task update","actor":"dev","args":{"id":"1","scope":["a,b.go","c.go"],"labels":"x,y"}}`)
	equal(t, "the lists", c.ok("read", `{"command":"task show","args":{"id":1,"bare":true,"fields":["scope","labels"]}}`).Get("data").Raw,
		`{"scope":["a,b.go","c.go"],"labels":["x","y"]}`)
	equal(t, "a cleared list", c.ok("edit", `{"command":"task update","actor":"dev","args":{"id":1,"labels":[]}}`).Get("data.labels").Raw, "[]")
	equal(t, "the brief", c.ok("read", `{"command":"task brief","actor":"dev","args":{"id":1}}`).stdout, p.run("task", "brief", "1", "--actor", "dev").stdout)

	c.ok("work", `{"command":"task update","actor":"dev","args":{"id":1,"status":"review"}}`)
	c.refuses("invalid", "", "review", `{"command":"task approve","actor":"dev","args":{"id":1}}`)
	c.ok("review", `{"command":"task approve","actor":"rev","args":{"id":1}}`)
	equal(t, "the task", c.ok("read", `{"command":"task show","args":{"id":1}}`).stdout+"\n", p.run("task", "show", "1").stdout)
}

func TestMCPGivesTheNoticesOfAText(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.do("task create first", "plan create --title other", "phase create --plan other --title later", "task create second --phase 2 --deps 1")
	result, err := connectMCP(t, p).CallTool(t.Context(), &mcp.CallToolParams{Name: "inspect", Arguments: json.RawMessage(`{"command":"export plan","args":{"plan":"other"}}`)})
	must(t, err)
	equal(t, "the reply", string(asJSON(result.Content)), string(asJSON([]mcp.Content{
		&mcp.TextContent{Text: p.run("export", "plan", "other").stdout},
		&mcp.TextContent{Text: "notice: an import will not restore the relations to and dependencies on other plans: 1"},
	})))
}

func TestMCPGivesARemedyAsACall(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.do("task create One", "task create Two", "task update 2 --status abandoned")
	c := connectMCP(t, p)
	const handOff = `{"command":"task update","actor":"dev","args":{"id":1,"status":"review"}}`
	refused := c.call("work", handOff)
	equal(t, "the hint", refused.Get("hint").Str, "stint task claim 1")
	equal(t, "the call", refused.Get("next_call").Raw,
		`{"tool":"work","arguments":{"command":"task claim","args":{"id":1},"actor":"dev"}}`)

	equal(t, "the call for a missing task", c.call("read", `{"command":"task show","args":{"id":99}}`).Get("next_call").Raw,
		`{"tool":"read","arguments":{"command":"task list"}}`)

	const approve = `{"command":"task approve","args":{"id":1}}`
	equal(t, "a call of a tool that is not offered",
		connectMCP(t, p, "--tools", "review").call("review", approve).Get("next_call").Raw, "")

	c.ok(refused.Get("next_call.tool").Str, "%s", refused.Get("next_call.arguments").Raw)
	c.ok("work", handOff)
	equal(t, "a call with a placeholder", c.call("review", `{"command":"task approve","args":{"id":2}}`).Get("next_call").Raw,
		`{"tool":"review","arguments":{"command":"task reopen","args":{"body":"TEXT","id":2}},"fill":["body"]}`)
}

func TestMCPExplainsAMistake(t *testing.T) {
	t.Parallel()
	c := connectMCP(t, newProject(t))
	c.refuses("usage", `nearest is \"task claim\"`, "work", `{"command":"task clam"}`)
	c.refuses("usage", "call the delete tool", "read", `{"command":"task delete","args":{"id":1}}`)
	c.refuses("usage", "call the edit tool", "work", `{"command":"task update","args":{"id":1,"title":"x"}}`)
	c.refuses("usage", `nearest is \"title\"`, "plan", `{"command":"task create","args":{"titel":"x"}}`)
	c.refuses("usage", "inside args", "read", `{"command":"task show","id":1}`)
	c.refuses("usage", "must be an object", "read", `{"command":"task show","args":[1]}`)
	c.refuses("usage", "call the help tool for task show", "read", `{"command":"task show"}`)
	c.refuses("usage", "only reads", "plan", `{"command":"task create","args":{"title":"x"},"page":2}`)
	c.refuses("usage", "--since", "inspect", `{"command":"events","args":{"follow":true}}`)
	if help := c.ok("help", `{"command":"task create"}`).stdout; !strings.Contains(help, "in the plan tool") || !strings.Contains(help, "- scope (list of string): ") {
		t.Errorf("the help is %s", help)
	}
	if all := c.ok("help", `{}`).stdout; !strings.Contains(all, "task claim: Take a task") || strings.Contains(all, "[cut") {
		t.Errorf("the overview is %s", all)
	}
}

func TestMCPLeavesAPersonsDecisionsAlone(t *testing.T) {
	t.Parallel()
	c := connectMCP(t, newProject(t))
	tools, err := c.ListTools(t.Context(), nil)
	must(t, err)
	for _, tool := range tools.Tools {
		for _, command := range []string{"trust", "history reset", "upgrade", "uninstall", "init", "mcp"} {
			if tool.Name != "dashboard" {
				c.refuses("invalid", "no tool offers", tool.Name, `{"command":%q}`, command)
			}
		}
	}
	for _, key := range []string{"trust", "sync", "sync-remote", "sync-ref"} {
		c.refuses("invalid", "ask a person", "edit", `{"command":"config set","args":{"key":%q,"value":"all"}}`, key)
	}
	c.refuses("invalid", "ask a person", "edit", `{"command":"config set","args":{"key":["trust"],"value":"all"}}`)
	c.refuses("invalid", "ask a person", "sync", `{"command":"sync","args":{"adopt":true}}`)
	c.refuses("invalid", "ask a person", "sync", `{"command":"sync","args":{"remote":"../elsewhere"}}`)
	c.refuses("invalid", "ask a person", "sync", `{"command":"doctor","args":{"fix":true,"rewind":true}}`)
	c.refuses("usage", "has no arg", "read", `{"command":"status","args":{"db":".."}}`)
	gates := c.ok("edit", `{"command":"config set","args":{"key":"gates","value":["test:echo a,b"]}}`)
	equal(t, "the gates", gates.Get("data.value").Raw, `["test:echo a,b"]`)
}

func TestMCPApprovesOnlyTheChangeThatWasReadAndWaivesNoGate(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.do("task create One --gate test:true", "task claim 1 --actor dev")
	p.write("one", "1\n")
	c := connectMCP(t, p, "--actor", "rev")
	c.ok("work", `{"command":"task link add","actor":"dev","args":{"id":1,"changed":true}}`)
	c.ok("work", `{"command":"task update","actor":"dev","args":{"id":1,"status":"review"}}`)
	commit := c.ok("read", `{"command":"task diff","args":{"id":1}}`).Get("data.commit").Str

	tools, err := c.ListTools(t.Context(), nil)
	must(t, err)
	equal(t, "a tool lists waive", strings.Contains(string(asJSON(tools)), "waive"), false)
	equal(t, "the help lists waive", strings.Contains(c.ok("help", `{"command":"task approve"}`).stdout, "waive"), false)
	c.refuses("invalid", "ask a person", "review", `{"command":"task approve","args":{"id":1,"waive":"it is slow"}}`)
	c.refuses("invalid", "has not passed", "review", `{"command":"task approve","args":{"id":1,"commit":%q}}`, commit)

	c.ok("verify", `{"command":"task verify","args":{"id":1}}`)
	c.refuses("conflict", "read it before", "review", `{"command":"task approve","args":{"id":1,"commit":%q}}`, p.git("rev-parse", "HEAD"))
	approved := c.ok("review", `{"command":"task approve","args":{"id":1,"commit":%q}}`, commit)
	equal(t, "the task", approved.Get("data.status").Str, "done")
}

func TestMCPIsFencedOnceItsTaskIsClaimedAgainUnderTheSameName(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.ok("task", "create", "One")
	first, second := connectMCP(t, p, "--actor", "dev"), connectMCP(t, p, "--actor", "dev")
	const handOff = `{"command":"task update","args":{"id":1,"status":"review"}}`
	first.ok("work", `{"command":"task next"}`)
	equal(t, "reclaimed", p.ok("task", "reclaim", "--ttl", "1ns").Get("#.id").Raw, "[1]")
	second.ok("work", `{"command":"task claim","args":{"id":1}}`)

	first.refuses("conflict", "another process holds it", "work", `{"command":"task heartbeat","args":{"id":1}}`)
	first.refuses("conflict", "another process holds it", "work", handOff)
	equal(t, "the task", second.ok("work", handOff).Get("data.status").Str, "review")
}

func TestMCPRunsOnlyTrustedCommandsAndGivesThemNoInput(t *testing.T) {
	t.Parallel()
	author := newProject(t)
	author.git("init", "--quiet", "--bare", "../remote.git")
	author.git("remote", "add", "origin", "../remote.git")
	author.ok("config", "set", "gates", "test:cat >ran")
	author.ok("sync")
	author.git("clone", "--quiet", "../remote.git", "../clone")
	p := author.sub("../clone")
	c := connectMCP(t, p)
	c.ok("sync", `{"command":"sync"}`)
	c.refuses("invalid", "a person must decide", "verify", `{"command":"verify"}`)
	_, err := os.Stat(filepath.Join(p.dir, "ran"))
	equal(t, "it has not run", os.IsNotExist(err), true)

	p.ok("config", "set", "trust", "all")
	c.ok("verify", `{"command":"verify"}`) // with the server's input, cat would never end
	input, err := os.ReadFile(filepath.Join(p.dir, "ran"))
	must(t, err)
	equal(t, "its input", string(input), "")
}

func TestMCPCancelsACheck(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	must(t, p.command("mkfifo", "../alive").Run())
	p.ok("config", "set", "gates", "test:sleep 600 >../alive")
	c := connectMCP(t, p)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() {
		_, _ = c.CallTool(ctx, &mcp.CallToolParams{Name: "verify", Arguments: json.RawMessage(`{"command":"verify"}`)})
	}()
	alive, err := os.Open(filepath.Join(p.dir, "../alive")) // it waits for the check to start
	must(t, err)
	defer alive.Close()
	c.ok("read", `{"command":"status"}`)
	cancel()
	_, err = io.ReadAll(alive) // and this for it to end
	must(t, err)
	c.ok("read", `{"command":"status"}`)
}

func TestMCPOffersOnlyTheChosenTools(t *testing.T) {
	t.Parallel()
	tools, err := connectMCP(t, newPlace(t), "--tools", "read,help").ListTools(t.Context(), nil)
	must(t, err)
	equal(t, "the tools", gjson.GetBytes(asJSON(tools), "tools.#.name").Raw, `["help","read"]`)
}

func TestMCPStaysInItsRepository(t *testing.T) {
	t.Parallel()
	const plan = `{"title":"A","phases":[{"title":"P","tasks":[{"title":"T","role":"developer"}]}]}`
	p, other := newProject(t), newProject(t)
	tree := p.worktree("tree")
	tree.write("plan.json", plan)
	other.write("plan.json", plan)
	must(t, os.Symlink(other.dir, filepath.Join(p.dir, "link")))
	c := connectMCP(t, p)

	c.ok("plan", `{"command":"plan import","args":{"file":"plan.json"},"worktree":%q}`, tree.dir)
	c.ok("plan", `{"command":"plan use","args":{"plan":"a"},"worktree":%q}`, tree.dir)
	equal(t, "the worktree's active plan", tree.run("task", "list").Get("meta.plan").Str, "a")
	equal(t, "the server's active plan", c.ok("read", `{"command":"task list"}`).Get("meta.plan").Str, "")

	c.refuses("invalid", "not a worktree", "read", `{"command":"status","worktree":%q}`, other.dir)
	c.refuses("not_found", "no directory", "read", `{"command":"status","worktree":"gone"}`)
	for _, file := range []string{filepath.Join(other.dir, "plan.json"), "link/plan.json", p.dir + "/link/../project/plan.json", "../tree/plan.json", "/dev/stdin"} {
		c.refuses("invalid", "outside the worktree", "plan", `{"command":"plan import","args":{"file":%q}}`, file)
	}
	c.refuses("usage", "no standard input", "plan", `{"command":"plan import"}`)
	c.refuses("usage", "has no arg", "note", `{"command":"note add","args":{"task":1,"body-file":"-"}}`)

	outside := connectMCP(t, p.sub("../nowhere"))
	outside.refuses("invalid", "not known", "read", `{"command":"status","worktree":%q}`, other.dir)
	equal(t, "the tasks, from outside", outside.ok("read", `{"command":"task list","worktree":%q}`, p.dir).Get("data.#").Int(), 1)
}

func TestMCPClaimsHaveOneWinner(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.ok("task", "create", "One")
	c := connectMCP(t, p)
	codes := make([]string, 16)
	var racers sync.WaitGroup
	for i := range codes {
		racers.Go(func() {
			codes[i] = c.call("work", `{"command":"task claim","actor":"dev-%d","args":{"id":1}}`, i).code()
		})
	}
	racers.Wait()
	equal(t, "the codes", strings.Join(codes, ""), strings.Repeat("conflict", len(codes)-1))
}

func TestMCPWritesReturnWhatChanged(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	c := connectMCP(t, p, "--actor", "dev")
	members := func(r reply) string { return r.Get("data|@keys").Raw }
	long := asJSON(strings.Repeat("A long text. ", 20))

	created := c.ok("plan", `{"command":"task create","args":{"title":"Cart","description":%s,"gate":"test:echo NOISE"}}`, long)
	equal(t, "a new task", members(created), `["id","plan_id","phase_id","seq","title","role","status","gates","creator"]`)
	equal(t, "a claim", members(c.ok("work", `{"command":"task claim","args":{"id":1}}`)),
		`["id","status","claimed_by","claim_token","claimed_at","heartbeat_at"]`)
	equal(t, "a note", members(c.ok("note", `{"command":"note add","args":{"task":1,"body":%s}}`, long)),
		`["id","task_id","author","kind"]`)
	verified := c.ok("verify", `{"command":"task verify","args":{"id":1}}`)
	equal(t, "a run", members(verified), `["id","status","heartbeat_at","verify","results"]`)
	equal(t, "its output", verified.Get("data.verify.output").Str, "")
	equal(t, "a field that is gone", c.ok("work", `{"command":"task release","args":{"id":1}}`).Get("data.claim_token").Raw, "null")
	equal(t, "chosen fields", c.ok("edit", `{"command":"task update","args":{"id":1,"priority":1,"fields":"title"}}`).Get("data").Raw,
		`{"title":"Cart"}`)
}

func TestMCPEditsAllThatAQueryFinds(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("plan.md", "# P\n\n## One\n\n"+strings.Repeat("- [ ] Task\n", 60))
	p.do("plan import plan.md")
	connectMCP(t, p).ok("edit", `{"command":"task update","args":{"query":"is:open","add_label":"seen"}}`)
	equal(t, "the labelled tasks", p.ok("task", "list", "label:seen").Get("#").Int(), 60)
}

func TestMCPRepliesAreBounded(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	c := connectMCP(t, p)
	var tasks []string
	for i := range 1000 {
		tasks = append(tasks, fmt.Sprintf(`{"key":"the-key-of-task-%d","title":"Task %[1]d","role":"developer","description":%q}`, i, strings.Repeat("word ", 200)))
	}
	imported := c.ok("plan", `{"command":"plan import","args":{"content":{"title":"Big","phases":[{"title":"P","tasks":[%s]}]}}}`, strings.Join(tasks, ","))
	equal(t, "what an import leaves out", imported.Get("meta.left_out.0.field").Str, "ids")
	huge := "start " + strings.Repeat("é🙂\"\n", 20_000) + " end"
	for range 3 {
		added := c.ok("note", `{"command":"note add","args":{"task":1,"fields":"body","body":%s}}`, asJSON(huge))
		wantCut(t, added, "texts cut in the middle: 1")
	}

	bounded := c.ok("read", `{"command":"task show","args":{"id":1}}`)
	equal(t, "what a context leaves out", bounded.Get("meta.left_out.0.field").Str, "sibling_tasks")
	shown := c.ok("read", `{"command":"task show","args":{"id":1,"full":true}}`)
	wantCut(t, shown, "page 1")
	equal(t, "the task's own text", shown.Get("data.task.description").Str, p.ok("task", "show", "1").Get("task.description").Str)
	rows := c.ok("read", `{"command":"task list"}`)
	equal(t, "the default list", rows.Get("[data.#,meta.truncated]").Raw, "[50,true]")
	wantCut(t, c.ok("read", `{"command":"task list","args":{"limit":0}}`), "data: the first")
	c.ok("read", `{"command":"prime"}`)
	c.ok("read", `{"command":"task brief","args":{"id":1}}`)
	if text := c.ok("inspect", `{"command":"export plan","args":{"plan":"big"}}`).stdout; !strings.HasSuffix(text, "call again with page 2 for more]") {
		t.Errorf("a long text ends with %q", text[len(text)-100:])
	}

	var whole strings.Builder
	for page, more := 1, true; more; page++ {
		var part string
		part, _, more = strings.Cut(c.ok("read", `{"command":"note show","args":{"id":1},"page":%d}`, page).stdout, "\n[cut: ")
		whole.WriteString(part)
	}
	equal(t, "the pages add up to the note", gjson.Get(whole.String(), "data.body").Str == huge, true)
	c.refuses("invalid", "no page 99", "read", `{"command":"note show","args":{"id":1},"page":99}`)
}

func wantCut(t *testing.T, r reply, words string) {
	t.Helper()
	if !gjson.Valid(r.stdout) || !r.Get("meta.truncated").Bool() || !strings.Contains(r.Get("meta.cut").Raw, words) {
		t.Errorf("want JSON whose meta.cut has %q, got the meta %s", words, r.Get("meta"))
	}
}

// getFrom reads from the dashboard that printed an address, with its token if it has one.
func getFrom(address, path string) (*http.Response, error) {
	origin, token, _ := strings.Cut(address, "/#token=")
	request, err := http.NewRequest(http.MethodGet, origin+path, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	return (&http.Client{Timeout: time.Minute}).Do(request)
}

func TestMCPDashboard(t *testing.T) {
	t.Parallel()
	c := connectMCP(t, newProject(t))
	answers := func(url string) bool {
		response, err := getFrom(url, "/api/status")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	}
	equal(t, "at first", c.ok("dashboard", `{"action":"status"}`).Get("data").Raw, `{"running":false}`)
	url := c.ok("dashboard", `{"action":"start"}`).Get("data.url").Str
	equal(t, "it answers", answers(url), true)
	equal(t, "a second start", c.ok("dashboard", `{"action":"start"}`).Get("data.url").Str, url)
	equal(t, "its status", c.ok("dashboard", `{"action":"status"}`).Get("data.url").Str, url)
	equal(t, "after stop", c.ok("dashboard", `{"action":"stop"}`).Get("data").Raw, `{"running":false}`)
	equal(t, "it answers after stop", answers(url), false)
}

func TestMCPEndsWithItsInputEvenDuringAWait(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.ok("task", "create", "One")
	server := p.command("stint", "mcp")
	server.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"read","arguments":{"command":"task watch","args":{"id":1,"until":"done"}}}}
`)
	r := p.finish(server)
	if r.exit != 0 {
		t.Errorf("exit %d: %s%s", r.exit, r.stdout, r.stderr)
	}
}
