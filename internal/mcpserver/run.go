package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/lib/disk"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// A request is the input of every tool of the catalog.
type request struct {
	Command  string          `json:"command"`
	Args     json.RawMessage `json:"args"`
	Actor    string          `json:"actor"`
	Worktree string          `json:"worktree"`
	Page     int             `json:"page"`
}

func requestFields() fields {
	return fields{
		"command":  {Type: "string"},
		"args":     {Type: "object"},
		"actor":    {Type: "string"},
		"worktree": {Type: "string"},
		"page":     {Type: "integer"},
	}
}

// run answers a call of a tool with the command that it names.
func (s *server) run(ctx context.Context, t tool, input json.RawMessage) reply {
	var req request
	if err := requestFields().decode(input, &req); err != nil {
		return failure(err)
	}
	cmd, err := s.choose(t, req)
	if err != nil {
		return failure(err)
	}
	call, args, err := s.prepare(ctx, t, cmd, req)
	if err != nil {
		// The worktree may be what was wrong, so the next call does not repeat it.
		e := withHelpHint(command.Failure(err, cmd), cmd)
		return reply{Envelope: e, next: s.nextCallFor(e.Remedy, request{Actor: req.Actor})}
	}
	known := echoOf(call, cmd, args)
	e := withHelpHint(known.leaveOut(call.Run(cmd, args)), cmd)
	return reply{Envelope: e, next: s.nextCallFor(e.Remedy, req), page: req.Page, repeatable: t.reach == reads}
}

func (s *server) choose(t tool, req request) (*command.Command, error) {
	cmd, err := s.find(req.Command)
	switch {
	case err != nil:
		return nil, err
	case !t.offers(cmd):
		name, _ := toolOf(cmd)
		return nil, record.Usage.Errorf("%s is not in the %s tool", cmd.Path, t.name).WithHint("call the %s tool", name)
	case req.Page < 0 || req.Page > 0 && t.reach != reads:
		return nil, record.Usage.Errorf("pages count from 1, and only reads have them").WithHint("drop page")
	}
	return cmd, nil
}

func (s *server) prepare(
	ctx context.Context, t tool, cmd *command.Command, req request,
) (*command.Call, command.Args, error) {
	args, globals, err := t.readArgs(cmd, req.Args)
	if err != nil {
		return nil, nil, err
	}
	call, err := s.newCall(ctx, req.Worktree, globals)
	if err != nil {
		return nil, nil, err
	}
	call.Actor = cmp.Or(req.Actor, call.Actor)
	if req.Page == 0 {
		limitByDefault(cmd, args)
	}
	if err := checkSetting(cmd, args); err != nil {
		return nil, nil, err
	}
	if err := checkFiles(call.Dir, args); err != nil {
		return nil, nil, err
	}
	return call, args, nil
}

// newCall gives a command no standard input and no stream, since the protocol occupies both.
func (s *server) newCall(ctx context.Context, worktree string, globals command.Args) (*command.Call, error) {
	dir, err := s.directory(worktree)
	if err != nil {
		return nil, err
	}
	origin := s.origin
	call := &command.Call{
		Context: ctx, Dir: dir, Getenv: origin.Getenv, Now: origin.Now, OverMCP: true, Claims: &s.claims,
	}
	if err := call.SetGlobals(globals); err != nil {
		return nil, err
	}
	call.Actor = cmp.Or(call.Actor, origin.Actor)
	call.Offline = call.Offline || origin.Offline
	if db := cmp.Or(origin.DB, origin.Getenv("STINT_DB")); db != "" {
		call.DB, err = filepath.Abs(db) // it is relative to the server, not to the worktree
	}
	return call, err
}

// directory returns where a call runs. A repository's git settings can name programs to run, and a client that
// allowed a read has not allowed those. So a server stays in the worktrees of the repository that it started in,
// and one that started in none stays in those that the user is known to work in.
func (s *server) directory(worktree string) (string, error) {
	dir := cmp.Or(worktree, s.origin.Dir)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", record.NotFound.Errorf("worktree: there is no directory %s", dir).
			WithRemedy(remedy.ListWorktrees())
	}
	named, err := gitstore.Discover(dir)
	switch {
	case s.home != nil && (err != nil || !command.IsWorktreeOf(named, s.home.CommonDir)):
		return "", record.Invalid.Errorf("%s is not a worktree of this server's repository, %s", dir, s.home.CommonDir).
			WithRemedy(remedy.ListWorktrees())
	case s.home == nil && err == nil && !s.origin.KnowsRepo(named):
		return "", record.Invalid.Errorf("%s is not known as one of the user's own repositories", dir).
			WithHint("if it is one, a person runs stint prime in it once")
	}
	return filepath.Abs(dir)
}

func checkSetting(cmd *command.Command, args command.Args) error {
	for _, key := range args["key"] {
		if cmd.Path == "config set" && !slices.Contains(openSettings(), key) {
			return errWithheld("config set "+key,
				"the settings that an agent may change are "+record.List(openSettings()))
		}
	}
	return nil
}

// checkFiles keeps the files that a command reads inside the worktree. A client
// may run the server outside the sandbox that it keeps its agent in, and
// /dev/stdin is the protocol.
func checkFiles(dir string, args command.Args) error {
	for _, name := range slices.Concat(args["file"], args["path"], args["coverage"]) {
		if !filepath.IsAbs(name) {
			name = filepath.Join(dir, name)
		}
		if _, err := os.Stat(name); err == nil && !inWorktree(dir, name) {
			return record.Invalid.Errorf("%s is outside the worktree, and tools read no file there", name).
				WithHint("copy it into the worktree, or give its text as content or body")
		}
	}
	return nil
}

func inWorktree(dir, name string) bool {
	repo, err := gitstore.Discover(dir)
	if err != nil || repo.WorkTree == "" {
		return false
	}
	relative, err := filepath.Rel(resolve(repo.WorkTree), resolve(name))
	return err == nil && filepath.IsLocal(relative)
}

// resolve returns a path without links, or "" if there is none.
func resolve(name string) string {
	name, _ = disk.RealPath(name)
	return name
}

// withHelpHint points at the help tool where the command line would point at --help.
func withHelpHint(e command.Envelope, cmd *command.Command) command.Envelope {
	if strings.HasSuffix(e.Hint, " --help") {
		e.Hint = "call the help tool for " + cmd.Path
	}
	return e
}
