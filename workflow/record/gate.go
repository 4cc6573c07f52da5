package record

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

// GateKind says what a gate checks.
type GateKind string

// The kinds of gate that have rules. The others are commands too.
const (
	CommandGate GateKind = "command"
	ManualGate  GateKind = "manual"
)

// Choices lists the values.
func (GateKind) Choices() []string {
	return []string{"test", "typecheck", "build", "lint", "command", "manual"}
}

// A Gate is a check that work must pass: a shell command, or for [ManualGate]
// something that a person attests.
type Gate struct {
	Kind GateKind `json:"kind"`
	Spec string   `json:"spec"`
	// Cwd is where the command runs, relative to the root of the work tree.
	Cwd string `json:"cwd,omitempty"`
}

// UnmarshalFlag reads KIND:SPEC or KIND@CWD:SPEC.
func (g *Gate) UnmarshalFlag(text string) error {
	head, spec, ok := strings.Cut(text, ":")
	if !ok {
		return Invalid.Errorf("gate %q is not KIND:SPEC, such as \"test:go test ./...\"", text)
	}
	kind, cwd, _ := strings.Cut(head, "@")
	*g = Gate{Kind: Normalize(GateKind(kind)), Spec: strings.TrimSpace(spec), Cwd: cwd}
	return nil
}

func (g Gate) String() string {
	if g.Cwd != "" {
		return fmt.Sprintf("%s@%s:%s", g.Kind, g.Cwd, g.Spec)
	}
	return fmt.Sprintf("%s:%s", g.Kind, g.Spec)
}

// SameCommand reports whether two gates run the same command in the same directory.
func (g Gate) SameCommand(other Gate) bool {
	return g.Kind != ManualGate && other.Kind != ManualGate && g.Spec == other.Spec && g.Cwd == other.Cwd
}

// AddCommands appends those of some gates that are commands, and that the list lacks.
func AddCommands(list, gates []Gate) []Gate {
	for _, g := range gates {
		if g.Kind != ManualGate && !slices.ContainsFunc(list, g.SameCommand) {
			list = append(list, g)
		}
	}
	return list
}

func (f *Faults) gates(gates []Gate) {
	for i, g := range gates {
		place := fmt.Sprintf("gates[%d]", i)
		OneOf(f, place+".kind", g.Kind)
		f.Required(place+".spec", g.Spec)
		f.inside(place+".cwd", cmp.Or(g.Cwd, "."))
	}
}

// inside checks that a path is relative and stays in the repository, on any system.
func (f *Faults) inside(place, name string) {
	f.Text(place, name)
	clean := path.Clean(strings.ReplaceAll(name, `\`, "/"))
	drive := len(clean) > 2 && clean[1:3] == ":/"
	if drive || path.IsAbs(clean) || clean == ".." || strings.HasPrefix(clean, "../") || strings.Contains(name, "\x00") {
		f.Add(place, "%.80q leads out of the repository; give a path relative to its root", name)
	}
}

// A GateEdit changes the gates of a task or a phase.
type GateEdit struct {
	Add []Gate
	// Replace drops the gates that are not in Add.
	Replace bool
	// Reason is needed to drop a gate, and goes into the audit log.
	Reason string
}

// ErrGateNeedsReason refuses an edit that drops a gate and gives no reason.
func ErrGateNeedsReason(g Gate) error {
	return Invalid.Errorf("replacing the gate %q needs a reason", g).WithHint("add --reason TEXT")
}

// Hash identifies a command together with the directory that it runs in.
func (g Gate) Hash() string {
	sum := sha256.Sum256([]byte(strconv.Quote(g.Cwd) + g.Spec))
	return hex.EncodeToString(sum[:16])
}

// A FileCommand is a command that a file of the repository would have stint run.
type FileCommand struct{ File, Command string }

// Gate returns the command in the form that is trusted.
func (c FileCommand) Gate() Gate { return Gate{Kind: CommandGate, Spec: c.Command} }

// AllGates lists a task's gates, starting with its acceptance check.
func (t *Task) AllGates() []Gate {
	if t.AcceptanceCheck == "" {
		return t.Gates
	}
	return append([]Gate{{Kind: CommandGate, Spec: t.AcceptanceCheck}}, t.Gates...)
}
