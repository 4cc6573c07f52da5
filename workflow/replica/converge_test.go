package replica_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/history"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/replica"
	"github.com/stint/stint/workflow/undo"
)

var convergeSeeds = flag.Int("seeds", 3, "the random histories that TestClonesConverge tries")

// TestClonesConverge runs random commands on three clones, with random syncs.
// The first seed goes through a real remote.
func TestClonesConverge(t *testing.T) {
	for seed := range *convergeSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			s := simulation{
				crew: newCrew(t, 3, seed == 0), Rand: rand.New(rand.NewPCG(uint64(seed), 3)),
				texts: map[string]textHistory{}, ids: map[string]record.Identity{}, surveyed: map[gitstore.ID][]string{}, followed: make([][]event.Event, 3),
			}
			s.Must(s.Clones[0].Update("dev", sampleProject))
			s.syncAll()
			for range 300 {
				if i := s.IntN(3); s.IntN(12) == 0 {
					s.syncAndCheck(i)
				} else {
					s.command(s.Clones[i])
				}
			}
			for i := range 6 {
				s.syncAndCheck(i % 3)
			}
			s.checkConverged()
		})
	}
}

type simulation struct {
	*crew
	*rand.Rand
	written, conflicts int
	texts              map[string]textHistory
	// ids holds where each uid was first seen.
	ids map[string]record.Identity
	// surveyed holds the texts in each blob.
	surveyed map[gitstore.ID][]string
	// followed holds, for each clone, the events as --since gave them out.
	followed [][]event.Event
}

// A textHistory lists the commits that wrote a text, or brought it back by an undo, and those that removed it.
type textHistory struct{ written, removed []gitstore.ID }

// stands reports whether each removal of a text was taken back. An undo takes back
// only a removal that it has seen: one that another clone makes meanwhile holds.
func (s *simulation) stands(h textHistory) bool {
	return !slices.ContainsFunc(h.removed, func(removal gitstore.ID) bool {
		return !slices.ContainsFunc(h.written, func(write gitstore.ID) bool {
			seen, err := s.Clones[0].Store().Contains(write, removal)
			s.Must(err)
			return seen
		})
	})
}

// command runs a random command. Most refusals are expected, and change nothing.
func (s *simulation) command(t *workflow.Tracker) {
	before := s.survey(t)
	err := t.Update(pick(s, []string{"dev-1", "dev-2"}), func(tx *workflow.Tx) error { return s.randomMove(tx)(tx) })
	if replica.IsRefusal(err) {
		return
	}
	s.Must(err)
	after := s.survey(t)
	for _, text := range lists.SortedSet(slices.Concat(before, after)) {
		h := s.texts[text]
		if !slices.Contains(before, text) {
			h.written = append(h.written, s.tip(t))
		} else if !slices.Contains(after, text) {
			h.removed = append(h.removed, s.tip(t))
		}
		s.texts[text] = h
	}
}

func pick[T any](s *simulation, items []T) (none T) {
	if len(items) == 0 {
		return none
	}
	return items[s.IntN(len(items))]
}

func (s *simulation) text() *string {
	s.written++
	return new(fmt.Sprintf("text-%d-", s.written))
}

func (s *simulation) date() *record.Date {
	return new(record.Date(fmt.Sprint("2030-01-1", s.IntN(10))))
}

func (s *simulation) randomMove(tx *workflow.Tx) move {
	rows := lists.Collect(state.CatalogOf(tx.View).Tasks(state.IDs[record.TaskID](state.CatalogOf(tx.View), string(rune(state.TaskRows)))))
	row, other := pick(s, rows), pick(s, rows).ID
	task, note := row.ID, pick(s, tx.NoteIDs(row.ID))
	phase, plan := pick(s, lists.Collect(tx.Phases(0))).ID, pick(s, lists.Collect(tx.Plans())).ID
	do := func(_ any, err error) move { return func(*workflow.Tx) error { return err } }
	switch s.IntN(63) {
	case 0, 1, 2:
		return do(tx.CreateTask(workflow.NewTask{Phase: phase, TaskEdit: record.TaskEdit{Title: s.text()}, FollowPhase: s.IntN(4) == 0}))
	case 3:
		return do(tx.CreateTask(workflow.NewTask{TaskEdit: record.TaskEdit{Title: s.text()}}))
	case 4:
		return do(tx.CreatePhase(plan, record.PhaseEdit{Title: s.text()}))
	case 5:
		return do(tx.UpdatePlan(plan, record.PlanEdit{Description: s.text(), Slug: new(pick(s, []string{"x", "y", "z"}))}))
	case 6, 7:
		return editTask(task, pick(s, []record.TaskEdit{{Title: s.text()}, {Description: s.text()}, {Labels: &[]string{*s.text()}}, {AcceptanceCheck: s.text()}}))
	case 8, 9:
		return do(tx.AddNote(record.NewNote{Task: task, Body: *s.text(), Severity: pick(s, []record.Severity{"", "", record.Minor, record.Major, record.Blocker})}))
	case 10:
		return do(tx.UpdateNote(note, *s.text()))
	case 11:
		return do(tx.DeleteNote(note))
	case 12, 13:
		return do(tx.ResolveIssue(note, record.Fixed, *s.text()))
	case 14, 15, 16:
		return do(tx.AddDep(task, other))
	case 17:
		return do(tx.RemoveDep(task, pick(s, row.DependsOn)))
	case 18:
		return editPhase(phase, pick(s, []record.PhaseEdit{{DependsOn: &[]record.PhaseID{row.PhaseID}}, {DependsOn: &[]record.PhaseID{}}, {Acceptance: &[]string{*s.text()}}}))
	case 19:
		return do(tx.MoveTask(task, phase))
	case 20:
		tx.ActFor(workflow.Standing{Admin: true})
		return do(tx.DeleteTask(task))
	case 21:
		if s.IntN(3) == 0 {
			return do(tx.DeletePhase(phase))
		}
		return do(tx.AddLink(task, record.Link{Kind: "url", Value: *s.text()}))
	case 22:
		return do(tx.Reopen(task, *s.text(), record.Minor))
	case 23:
		return setTo(task, pick(s, []record.TaskStatus{record.Blocked, record.Todo, record.Todo, record.Abandoned}))
	case 24:
		return release(task)
	case 25, 26:
		return pick(s, []move{submitGated, verdict("a", record.Approved), verdict("b", record.Approved), verdict("b", record.Rejected)})
	case 27:
		return do(tx.ApprovePhase(phase, *s.text()))
	case 28:
		return do(tx.RejectPhase(phase, *s.text()))
	case 29:
		return reject(task)
	case 30:
		return do(tx.SplitTask(task, []string{*s.text(), *s.text()}, pick(s, []string{"", "parts"})))
	case 31:
		return do(tx.AddArtifact(pick(s, []record.Owner{{Task: task}, {Phase: phase}, {Plan: plan}}), workflow.ArtifactEdit{Type: new("spec"), Title: s.text(), Body: s.text()}))
	case 32, 33:
		artifact := pick(s, lists.Collect(state.IDs[record.ArtifactID](state.CatalogOf(tx.View), string(rune(state.OwnedArtifact)))))
		if s.IntN(4) == 0 {
			return do(tx.RemoveArtifact(artifact))
		}
		return do(tx.UpdateArtifact(artifact, pick(s, []workflow.ArtifactEdit{{Body: s.text()}, {Path: s.text()}})))
	case 34, 35:
		return undoEarlier(0)
	case 36:
		return do(tx.AddLink(task, record.Link{Kind: record.FileLink, Value: *s.text()}))
	case 37, 38:
		links, _ := tx.Links(task)
		link := pick(s, links).Link
		if link.Label = *s.text(); s.IntN(3) == 0 {
			return do(tx.RemoveLink(link.ID))
		}
		return do(tx.AddLink(task, link))
	case 39, 40:
		return undoEarlier(s.IntN(12))
	case 41, 42, 43:
		return setParent(task, other)
	case 44, 45:
		return relate(task, other)
	case 46:
		return duplicate(task, other)
	case 47:
		return editTask(task, pick(s, []record.TaskEdit{{Type: s.text()}, {Due: s.date()}, {Estimate: new(record.Estimate(fmt.Sprint(s.IntN(9))))}}))
	case 48, 49:
		return editPhase(phase, pick(s, []record.PhaseEdit{{Start: s.date()}, {End: s.date()}}))
	}
	return map[bool]move{true: claim(task), false: pick(s, []move{handOff(task), approve(task)})}[row.Status == record.Todo]
}

// undoEarlier takes back the commit that came so many before the latest.
func undoEarlier(steps int) move {
	return func(tx *workflow.Tx) error {
		for commit, err := range state.StoreOf(tx.View).CommitsBackward() {
			if err != nil {
				return err
			}
			if steps--; steps < 0 {
				return failure(undo.Commit(tx, commit.ID))
			}
		}
		return nil
	}
}

// survey lists the texts of every record, and checks that no id has changed.
func (s *simulation) survey(t *workflow.Tracker) (texts []string) {
	head, err := t.Store().Head()
	s.Must(err)
	files, err := head.Files("")
	s.Must(err)
	for _, file := range files {
		if _, known := s.surveyed[file.New]; !known {
			s.surveyed[file.New] = s.surveyFile(t, file)
		}
		texts = append(texts, s.surveyed[file.New]...)
	}
	return texts
}

func (s *simulation) surveyFile(t *workflow.Tracker, file gitstore.Change) (texts []string) {
	r, err := state.ReadRecord(t.Store(), file.Path, file.New)
	s.Must(err)
	for _, i := range record.IdentitiesOf(r) {
		if first, seen := s.ids[i.UID]; seen && first != i {
			s.Fatalf("%v has become %v", first, i)
		}
		s.ids[i.UID] = i
	}
	for _, rest := range strings.Split(string(jsonx.ObjectOf(r).Raw()), "text-")[1:] {
		number, _, _ := strings.Cut(rest, "-")
		texts = append(texts, number)
	}
	return texts
}

func (s *simulation) syncAndCheck(i int) {
	result := s.Sync(s.Clones[i])
	if s.conflicts += len(result.Conflicts); len(result.Renumbered) > 0 {
		s.Fatalf("ids have changed: %v", result.Renumbered)
	}
	s.checkIndex(s.Clones[i])
	s.Must(s.Clones[i].View(func(v *workflow.View) error {
		faults, err := v.Check()
		s.Must(faults.Err())
		s.checkLifecycles(v)
		return err
	}))
	page, err := history.Events(s.Clones[i], history.EventQuery{Since: fmt.Sprint(len(s.followed[i]))})
	s.Must(err)
	s.followed[i] = append(s.followed[i], page.Events...)
}

// checkLifecycles checks what the rules keep and [View.Check] leaves to them.
func (s *simulation) checkLifecycles(v *workflow.View) {
	tasks, err := state.LoadAll[*record.Task](v, record.TasksDir)
	s.Must(err)
	links := map[record.LinkID]bool{}
	for _, t := range tasks {
		if (t.Status == record.InProgress || t.Status == record.InReview) && (t.ClaimedBy == "" || t.ClaimToken == "") {
			s.Errorf("task %d is %s with no holder", t.ID, t.Status)
		}
		if t.Status == record.Done && t.Role == record.Developer && (t.ReviewedBy == "" || record.LastRejected(t.Reviews)) {
			s.Errorf("task %d is done without an approval that stands: %+v", t.ID, t.Reviews)
		}
		if t.Status.Finished() != (t.ClosedAt != nil) {
			s.Errorf("task %d is %s, and closed at %v", t.ID, t.Status, t.ClosedAt)
		}
		for _, link := range t.Links {
			if links[link.ID] || link.ID == 0 {
				s.Errorf("task %d has a link without an id of its own: %+v", t.ID, link)
			}
			links[link.ID] = true
		}
	}
}

func (s *simulation) checkConverged() {
	if s.conflicts == 0 {
		s.Errorf("the clones never met in a conflict, so this history tests little")
	}
	var logs [3][]string
	for i, t := range s.Clones {
		if s.tip(t) != s.tip(s.Clones[0]) {
			s.Errorf("clone %d is at another commit", i)
		}
		for n, e := range s.followed[i] {
			if logs[i] = append(logs[i], fmt.Sprint(e.Commit, e.Kind, e.Payload)); e.ID != uint64(n+1) {
				s.Fatalf("event %d of clone %d has the id %d", n+1, i, e.ID)
			}
		}
		if slices.Sort(logs[i]); !slices.Equal(logs[i], logs[0]) {
			s.Errorf("clone %d followed other events than clone 0", i)
		}
	}
	commits, err := s.Clones[0].Store().Between("", s.tip(s.Clones[0]))
	s.Must(err)
	events := 0
	for _, c := range commits {
		events += event.Tally(c).Events
	}
	if len(logs[0]) != events {
		s.Errorf("%d events were followed, and the history has %d", len(logs[0]), events)
	}
	present := s.survey(s.Clones[0])
	for text, h := range s.texts {
		if !slices.Contains(present, text) && s.stands(h) {
			s.Errorf("text %s is lost, which was written by %v and removed by %v", text, h.written, h.removed)
		}
	}
}
