package tasks

import (
	"errors"
	"fmt"
	"os"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// EditorCommand declares what stint edit does without flags. It needs a person, so it is not in the
// table, where MCP and HTTP would find it.
func EditorCommand() *command.Command {
	return command.Define(command.Spec{
		Path: "task edit", Effect: command.Execute, Summary: "Change a task in your editor",
		Help: "`stint edit ID` with no flags opens the task's title, main fields and description in $VISUAL or $EDITOR, " +
			"and saves what you change.",
		Example: "stint edit 1",
	}, editInEditor)
}

func editInEditor(c *command.Call, in *input.TaskArg) (record.TaskDetail, error) {
	opened, err := command.View(c, func(v *workflow.View) (record.TaskDetail, error) {
		t, err := v.Task(in.ID)
		return command.Detail(v, t, err)
	})
	if err != nil {
		return opened, err
	}
	editor, err := c.Editor()
	if err != nil {
		return opened, err
	}
	path, err := writeDraft(c, opened.Task)
	if err != nil {
		return opened, err
	}
	saved, err := editUntilSaved(c, editor, path, opened)
	if err != nil {
		return saved, record.CodeOf(err).Errorf("%w; nothing was saved, and your text is kept in %s", err, path).
			WithHint("run stint edit %d again, and copy your text from that file", in.ID)
	}
	_ = os.Remove(path) // the store has all that it said
	return saved, nil
}

// writeDraft makes a new file in the git directory, where a draft that is kept outlasts a restart.
func writeDraft(c *command.Call, t *record.Task) (path string, err error) {
	dir, err := c.WorktreeDir()
	if err != nil {
		return "", err
	}
	file, err := os.CreateTemp(dir.Path, fmt.Sprintf("stint-task-%d-*.md", t.ID))
	if err != nil {
		return "", record.Unavailable.Wrap(err)
	}
	_, err = file.WriteString(draftOf(t).file(t.ID))
	return file.Name(), record.Unavailable.Wrap(errors.Join(err, file.Close()))
}

// editUntilSaved lets a person at a terminal go back to the editor to correct a field.
func editUntilSaved(
	c *command.Call, editor command.Editor, path string, opened record.TaskDetail,
) (record.TaskDetail, error) {
	ask := c.Asker()
	for {
		if err := editor.Open(path); err != nil {
			return opened, err
		}
		saved, err := saveDraft(c, path, opened)
		if err == nil || record.CodeOf(err) != record.Invalid || ask == nil || !ask(err.Error()+". Edit it again?") {
			return saved, err
		}
	}
}

func saveDraft(c *command.Call, path string, opened record.TaskDetail) (record.TaskDetail, error) {
	file, err := c.ReadFile(path, record.MaxImportBytes)
	if err != nil {
		return opened, err
	}
	changes, err := draftOf(opened.Task).changesIn(string(file))
	if err != nil {
		return opened, err
	}
	if len(changes) == 0 {
		c.Notice("nothing was changed")
		return opened, nil
	}
	edit, err := changes.edit(c)
	if err != nil {
		return opened, err
	}
	c.CloseTracker() // an editor stays open for long, and the store may have been packed meanwhile
	return command.Update(c, func(tx *workflow.Tx) (record.TaskDetail, error) {
		t, err := tx.FindTask(opened.ID, opened.UID)
		if err != nil {
			return opened, err
		}
		if t == nil {
			return opened, record.NotFound.Errorf("task %d was deleted while you edited it", opened.ID)
		}
		read := *opened.Task
		read.ID = t.ID // a sync may have renumbered it
		err = tx.UnlessOvertaken([]*record.Task{&read}, workflow.Revision{TaskEdit: edit}, func() (err error) {
			t, err = tx.UpdateTask(read.ID, edit)
			return err
		})
		return command.Detail(tx.View, t, err)
	})
}
