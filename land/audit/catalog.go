package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/history"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// A change is one hand-off of one task, whatever its verdict.
type change struct {
	history.HandOff
	// landing is zero if it has not landed.
	landing record.Link
	// heldBy lists the commits of the range that were found to hold it.
	heldBy []string
}

// approval returns the verdict by which someone other than its authors accepted the change, or nil.
func (c *change) approval() *record.Review {
	review := c.Task.Approval()
	if c.Work != c.Task.JudgedWork() { // it landed in an earlier round
		review = nil
		for i, r := range c.Task.Reviews {
			if c.Landed() && r.Verdict == record.Approved && r.Commit == c.Work.Commit {
				review = &c.Task.Reviews[i]
			}
		}
		return review
	}
	if review == nil || c.Task.WroteIt(review.By) {
		return nil
	}
	return review
}

// shown has one entry for each task of some changes, which are sorted by task and then by age. It names who
// approved the last round, unless some round has no approval, and has the waivers of all.
func shown(changes []*change) []Change {
	entries := []Change{}
	for len(changes) > 0 {
		task := changes[0].Task
		var approvers, waivers []string
		for ; len(changes) > 0 && changes[0].Task.ID == task.ID; changes = changes[1:] {
			review := cmp.Or(changes[0].approval(), &record.Review{})
			approvers = append(approvers, review.By)
			waivers = append(waivers, review.Waiver)
		}
		waivers = slices.Compact(checkout.NonEmpty(waivers...))
		entry := Change{TaskID: task.ID, Title: task.Title, Waiver: strings.Join(waivers, "; ")}
		if !slices.Contains(approvers, "") {
			entry.ApprovedBy = approvers[len(approvers)-1]
		}
		entries = append(entries, entry)
	}
	return entries
}

// An edit takes one file from one version to another. Several changes share it if a landing merged them there.
type edit struct {
	path, old, next string
	changes         []*change
}

// A catalog reads from the store the changes of the files that it is asked about, and no others.
type catalog struct {
	v               *workflow.View
	s               *checkout.Session
	allowUnreviewed bool

	changes   map[record.TaskID][]*change
	edits     map[string][]*edit
	obstacles map[*change][]record.Obstacle
}

func newCatalog(v *workflow.View, s *checkout.Session, allowUnreviewed bool) *catalog {
	return &catalog{
		v: v, s: s, allowUnreviewed: allowUnreviewed,
		changes:   map[record.TaskID][]*change{},
		edits:     map[string][]*edit{},
		obstacles: map[*change][]record.Obstacle{},
	}
}

func (c *catalog) changesOf(t *record.Task) []*change {
	if known, found := c.changes[t.ID]; found {
		return known
	}
	if err := t.CheckWork(); err != nil {
		c.s.Fail(fmt.Errorf("task %d: %w", t.ID, err))
		return nil
	}
	var changes []*change
	for _, link := range t.Landings() {
		changes = append(changes, &change{HandOff: history.HandOff{Task: t, Work: link.Landed}, landing: link})
	}
	if t.Work != nil {
		changes = append(changes, &change{HandOff: history.HandOff{Task: t, Work: t.Work}})
	}
	c.changes[t.ID] = changes
	return changes
}

// editsOf lists what tasks have done to a file, both as they handed it off and as it landed, the latest task first.
func (c *catalog) editsOf(path string) []*edit {
	if known, found := c.edits[path]; found {
		return known
	}
	tasks, err := c.v.TasksChanging(path)
	c.s.Fail(err)
	var edits []*edit
	landed := map[[3]string]*edit{}
	for _, t := range slices.Backward(tasks) {
		for _, ch := range c.changesOf(t) {
			if file, found := deltaOf(ch.Work.Changes, path); found {
				for _, old := range append(checkout.NonEmpty(file.Committed), file.Old) {
					edits = append(edits, &edit{path: path, old: old, next: file.New, changes: []*change{ch}})
				}
			}
			if file, found := deltaOf(ch.landing.Rewritten, path); found {
				key := [3]string{ch.landing.Value, file.Old, file.New}
				if landed[key] == nil {
					landed[key] = &edit{path: path, old: file.Old, next: file.New}
					edits = append(edits, landed[key])
				}
				landed[key].changes = append(landed[key].changes, ch)
			}
		}
	}
	c.edits[path] = edits
	return edits
}

func deltaOf(files []record.FileDelta, path string) (record.FileDelta, bool) {
	at := slices.IndexFunc(files, func(file record.FileDelta) bool { return file.Path == path })
	if at < 0 {
		return record.FileDelta{}, false
	}
	return files[at], true
}

// obstaclesOf lists why a change may not ship.
func (c *catalog) obstaclesOf(ch *change) []record.Obstacle {
	if known, found := c.obstacles[ch]; found {
		return known
	}
	obstacles, err := c.askJudge(ch)
	c.s.Fail(err)
	if len(obstacles) == 0 && ch.approval() == nil && !c.allowUnreviewed {
		obstacles = append(obstacles, record.Obstacle{
			Kind:   WhyUnreviewed,
			Reason: fmt.Sprintf("task %d needed no review, so nobody has approved its change", ch.Task.ID),
			Fix:    remedy.Advice("add --allow-unreviewed, if its gates are enough for you"),
		})
	}
	c.obstacles[ch] = obstacles
	return obstacles
}

// askJudge asks of an unlanded change all that its landing would. A landed one has had its phase's review.
func (c *catalog) askJudge(ch *change) ([]record.Obstacle, error) {
	t := ch.Task
	switch {
	case t.Status != record.Done:
		obstacles, err := judge.Task(c.v, t)
		unfinished := record.Obstacle{
			Kind: record.WhyWorking, Reason: fmt.Sprintf("task %d is %s, not done", t.ID, t.Status),
			Fix: remedy.ExplainTask(t.ID),
		}
		return append([]record.Obstacle{unfinished}, obstacles...), err
	case ch.Landed():
		return judge.DoneTask(c.v, t)
	}
	work, err := judge.TaskWorkOf(c.v, t.ID)
	if err != nil {
		return nil, err
	}
	return judge.WorkObstacles(c.v, work)
}
