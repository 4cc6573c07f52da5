package land

import (
	"slices"
	"strings"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// Link ties a task to a file, a commit or a page. A commit is linked by its full hash, and a file as git spells it.
func (w *Workspace) Link(id record.TaskID, link record.Link) (_ record.TaskLink, err error) {
	if link.Kind == record.CommitLink && strings.TrimSpace(link.Value) != "" {
		link.Value, err = w.fullHash(strings.TrimSpace(link.Value))
		if err != nil {
			return record.TaskLink{}, err
		}
	}
	if link.Kind == record.FileLink {
		link.Value = w.spelling(link.Value)
	}
	added, err := w.addLinks(id, []record.Link{link})
	if err != nil {
		return record.TaskLink{}, err
	}
	return added[0], nil
}

// spelling returns a file's name as git has it. If that cannot be found out, the hand-off will say why.
func (w *Workspace) spelling(file string) string {
	s := w.here.Begin()
	defer s.End(new(error))
	return s.Spelling(file)
}

// fullHash resolves a revision. It accepts a full hash that this clone lacks, since the commit may be in
// another.
func (w *Workspace) fullHash(revision string) (string, error) {
	if commit := w.CommitNamed(revision); commit != "" {
		return commit, nil
	}
	if id, err := gitstore.ParseID(revision); err == nil {
		return id.String(), nil
	}
	return "", record.Invalid.Errorf("%.80q names no commit in this clone", revision).
		WithHint("git fetch, or give the commit's full hash")
}

// CommitNamed returns the full hash of the commit that a revision names, or "" if it names none.
func (w *Workspace) CommitNamed(revision string) string {
	s := w.here.Begin()
	defer s.End(new(error))
	return s.Resolve(revision)
}

func (w *Workspace) addLinks(id record.TaskID, links []record.Link) (added []record.TaskLink, err error) {
	add := func(tx *workflow.Tx) (err error) {
		added, err = tx.AddLinks(id, links)
		return err
	}
	if len(links) == 0 || links[0].Kind != record.FileLink {
		err = w.Records.Update(add)
		return added, err
	}
	t, err := w.task(id)
	if err != nil {
		return nil, err
	}
	replaceable, err := read(w, func(v *workflow.View) (bool, error) { return workflow.WorkReplaceable(v, t) })
	if err != nil {
		return nil, err
	}
	if replaceable {
		if err := w.handOffAgain(t, links); err != nil {
			return nil, err
		}
	}
	err = w.Claim(add)
	return added, err
}

// handOffAgain gives a task that was finished without a review a new change, with more files.
func (w *Workspace) handOffAgain(t *record.Task, links []record.Link) (err error) {
	wider := *t
	wider.Status = record.InProgress
	wider.LinkedIn = ""
	for _, link := range links {
		if err := wider.CheckLinkable(link); err != nil {
			return err
		}
	}
	wider.Links = slices.Concat(t.Links, links)
	s := w.here.Begin()
	defer s.End(&err)
	d, err := w.draftOf(s, &wider)
	if err != nil {
		return err
	}
	_, err = w.freeze(t, d, func(tx *workflow.Tx, work *record.Work) (*record.Task, error) {
		return tx.ReplaceWork(t.ID, work)
	})
	return err
}

// ChangedLinks is what [Workspace.LinkChanged] did.
type ChangedLinks struct {
	Links []record.TaskLink `json:"links"`
	// OutOfScope lists the linked files that the task's scope does not cover.
	OutOfScope []string `json:"out_of_scope"`
	// NotLinked lists the changed files that may be someone else's, or that look like secrets.
	NotLinked []string `json:"not_linked,omitempty"`
}

// LinkChanged links the files that the caller's checkout has changed for a task.
func (w *Workspace) LinkChanged(id record.TaskID, label string) (out ChangedLinks, err error) {
	t, err := w.task(id)
	if err != nil {
		return out, err
	}
	if err := w.here.CheckSettled(); err != nil {
		return out, err
	}
	s := w.here.Begin()
	defer s.End(&err)
	d, err := w.draftIn(s, t)
	if err != nil {
		return out, err
	}
	own, committed, others, err := w.classifyChanged(d)
	if err != nil {
		return out, err
	}
	w.notifyOf(committed,
		"these files were committed since the task began, by anyone; link those that are its work by name")
	w.notifyOf(others, "another open task links these files; if this one has changed them too, link them by name")
	w.notifyOf(d.secrets, "these new files look like secrets, and are left out unless you link each by its name")
	w.notifyOf(slices.Concat(d.files.Nested, d.files.Edited),
		"no change can hold what is inside these nested repositories or submodules")
	if t.Frozen() && t.Work != nil {
		edited := checkout.Changes(t.Work.Changes).Where(func(c record.FileDelta) bool {
			return s.Entry(d.files.Tree, c.Path) != c.New
		})
		w.notifyOf(edited.Paths(), "these files differ from the change that was handed off")
	}
	links := make([]record.Link, len(own))
	for i, file := range own {
		links[i] = record.Link{Kind: record.FileLink, Value: file, Label: label}
	}
	out.OutOfScope = t.OutOfScope(own)
	out.NotLinked = record.NewPaths(slices.Concat(committed, others, d.secrets)...)
	out.Links, err = w.addLinks(id, links)
	return out, err
}

// classifyChanged divides the changed files into the task's own, those that are only
// in commits which may be anyone's, and those that another open task here links.
func (w *Workspace) classifyChanged(d *draft) (own, committed, others []string, _ error) {
	if d.own {
		return d.changed.Paths(), nil, nil, nil
	}
	taken, err := w.linkedByOthers(d)
	linked := d.task.Files()
	uncommitted := d.Diff(d.files.Head, d.files.Tree).Set()
	for _, change := range d.changed {
		_, chained := d.chain[change.Path]
		switch file := change.Path; {
		case linked.Cover(file):
			own = append(own, file)
		case taken.Cover(file):
			others = append(others, file)
		case uncommitted.Cover(file) || !d.base.onTrunk && change.New != d.Entry(d.base.commit, file):
			own = append(own, file)
		case !chained || change.New != d.Entry(d.base.commit, file):
			// This leaves out a file that has only lost an earlier task's edit, as after git stash.
			committed = append(committed, file)
		}
	}
	return own, committed, others, err
}

// linkedByOthers lists the files that other unfinished tasks have linked in a draft's checkout.
func (w *Workspace) linkedByOthers(d *draft) (record.Paths, error) {
	token := d.ReadMemo().Token
	return read(w, func(v *workflow.View) (files record.Paths, _ error) {
		for row := range v.ActiveTasks() {
			t, err := v.Task(row.ID)
			if err != nil {
				return nil, err
			}
			place := t.LinkedIn
			if t.Work != nil && (t.Frozen() || place == "") {
				place = t.Work.Origin
			}
			if t.UID != d.task.UID && (place == token || place == "") {
				files = append(files, t.Files()...)
			}
		}
		return record.NewPaths(files...), nil
	})
}
