package run

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/internal/render/brief"
	"github.com/stint/stint/internal/run/client"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/replica"
)

// longestDetail bounds what an attempt keeps of why it failed. The transcript has the rest.
const longestDetail = 4000

// errNotStarted means that the run was stopped or paused before an agent could start.
var errNotStarted = errors.New("the agent was not started")

// A turn is one attempt, from its brief to its result.
type turn struct {
	*session
	crew crew
	job  *job
	// brief has its worktree, messages and setback set by the step.
	brief brief.Order
	// commit is what a scratch tree has.
	commit string
	// told lists the notes that its prompt has, and gates the commands that it may run.
	told  []record.NoteID
	gates []record.Gate
	// earlier has the subject's attempts, of which it may resume the last.
	earlier []record.Attempt
	resume  *record.Attempt
	// wanted returns an error once the store has moved on, so that the agent's work could not count.
	wanted func(*workflow.View) error
	// leftEdits, if set, reports whether the agent has changed a file.
	leftEdits func() bool

	uid       string
	startedAt time.Time
	out       client.Outcome
	// stoppedBy is the person who has ended its agent, if one has.
	stoppedBy string
}

// An agent is a running turn, as the loop sees it.
type agent struct {
	uid       string
	startedAt time.Time
	wanted    func(*workflow.View) error
	// saved is the cost that the store has.
	saved record.Cost

	mutex  sync.Mutex
	latest client.Progress
}

func (a *agent) progress() client.Progress {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return a.latest
}

// save records what the turn has cost so far, which a kill of the run would lose.
func (a *agent) save(tx *workflow.Tx, on record.Owner) error {
	a.saved = a.progress().Cost
	a.saved.DurationMS = time.Since(a.startedAt).Milliseconds()
	return tx.UpdateAttempt(on, a.uid, func(stored *record.Attempt) {
		if stored.Running() {
			stored.Cost = a.saved
		}
	})
}

// unsaved returns the part of its cost that the store does not have yet.
func (a *agent) unsaved() record.Cost {
	cost := a.progress().Cost
	return record.Cost{
		InputTokens:  cost.InputTokens - a.saved.InputTokens,
		OutputTokens: cost.OutputTokens - a.saved.OutputTokens,
		USD:          cost.USD - a.saved.USD,
	}
}

func (s *session) newTurn(c crew, j *job, worktree string) *turn {
	return &turn{session: s, crew: c, job: j, uid: record.NewToken(), brief: brief.Order{
		Role: j.Role, Subject: j.Owner(), Perspective: j.Perspective, Actor: j.Actor, Worktree: worktree, Supervised: true,
	}}
}

// previous returns the agent's latest attempt that got as far as its prompt, or nil.
func (t *turn) previous() *record.Attempt {
	for i, a := range slices.Backward(t.earlier) {
		if a.Actor == t.job.Actor && a.Holder == t.brief.Holder && !a.Running() && a.Ending.ReadPrompt() {
			return &t.earlier[i]
		}
	}
	return nil
}

// run records an attempt, and has its agent work. The caller must then conclude it.
func (t *turn) run() error {
	config := t.order.Settings.agent(t.job.Role)
	request, err := t.request(config)
	if err != nil {
		return err
	}
	if !t.awaitPlace() {
		return errNotStarted
	}
	request.BudgetUSD = t.job.budget
	err = t.crew.Update(func(tx *workflow.Tx) error {
		if err := t.wanted(tx.View); err != nil {
			return err
		}
		return tx.BeginAttempt(t.job.Owner(), record.Attempt{
			UID: t.uid, Run: t.token, Role: t.job.Role, Actor: t.job.Actor, Perspective: t.job.Perspective,
			Holder: t.brief.Holder, Client: string(config.Client.Name), Model: config.Client.Model, Told: t.told,
		})
	})
	if err != nil {
		return err
	}
	t.notice("%s: the %s starts", t.job.name, t.job.Role)
	t.startedAt = time.Now()
	a := &agent{uid: t.uid, startedAt: t.startedAt, wanted: t.wanted}
	t.tell(func(*supervisor) { t.job.agent = a })
	request.Progress = func(p client.Progress) {
		a.mutex.Lock()
		defer a.mutex.Unlock()
		a.latest = p
	}
	transcript := openTranscript(t.Tracker.Store().Repo(), t.job.Step, t.uid, request)
	defer transcript.Close()
	request.Transcript = transcript
	stoppable, finish := t.presence().Stoppable(t.job.agents, t.uid)
	t.out = client.Run(stoppable, config.Client, request)
	t.stoppedBy = finish()
	if t.stoppedBy != "" { // also if it had just ended by itself
		t.out.Ending = record.Interrupted
	}
	if t.out.Ending == record.Unstarted && t.leftEdits != nil && t.leftEdits() {
		t.out.Ending = record.Crashed
	}
	request.Progress(client.Progress{Cost: t.out.Cost})
	t.out.Detail = t.crew.Mask(t.out.Detail)
	t.leavePlace(config.Client.Name)
	t.out.Message = t.crew.Mask(t.out.Message)
	fmt.Fprintf(transcript, "\n--- %s\n", strings.TrimSuffix(string(t.out.Ending)+": "+t.out.Detail, ": "))
	return nil
}

func (t *turn) request(config Agent) (request client.Request, err error) {
	request = client.Request{Dir: t.brief.Worktree, Timeout: config.Timeout, Stall: config.Stall}
	for _, g := range t.gates {
		request.Gates = append(request.Gates, g.Spec)
		if g.Cwd != "" {
			request.Gates = append(request.Gates, shellquote.Join("cd", g.Cwd)+" && "+g.Spec)
		}
	}
	if request.Env, err = view(t.crew, t.environment); err != nil {
		return request, err
	}
	if request.Prompt, err = brief.Write(t.crew.Workspace, t.brief); err != nil {
		return request, err
	}
	if t.resume == nil || t.resume.Session == "" || t.resume.Client != string(config.Client.Name) {
		return request, nil
	}
	request.Resume = &client.Resume{Session: t.resume.Session}
	for _, a := range t.earlier {
		if a.Session == t.resume.Session {
			request.Resume.Earlier = request.Resume.Earlier.Plus(a.Cost)
		}
	}
	resumed := t.brief
	resumed.Resumed = true
	request.Resume.Prompt, err = brief.Write(t.crew.Workspace, resumed)
	return request, err
}

// environment tells the agent who it is and what it works on.
func (t *turn) environment(v *workflow.View) ([]string, error) {
	plan, err := v.PlanRow(t.scope.Plan)
	if err != nil {
		return nil, err
	}
	task, _ := v.LookupTask(t.job.TaskID)
	env := append(t.session.environment(), "STINT_ROLE="+string(t.job.Role), "STINT_ACTOR="+t.job.Actor,
		"STINT_ATTEMPT="+t.uid, "STINT_PLAN="+plan.Slug)
	if store := t.Tracker.Store().Repo().CommonDir; store != t.Code.CommonDir || os.Getenv("STINT_DB") != "" {
		env = append(env, "STINT_DB="+store)
	}
	optional := func(name string, id int64) {
		if id != 0 {
			env = append(env, fmt.Sprintf("%s=%d", name, id))
		} else if os.Getenv(name) != "" { // the supervisor's own does not apply
			env = append(env, name+"=")
		}
	}
	optional("STINT_PHASE", int64(cmp.Or(t.job.PhaseID, task.PhaseID)))
	optional("STINT_TASK", int64(t.job.TaskID))
	if self, err := os.Executable(); err == nil { // so that it finds stint, wherever that was started from
		env = append(env, "PATH="+os.Getenv("PATH")+string(os.PathListSeparator)+filepath.Dir(self))
	}
	return env, nil
}

// A conclusion is what came of a turn, and the rule that acts on it, if any.
type conclusion struct {
	result record.AttemptResult
	detail string
	rule   func(*workflow.Tx) error
	// refused is the result if the rule is refused.
	refused record.AttemptResult
}

// conclude records how the turn ended, in one transaction with what follows from it.
func (t *turn) conclude(c conclusion) error {
	switch {
	case t.stoppedBy != "":
		c = t.stopped()
	case !t.out.Ending.HadChance():
		c = conclusion{result: record.Unjudged}
	}
	err := t.record(c)
	if c.rule != nil && replica.IsRefusal(err) {
		c = conclusion{result: cmp.Or(c.refused, record.Unjudged), detail: err.Error()}
		err = t.record(c)
	}
	if c.result != "" || t.out.Ending != record.Exited {
		ended := record.Attempt{Ending: t.out.Ending, Result: c.result, Detail: record.Gist(cmp.Or(c.detail, t.out.Detail))}
		t.notice("%s: %s: %s", t.job.name, t.job.Role, ended.Setback())
	}
	t.tell(func(*supervisor) { t.job.agent = nil })
	if record.CodeOf(err) == record.NotFound { // its subject was deleted
		return nil
	}
	return err
}

func (t *turn) record(c conclusion) error {
	return t.crew.Update(func(tx *workflow.Tx) error {
		err := tx.UpdateAttempt(t.job.Owner(), t.uid, func(a *record.Attempt) {
			a.Ending = t.out.Ending
			a.Result = c.result
			a.Detail = details(c.detail, t.out.Detail)
			a.Session = t.out.Session
			a.Model = cmp.Or(t.out.Model, a.Model)
			a.Cost = t.out.Cost
		})
		if err != nil || c.rule == nil {
			return err
		}
		if err := t.wanted(tx.View); err != nil {
			return err
		}
		return c.rule(tx)
	})
}

// details joins what is known of a failure.
func details(parts ...string) string {
	return text.Cut(strings.Join(lists.Without(parts, ""), "\n"), longestDetail)
}
