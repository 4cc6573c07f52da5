package tasks

import (
	"slices"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/land/review"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

func noteCommands() []*command.Command {
	return []*command.Command{
		command.Change(command.Spec{
			Path: "note add", Effect: command.Write, Summary: "Add a note to a task, or record a lasting decision",
			Help: "A decision without --task belongs to the plan of --plan, or else to the whole project. " +
				"With --file and --line, the note is a comment on that line of the change that the task handed off.",
			Example: "stint note add 1 \"tables are in\"\n" +
				"stint note add --kind decision --body \"times are stored in UTC\"",
			ForAgents: []string{"task", "body", "kind", "severity", "plan", "file", "line", "side", "commit"},
		}, addNote),
		command.Query(command.Spec{
			Path:    "note list",
			Summary: "List a task's notes, or the lasting decisions",
			Help:    "The oldest comes first. --limit keeps the latest.",
			Example: "stint note list --task 1 --limit 5",
		}, listNotes),
		command.Query(command.Spec{Path: "note show", Summary: "Show a note", Example: "stint note show 1"},
			func(_ *command.Call, v *workflow.View, in *noteArg) (*record.Note, error) { return v.Note(in.ID) }),
		command.Change(command.Spec{
			Path:        "note update",
			Effect:      command.Write,
			Destructive: true,
			Summary:     "Replace a note's text",
			Example:     `stint note update 1 --body "tables and indexes are in"`,
		}, func(_ *command.Call, tx *workflow.Tx, in *noteUpdateInput) (*record.Note, error) {
			if in.Was != nil {
				if err := tx.CheckNoteSays(in.ID, *in.Was); err != nil {
					return nil, err
				}
			}
			return tx.UpdateNote(in.ID, in.Body)
		}),
		command.Change(command.Spec{
			Path:        "note delete",
			Effect:      command.Write,
			Destructive: true,
			Summary:     "Delete a note",
			Help:        "The store's history still has it.",
			Example:     "stint note delete 1",
		}, func(_ *command.Call, tx *workflow.Tx, in *noteArg) (*record.Note, error) {
			return tx.DeleteNote(in.ID)
		}),
	}
}

type noteArg struct {
	ID record.NoteID `in:"id,arg,required" help:"the note"`
}

type noteBody struct {
	Body   string `in:"body,arg,flag,required,file" help:"the text"`
	Author string `in:"author,actor" help:"who says so; the default is the actor"`
}

type noteAddInput struct {
	Task record.TaskID `in:"task,arg,flag" help:"the task"`
	noteBody
	Kind     record.NoteKind `in:"kind" default:"progress" help:"what it is about"`
	Severity record.Severity `in:"severity" help:"make it an issue of this severity"`
	Plan     string          `in:"plan" help:"the plan that a decision belongs to"`
	placeFlags
}

// placeFlags put a note on a line of its task's change.
type placeFlags struct {
	File   string      `in:"file" help:"a file of the task's change"`
	Line   int         `in:"line" help:"the line of it that this is about"`
	Side   record.Side `in:"side" help:"old counts the line in the file as it was before the change; the default is new"`
	Commit string      `in:"commit" help:"the change that has the line; the default is the task's last"`
}

// locate returns the line that the flags name, or nil if none is given.
func (in placeFlags) locate(c *command.Call, v *workflow.View, id record.TaskID) (*record.Place, error) {
	switch {
	case in == placeFlags{}:
		return nil, nil
	case id == 0:
		return nil, command.MissingParam("--task")
	case in.File == "":
		return nil, command.MissingParam("--file")
	case in.Line < 1:
		return nil, record.Usage.Errorf("--file needs a --line, which counts from 1")
	}
	t, err := v.Task(id)
	if err != nil {
		return nil, err
	}
	ws, err := c.Workspace()
	if err != nil {
		return nil, err
	}
	return review.Locate(ws, t, record.Place{File: in.File, Line: in.Line, Side: in.Side, Commit: in.Commit})
}

func addNote(c *command.Call, tx *workflow.Tx, in *noteAddInput) (n *record.Note, err error) {
	note := record.NewNote{Task: in.Task, Author: in.Author, Kind: in.Kind, Severity: in.Severity, Body: in.Body}
	switch {
	case in.Task == 0 && in.Kind != record.DecisionNote:
		return nil, command.MissingParam("--task")
	case in.Task != 0 && in.Plan != "":
		return nil, record.Usage.Errorf("give --task or --plan, not both")
	case in.Plan != "":
		note.Plan, err = tx.FindPlan(in.Plan)
		if err != nil {
			return nil, err
		}
	}
	note.Place, err = in.locate(c, tx.View, in.Task)
	if err != nil {
		return nil, err
	}
	return tx.AddNote(note)
}

type noteListInput struct {
	Task record.TaskID `in:"task,arg,flag" help:"the task; without it, the lasting decisions"`
	input.PlanFlag
	input.LimitFlag
}

func listNotes(c *command.Call, v *workflow.View, in *noteListInput) ([]*record.Note, error) {
	if in.Task != 0 && in.Plan != "" && in.Plan != command.EveryPlan {
		return nil, record.Usage.Errorf("give --task or --plan, not both")
	}
	if in.Task != 0 {
		notes, total, err := v.Notes(in.Task, int(in.Limit))
		c.SetTruncated(in.Limit, total > len(notes))
		return notes, err
	}
	plan, err := c.Plan(v, in.Plan)
	if err != nil {
		return nil, err
	}
	notes, err := v.Decisions(plan)
	slices.Reverse(notes)
	notes = command.Take(c, in.Limit, slices.Values(notes))
	slices.Reverse(notes)
	return notes, err
}

type noteUpdateInput struct {
	noteArg
	Body string  `in:"body,arg,flag,required,file" help:"the new text"`
	Was  *string `in:"was" help:"the text that you read; refuse if the note says anything else by now"`
}
