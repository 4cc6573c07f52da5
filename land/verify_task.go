package land

import (
	"errors"
	"os"
	"slices"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// A Verification says how to verify a task.
type Verification struct {
	Task record.TaskID
	// Command, if set, runs in place of the task's gates, and Dir in place of their directories. Neither gives evidence.
	Command, Dir string
	// Transition, if set, is where the task goes if all passes.
	Transition workflow.Transition
	// Trial is set if the runs give no evidence, as those of an agent whose run tests its work anyway.
	Trial bool
	// Edit, if set, changes the records first, in the transaction of the transition.
	Edit func(*workflow.Tx) error
	Limits
}

func (order Verification) edit(tx *workflow.Tx) error {
	if order.Edit == nil {
		return nil
	}
	return order.Edit(tx)
}

// A VerifiedTask is a task after its checks ran.
type VerifiedTask struct {
	record.TaskDetail
	GateReport
}

// A subject is the code that a task's checks are about, and where they run.
type subject struct {
	location
	// work is its change, or nil if the task has no files. draft is set if that is not frozen yet.
	work  *record.Work
	draft *draft
}

func (sub subject) tested(s *checkout.Session) record.Tested {
	tested := record.Tested{Tree: sub.tree(s)}
	if sub.work != nil {
		tested.Change = sub.work.Commit
	}
	return tested
}

// VerifyTask runs a task's checks on its change, records them, and takes the
// transition. The change that it hands off is the one that was tested. With a
// transition, a gate that has passed on the very same files is not run again.
func (w *Workspace) VerifyTask(order Verification) (VerifiedTask, error) {
	return w.verifyTask(order, nil)
}

func (w *Workspace) verifyTask(order Verification, submission *Submission) (out VerifiedTask, err error) {
	w.Records.CatchUp()
	var checks []record.Check
	t, err := w.checkedTask(order.Task, func(tx *workflow.Tx, t *record.Task) (err error) {
		checks, err = checksOf(tx.View, t, order, submission != nil)
		if err != nil || order.Transition == "" {
			return err
		}
		return tx.CheckTransition(t, order.Transition, nil)
	})
	if err != nil {
		return out, err
	}
	if err := w.checkRecordable(); err != nil {
		return out, err
	}
	s := w.here.Begin()
	defer s.End(&err)
	sub, err := w.subjectOf(s, t)
	if err != nil {
		return out, err
	}
	if err := w.checkWorthRunning(t, sub, order); err != nil {
		return out, err
	}
	if submission != nil {
		if err := submission.admit(t, &sub); err != nil {
			return out, err
		}
	}
	for i := range checks {
		if order.Dir != "" {
			checks[i].Dir = w.here.FromRoot(order.Dir)
		}
	}
	out, err = w.runTaskChecks(s, t, sub, order, checks)
	if err != nil || order.Transition == "" {
		return out, err
	}
	moved, err := w.freeze(t, sub.draft, func(tx *workflow.Tx, work *record.Work) (*record.Task, error) {
		if err := order.edit(tx); err != nil {
			return nil, err
		}
		return tx.Advance(t.ID, order.Transition, work)
	})
	if refusal, ok := errors.AsType[*record.Error](err); ok { // the runs are recorded, and the caller should have them too
		refusal.Data = out
	}
	return VerifiedTask{moved, out.GateReport}, err
}

// checkWorthRunning refuses before any check runs if the transition would be refused even after they all
// passed.
func (w *Workspace) checkWorthRunning(t *record.Task, sub subject, order Verification) error {
	if order.Transition == "" || sub.draft == nil {
		return nil
	}
	if err := sub.draft.checkCapturable(); err != nil {
		return err
	}
	return w.Records.Preview(func(tx *workflow.Tx) error {
		if err := order.edit(tx); err != nil {
			return err
		}
		return tx.CheckTransition(t, order.Transition, sub.work)
	})
}

func (w *Workspace) runTaskChecks(
	s *checkout.Session, t *record.Task, sub subject, order Verification, checks []record.Check,
) (out VerifiedTask, err error) {
	if len(checks) == 0 {
		return out, nil
	}
	var passed []record.Evidence
	if order.Transition != "" {
		passed = t.Evidence
	}
	stamps := sub.stamps()
	results, err := w.runUnproven(s, sub.location, order.Limits, checks, passed, func() {
		_ = w.Records.Update(func(tx *workflow.Tx) error { return tx.KeepAlive(t) }) // recording the run reports any fault
	})
	if err != nil {
		return out, err
	}
	var edited []string
	if !slices.Equal(stamps, sub.stamps()) || order.Transition != "" {
		edited = w.editedSince(s, sub)
	}
	recorded := slices.Clone(results)
	for i := range recorded {
		if order.Trial || len(edited) > 0 { // after an edit, it is not known what they ran on
			recorded[i].Number = 0
		}
	}
	tested := sub.tested(s)
	out.TaskDetail, err = w.updateTask(func(tx *workflow.Tx) (*record.Task, error) {
		return tx.RecordTaskRuns(t, recorded, tested)
	})
	if err != nil {
		return out, err
	}
	out.GateReport = reportGates(results, record.Attested(out.Evidence, sub.work))
	if failed := failure(results, "verification"); failed != nil {
		return out, failed.WithData(out)
	}
	if len(edited) > 0 {
		return out, record.Conflict.Errorf("these files changed while the checks ran, so the runs prove nothing: %s",
			record.List(edited)).
			WithHint("run it again").WithData(out)
	}
	return out, nil
}

// A stamp is a file's size and modification time, which show cheaply whether it was written.
type stamp struct{ size, modified int64 }

func (sub subject) stamps() (stamps []stamp) {
	if sub.place == nil || sub.work == nil {
		return nil
	}
	for _, change := range sub.work.Changes {
		if info, err := os.Lstat(sub.place.PathOf(change.Path)); err == nil && !info.IsDir() {
			stamps = append(stamps, stamp{info.Size(), info.ModTime().UnixNano()})
		}
	}
	return stamps
}

// editedSince lists the files of a subject that differ from when it was read. New
// files, such as a gate's reports, do not count, and stay out of the change.
func (w *Workspace) editedSince(s *checkout.Session, sub subject) []string {
	if sub.place == nil || sub.work == nil {
		return nil
	}
	there := s.In(sub.place)
	now := there.Capture(func(file string) bool { return !s.Exists(sub.files.Tree, file) })
	edited := s.Diff(sub.files.Tree, now.Tree).OfOldFiles()
	if sub.draft == nil || !sub.draft.own {
		return edited.Under(sub.work.Paths).Paths()
	}
	made := slices.DeleteFunc(now.LeftOut, record.NewPaths(sub.files.LeftOut...).Cover)
	w.notifyOf(made, "these files appeared while the checks ran, and are not in the change that was tested")
	if w.Side != nil { // only the checks were running there
		provided := slices.DeleteFunc(slices.Clone(sub.files.LeftOut), record.NewPaths(sub.draft.secrets...).Cover)
		there.Disown(append(provided, made...)) // the checks may have written the earlier ones anew
	}
	return edited.Paths()
}

// subjectOf finds where to test a task: in a checkout that has its change, since
// that has the installed dependencies, or else in a landing tree.
func (w *Workspace) subjectOf(s *checkout.Session, t *record.Task) (subject, error) {
	plan, err := w.planOf(t)
	if err != nil {
		return subject{}, err
	}
	if t.Frozen() && t.Work.HasFiles() {
		return w.frozenSubject(s, t, plan.Strict())
	}
	var d *draft
	if !t.Frozen() {
		d, err = w.draftOf(s, t)
		if err != nil {
			return subject{}, err
		}
	}
	if d == nil {
		sub := subject{location: location{commit: w.trunk(s).Start}}
		if w.Side == nil {
			sub.location = location{place: w.here, files: s.Capture(nil)}
		}
		if t.Frozen() {
			sub.work = t.LastWork()
		}
		return sub, s.Err()
	}
	sub := subject{location: location{place: d.Checkout, files: d.files}, work: d.work(), draft: d}
	if sub.work != nil && !w.canTestIn(s, d.files, sub.work.Commit, plan.Strict()) {
		sub.location = location{commit: sub.work.Commit}
	}
	return sub, s.Err()
}

// canTestIn reports whether a change may be tested in a checkout that has its files. If the checkout has
// other edits too, a strict plan says no, and any other plan gets a notice.
func (w *Workspace) canTestIn(s *checkout.Session, files checkout.Files, commit string, strict bool) bool {
	others := s.Diff(commit, files.Tree).Paths()
	if !strict {
		w.notifyOf(others, "the checks ran beside edits that are not in the change")
	}
	return !strict || len(others) == 0
}

// frozenSubject finds where to test a change that was handed off: in its own checkout or the caller's if that
// still has it, or else in a landing tree.
func (w *Workspace) frozenSubject(s *checkout.Session, t *record.Task, strict bool) (subject, error) {
	c, err := w.requireChange(s, t, t.Work)
	if err != nil {
		return subject{}, err
	}
	origin := w.here.WithToken(t.Work.Origin)
	places := slices.Compact([]*checkout.Checkout{origin, w.here})
	if w.Side != nil {
		places = []*checkout.Checkout{w.here.TaskTree(t)}
	}
	for _, place := range places {
		if place == nil || place.Root() == "" {
			continue
		}
		there := s.In(place)
		provided := there.Provided()
		files := there.Capture(func(file string) bool {
			return !s.Exists(c.Commit, file) && (provided(file) || slices.Contains(t.Work.LeftOut, file))
		})
		shared := place.Is(origin) && !there.ReadMemo().IsFor(t)
		hasChange := len(files.Edited) == 0 && len(s.Diff(c.Commit, files.Tree).Under(t.Work.Paths)) == 0
		if hasChange && w.canTestIn(s, files, c.Commit, strict || !shared) {
			return subject{location: location{place: place, files: files}, work: t.Work}, s.Err()
		}
	}
	return subject{location: location{commit: c.Commit}, work: t.Work}, s.Err()
}

// Attest signs one of a task's manual gates, counted from 1, for the change that it
// handed off, or else for the one that it would hand off now.
func (w *Workspace) Attest(id record.TaskID, gate int, statement string) (_ record.TaskDetail, err error) {
	t, err := w.task(id)
	if err != nil {
		return record.TaskDetail{}, err
	}
	tested, err := w.attested(t)
	if err != nil {
		return record.TaskDetail{}, err
	}
	return w.updateTask(func(tx *workflow.Tx) (*record.Task, error) {
		if err := workflow.CheckUnmoved(tx.View, t); err != nil {
			return nil, err
		}
		return tx.AttestTask(id, gate, statement, tested)
	})
}

// attested returns the change and the tree that an attestation of a task is about.
func (w *Workspace) attested(t *record.Task) (tested record.Tested, err error) {
	if work := t.LastWork(); t.Frozen() && work != nil {
		return record.Tested{Change: work.Commit, Tree: work.Tree}, nil
	}
	if t.Frozen() || w.here.Root() == "" {
		return tested, nil
	}
	s := w.here.Begin()
	defer s.End(&err)
	d, err := w.draftOf(s, t)
	if d == nil {
		return record.Tested{Tree: s.Capture(nil).Tree}, err
	}
	return subject{location: location{place: d.Checkout, files: d.files}, work: d.work()}.tested(s), nil
}
