package workflow

import (
	"cmp"
	"errors"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/index"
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
func commandsOf(r record) (gates []Gate) {
	switch r := r.(type) {
	case *Task:
		gates = r.AllGates()
	case *Phase:
		gates = r.Gates
	case *Project:
		gates = append([]Gate{{Kind: CommandGate, Spec: r.VerifyTemplate}}, r.Gates...)
	}
	return slices.DeleteFunc(slices.Clone(gates), func(g Gate) bool { return g.Spec == "" || g.Kind == ManualGate })
}

// A FileCommand is a command that a file of the repository would have stint run.
type FileCommand struct{ File, Command string }

// Gate returns the command in the form that is trusted.
func (c FileCommand) Gate() Gate { return Gate{Kind: CommandGate, Spec: c.Command} }

// ForeignCommands lists the commands, stored or in files, that nothing will run until a person accepts them.
func (t *Tracker) ForeignCommands(inFiles ...FileCommand) ([]ForeignCommand, error) {
	commands, err := t.untrusted(inFiles)
	for i := range commands {
		err = cmp.Or(err, t.attribute(&commands[i]))
	}
	return commands, Unavailable.Wrap(err)
}

// AcceptCommand trusts the command, stored or in a file, whose hash starts with a prefix.
func (t *Tracker) AcceptCommand(prefix string, inFiles ...FileCommand) (ForeignCommand, error) {
	const shortest = 8
	if prefix = Normalize(prefix); len(prefix) < shortest {
		return ForeignCommand{}, Invalid.Errorf("give at least %d characters of the command's hash", shortest).WithHint("stint trust")
	}
	commands, err := t.commands(inFiles, func(hash string) bool { return strings.HasPrefix(hash, prefix) })
	switch {
	case err != nil:
		return ForeignCommand{}, Unavailable.Wrap(err)
	case len(commands) == 0:
		return ForeignCommand{}, NotFound.Errorf("no stored command has the hash %.80q", prefix).WithHint("stint trust")
	case len(commands) > 1:
		return ForeignCommand{}, Invalid.Errorf("%d commands have a hash that starts with %s; give all of it", len(commands), prefix).WithHint("stint trust")
	}
	c := &commands[0]
	if err := t.attribute(c); err != nil {
		return ForeignCommand{}, Unavailable.Wrap(err)
	}
	return *c, Unavailable.Wrap(t.Trust(Gate{Spec: c.Command, Cwd: c.Cwd}))
}

func (t *Tracker) untrusted(inFiles []FileCommand) ([]ForeignCommand, error) {
	known, err := t.store.Repo().LocalDir().Read(trustFile)
	if err != nil {
		return nil, err
	}
	hashes := strings.Fields(string(known)) // which are in order
	return t.commands(inFiles, func(hash string) bool { return !hasSorted(hashes, hash) })
}

func (t *Tracker) commands(inFiles []FileCommand, keep func(hash string) bool) ([]ForeignCommand, error) {
	commands, err := t.storedCommands(keep)
	if errors.Is(err, ErrNoStore) && len(inFiles) > 0 { // a plain worktree needs no store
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

func (t *Tracker) storedCommands(keep func(hash string) bool) (commands []ForeignCommand, err error) {
	err = t.View(func(v *View) error {
		commands = nil
		places := map[string]int{}
		holders, err := v.commandHolders()
		for _, r := range holders {
			for _, g := range commandsOf(r) {
				hash := g.Hash()
				if _, listed := places[hash]; !listed && keep(hash) {
					places[hash], commands = len(commands), append(commands, ForeignCommand{Hash: hash, Command: g.Spec, Cwd: g.Cwd, path: r.path()})
				}
				if i, listed := places[hash]; listed {
					commands[i].UsedBy = append(commands[i].UsedBy, nameAt(r.path()))
				}
			}
		}
		return err
	})
	return commands, err
}

// commandHolders reads the records that may have commands, and no others.
func (v *View) commandHolders() ([]record, error) {
	paths := slices.AppendSeq([]string{projectPath}, values(v.catalog, index.Key(withCommands), strings.Clone))
	return loadEach(paths, func(path string) (record, error) { return load[record](v, path) })
}

// attribute finds the commit that brought a command: one that has it, while none of its parents does.
func (t *Tracker) attribute(c *ForeignCommand) error {
	if c.path == "" { // it is in a file, of which git log tells
		return nil
	}
	log, err := t.store.Log()
	if err != nil {
		return err
	}
	defer log.Close()
	has := func(id gitstore.ID) bool {
		snapshot, readErr := t.store.At(id)
		var r record
		if readErr == nil {
			r, readErr = load[record](newView(t, snapshot), c.path)
		}
		return readErr == nil && slices.ContainsFunc(commandsOf(r), func(g Gate) bool { return g.Hash() == c.Hash })
	}
	// Bisecting the log lands on that commit, or near it.
	at, err := log.At(sort.Search(log.Len()-1, func(position int) bool {
		at, err := log.At(position)
		return err == nil && has(at.Commit)
	}))
	for id := at.Commit; err == nil; {
		commit, err := t.store.Commit(id)
		if err != nil {
			return err
		}
		parent := slices.IndexFunc(commit.Parents, has)
		if parent < 0 {
			c.Author, c.At, c.Commit = commit.Author, commit.At, id.String()
			return nil
		}
		id = commit.Parents[parent]
	}
	return err
}
