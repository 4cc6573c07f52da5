package trust

import (
	"errors"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// A ForeignCommand is a stored command that this clone has not accepted.
type ForeignCommand struct {
	Hash    string `json:"hash"`
	Command string `json:"command"`
	Cwd     string `json:"cwd,omitempty"`
	// Author and At come from the commit that brought it. Anyone who can push can sign any name.
	Author string    `json:"author"`
	At     time.Time `json:"at,omitzero"`
	Commit string    `json:"commit"`
	// UsedBy names the records that hold it, such as "task 12".
	UsedBy []string `json:"used_by"`

	path string // of the first of them
}

// commandsOf lists what a record would have stint run.
func commandsOf(r record.Record) (gates []record.Gate) {
	switch r := r.(type) {
	case *record.Task:
		gates = r.AllGates()
	case *record.Phase:
		gates = r.Gates
	case *record.Project:
		gates = append([]record.Gate{{Kind: record.CommandGate, Spec: r.VerifyTemplate}}, r.Gates...)
	}
	return slices.DeleteFunc(slices.Clone(gates), func(g record.Gate) bool {
		return g.Spec == "" || g.Kind == record.ManualGate
	})
}

// Pending lists the commands, stored or in files, that nothing will run until a person accepts them.
func Pending(tracker *workflow.Tracker, inFiles ...record.FileCommand) ([]ForeignCommand, error) {
	t := tracker.State(state.Key{})
	commands, err := untrusted(t, inFiles)
	if err != nil {
		return nil, record.Unavailable.Wrap(err)
	}
	for i := range commands {
		if err := attribute(t, &commands[i]); err != nil {
			return nil, record.Unavailable.Wrap(err)
		}
	}
	return commands, nil
}

// Accept trusts the command, stored or in a file, whose hash starts with a prefix.
func Accept(tracker *workflow.Tracker, prefix string, inFiles ...record.FileCommand) (ForeignCommand, error) {
	t := tracker.State(state.Key{})
	const shortest = 8
	prefix = record.Normalize(prefix)
	if len(prefix) < shortest {
		return ForeignCommand{}, record.Invalid.Errorf("give at least %d characters of the command's hash", shortest).
			WithRemedy(remedy.ListUntrusted())
	}
	commands, err := commands(t, inFiles, func(hash string) bool { return strings.HasPrefix(hash, prefix) })
	switch {
	case err != nil:
		return ForeignCommand{}, record.Unavailable.Wrap(err)
	case len(commands) == 0:
		return ForeignCommand{}, record.NotFound.Errorf("no stored command has the hash %.80q", prefix).
			WithRemedy(remedy.ListUntrusted())
	case len(commands) > 1:
		return ForeignCommand{}, record.Invalid.Errorf("%d commands have a hash that starts with %s; give all of it",
			len(commands), prefix).
			WithRemedy(remedy.ListUntrusted())
	}
	c := &commands[0]
	if err := attribute(t, c); err != nil {
		return ForeignCommand{}, record.Unavailable.Wrap(err)
	}
	return *c, record.Unavailable.Wrap(t.Trust(record.Gate{Spec: c.Command, Cwd: c.Cwd}))
}

func untrusted(t *state.Store, inFiles []record.FileCommand) ([]ForeignCommand, error) {
	known, err := t.Files().Repo().LocalDir().Read(state.TrustFile)
	if err != nil {
		return nil, err
	}
	hashes := strings.Fields(string(known)) // which are in order
	return commands(t, inFiles, func(hash string) bool { return !lists.HasSorted(hashes, hash) })
}

func commands(t *state.Store, inFiles []record.FileCommand, keep func(hash string) bool) ([]ForeignCommand, error) {
	commands, err := storedCommands(t, keep)
	if errors.Is(err, record.ErrNoStore) && len(inFiles) > 0 { // a plain worktree needs no store
		err = nil
	}
	for _, c := range inFiles {
		hash := c.Gate().Hash()
		if at := slices.IndexFunc(commands, func(known ForeignCommand) bool { return known.Hash == hash }); at >= 0 {
			commands[at].UsedBy = append(commands[at].UsedBy, c.File)
		} else if keep(hash) {
			commands = append(commands, ForeignCommand{Hash: hash, Command: c.Command, UsedBy: []string{c.File}})
		}
	}
	return commands, err
}

func storedCommands(t *state.Store, keep func(hash string) bool) (commands []ForeignCommand, err error) {
	err = t.View(func(v *workflow.View) error {
		commands = nil
		places := map[string]int{}
		holders, err := commandHolders(v)
		for _, r := range holders {
			for _, g := range commandsOf(r) {
				hash := g.Hash()
				if _, listed := places[hash]; !listed && keep(hash) {
					places[hash] = len(commands)
					commands = append(commands, ForeignCommand{
						Hash: hash, Command: g.Spec, Cwd: g.Cwd, path: r.StorePath(),
					})
				}
				if i, listed := places[hash]; listed {
					commands[i].UsedBy = append(commands[i].UsedBy, record.NameAt(r.StorePath()))
				}
			}
		}
		return err
	})
	return commands, err
}

// commandHolders reads the records that may have commands, and no others.
func commandHolders(v *workflow.View) ([]record.Record, error) {
	paths := slices.AppendSeq([]string{record.ProjectPath}, v.PathsWithCommands())
	return lists.MapErr(paths, func(path string) (record.Record, error) { return state.Load[record.Record](v, path) })
}

// attribute finds the commit that brought a command: one that has it, while none of its parents does.
func attribute(t *state.Store, c *ForeignCommand) error {
	if c.path == "" { // it is in a file, of which git log tells
		return nil
	}
	log, err := t.Files().Log()
	if err != nil {
		return err
	}
	defer log.Close()
	has := func(id gitstore.ID) bool {
		snapshot, readErr := t.Files().At(id)
		var r record.Record
		if readErr == nil {
			r, readErr = state.Load[record.Record](state.NewView(t, snapshot), c.path)
		}
		return readErr == nil && slices.ContainsFunc(commandsOf(r), func(g record.Gate) bool {
			return g.Hash() == c.Hash
		})
	}
	// Bisecting the log lands on that commit, or near it.
	at, err := log.At(sort.Search(log.Len()-1, func(position int) bool {
		at, err := log.At(position)
		return err == nil && has(at.Commit)
	}))
	for id := at.Commit; err == nil; {
		commit, err := t.Files().Commit(id)
		if err != nil {
			return err
		}
		parent := slices.IndexFunc(commit.Parents, has)
		if parent < 0 {
			c.Author = commit.Author
			c.At = commit.At
			c.Commit = id.String()
			return nil
		}
		id = commit.Parents[parent]
	}
	return err
}
