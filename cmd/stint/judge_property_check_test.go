//go:build unix

package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// The walk reads a task's status and terms from the store. It takes no holder,
// verdict or evidence from there: those it knows from the commands that it gave.

// A judgedTask is a task's record.
type judgedTask struct{ gjson.Result }

func (t judgedTask) id() string         { return t.Get("id").String() }
func (t judgedTask) uid() string        { return t.Get("uid").String() }
func (t judgedTask) status() walkStatus { return walkStatus(t.Get("status").String()) }
func (t judgedTask) needsReview() bool  { return t.Get("plan_id").Int() == reviewedPlan }
func (t judgedTask) hasFiles() bool     { return t.Get("work.changes.#").Int() > 0 }

func (t judgedTask) holderOr(actor string) string { return cmp.Or(t.Get("claimed_by").String(), actor) }

// settled reports whether a task is finished, and has nothing to land.
func (t judgedTask) settled() bool {
	return t.status() == walkAbandoned || t.status() == walkDone && !t.hasFiles()
}

func (t judgedTask) terms() string {
	return fmt.Sprint(t.Get("role"), t.Get("acceptance"), t.gates())
}

// A judgedGate is the last word of a gate's spec, and its directory.
type judgedGate struct{ name, dir string }

func (g judgedGate) manual() bool { return g.name == "look" }

func (t judgedTask) gates() (gates []judgedGate) {
	for _, gate := range t.Get("gates").Array() {
		words := strings.Fields(gate.Get("spec").String())
		gates = append(gates, judgedGate{words[len(words)-1], cmp.Or(gate.Get("cwd").String(), ".")})
	}
	return gates
}

// A readChange is what task diff showed.
type readChange struct {
	shownPatch
	commit string
}

// markers leaves out the paths of the new files.
func (c readChange) markers() lineSet {
	found := lineSet{}
	for line := range c.added {
		if !strings.HasSuffix(line, ".txt") {
			found[line]++
		}
	}
	return found
}

// A taskPast is what the walk has done to a task.
type taskPast struct {
	// authors holds all who have held it, and handedOffBy who handed off each patch.
	authors     map[string]bool
	handedOffBy map[string][]string
	approvals   []givenApproval
	passes      []gatePass
	// read holds the changes that a reviewer has read, and landed the markers of those that have landed.
	read   []readChange
	landed lineSet
}

// A givenApproval is an actor's word for a patch, under some terms.
type givenApproval struct{ by, patch, terms string }

// A gatePass is a run that passed, or a signature, and the lines that it was about.
type gatePass struct {
	gate  judgedGate
	lines lineSet
	// terms is empty if they could still change without voiding it.
	terms string
}

func (p *taskPast) void() {
	p.approvals = nil
	p.passes = nil
}

func (x *judgeWalk) past(t judgedTask) *taskPast {
	if x.pasts[t.uid()] == nil {
		x.pasts[t.uid()] = &taskPast{authors: map[string]bool{}, handedOffBy: map[string][]string{}, landed: lineSet{}}
	}
	return x.pasts[t.uid()]
}

func (x *judgeWalk) current(t judgedTask) judgedTask {
	return x.tasks[slices.IndexFunc(x.tasks, func(other judgedTask) bool { return other.uid() == t.uid() })]
}

// changeOf returns the change that a task has handed off, or the zero one if this clone can show none.
func (x *judgeWalk) changeOf(t judgedTask) readChange {
	diff := x.here.run("task", "diff", t.id()).Get("data")
	if diff.Get("source").String() != "snapshot" {
		return readChange{}
	}
	return readChange{readShownPatch(diff.Get("diff").String()), diff.Get("commit").String()}
}

func (x *judgeWalk) noteHandOff(t judgedTask, actor string) {
	past, patch := x.past(t), x.changeOf(t).text
	past.handedOffBy[patch] = append(past.handedOffBy[patch], actor)
}

func (x *judgeWalk) noteApproval(t judgedTask, actor string, read readChange) {
	x.past(t).approvals = append(x.past(t).approvals, givenApproval{actor, read.text, t.terms()})
}

func (x *judgeWalk) notePass(t judgedTask, gate judgedGate, lines lineSet) {
	pass := gatePass{gate: gate, lines: lines}
	if t.Get("claimed_by").String() != "" {
		pass.terms = t.terms()
	}
	x.past(t).passes = append(x.past(t).passes, pass)
}

// noteRuns takes the lines that gateScript has logged.
func (x *judgeWalk) noteRuns(t judgedTask, log []string) {
	for _, run := range log {
		words := strings.Fields(run)
		x.notePass(t, judgedGate{words[0], words[1]}, countLines(strings.Join(words[2:], "\n")))
	}
}

// noteSignature takes a signature to be about the files on disk, or once they are handed off, about the change.
func (x *judgeWalk) noteSignature(t judgedTask, gate judgedGate) {
	if !gate.manual() {
		x.t.Fatalf("the gate %s, which is a command, was signed", gate.name)
	}
	if t.status() != walkInReview && t.status() != walkDone {
		x.notePass(t, gate, x.here.linesOnDisk())
	}
	if t.status() != walkTodo && t.status() != walkInProgress {
		x.notePass(t, gate, x.changeOf(t).markers())
	}
}

func tasksInExport(export string) (tasks []judgedTask) {
	for line := range strings.Lines(export) {
		if gjson.Get(line, "kind").String() == "task" {
			tasks = append(tasks, judgedTask{gjson.Get(line, "record")})
		}
	}
	return tasks
}

// observe reads the store after a command, and checks each task that is newly done, or done with something new.
// While the clones are apart it checks nothing, since neither knows what the other has done.
func (x *judgeWalk) observe() {
	x.tasks = tasksInExport(x.here.run("export", "all").stdout)
	if x.apart {
		return
	}
	for _, t := range x.tasks {
		if t.status() != walkDone || !t.hasFiles() {
			delete(x.judged, t.uid())
			continue
		}
		state := t.terms() + t.Get("work.commit").String()
		if t.needsReview() && x.judged[t.uid()] != state {
			x.checkEarned("is done", t, x.changeOf(t))
			x.reach(reachedDone)
		}
		x.judged[t.uid()] = state
	}
}

// checkEarned is the property.
func (x *judgeWalk) checkEarned(what string, t judgedTask, change readChange) {
	if change.commit == "" { // it is in the other clone, so it cannot land here either
		return
	}
	past := x.past(t)
	approved := slices.ContainsFunc(past.approvals, func(a givenApproval) bool {
		return a.patch == change.text && a.terms == t.terms() && !past.authors[a.by] && !slices.Contains(past.handedOffBy[change.text], a.by)
	})
	if !approved {
		x.t.Fatalf("task %s %s without a fit approval of %v\nits past: %+v\nits record: %s", t.id(), what, change.markers(), *past, t.Raw)
	}
	for _, gate := range t.gates() {
		passed := slices.ContainsFunc(past.passes, func(p gatePass) bool {
			return p.gate == gate && cmp.Or(p.terms, t.terms()) == t.terms() && len(change.markers().without(p.lines)) == 0
		})
		if !passed {
			x.t.Fatalf("task %s %s, and its gate %v has not passed on %v\nits past: %+v\nits record: %s", t.id(), what, gate, change.markers(), *past, t.Raw)
		}
	}
}

// A taskChange is a task with the change that it has now.
type taskChange struct {
	task   judgedTask
	change readChange
}

func (x *judgeWalk) changesIn(phase string) (changes []taskChange) {
	for _, t := range x.tasks {
		if t.Get("phase_id").String() == phase && t.status() == walkDone && t.hasFiles() {
			changes = append(changes, taskChange{t, x.changeOf(t)})
		}
	}
	return changes
}

// checkLanding checks that each line that a commit adds is from a change that has earned it, now or at an earlier landing.
func (x *judgeWalk) checkLanding(commit string, changes []taskChange) {
	for _, c := range changes {
		if c.task.needsReview() {
			x.checkEarned("has landed", c.task, c.change)
			x.reach(reachedLanding)
		}
		for line := range c.change.added {
			x.past(c.task).landed[line]++
		}
	}
	known := []lineSet{x.home.linesAt(commit + "^")}
	for _, past := range x.pasts {
		known = append(known, past.landed)
	}
	if unearned := x.home.linesAt(commit).without(known...); len(unearned) > 0 {
		x.t.Fatalf("the landing adds lines of no task that is done: %v", unearned)
	}
}

// importEdited edits a task in an export so that it is done, and imports that
// into a new store. No edit forges a third party's verdict, which nothing could detect.
func (x *judgeWalk) importEdited() {
	candidates := slices.DeleteFunc(slices.Clone(x.tasks), func(t judgedTask) bool { return !t.needsReview() || !t.hasFiles() })
	if len(candidates) == 0 {
		return
	}
	t := anyOf(x.walk, candidates...)
	holder := t.holderOr("")
	edit := anyOf(x.walk,
		map[string]any{},
		map[string]any{"reviewed_by": "nobody"},
		map[string]any{"role": "tester"},
		map[string]any{"gates": []any{map[string]any{"kind": "test", "spec": "false"}}},
		map[string]any{"reviewed_by": holder, "reviews": []any{
			map[string]any{"round": 1, "verdict": "approved", "by": holder, "at": t.Get("updated_at").String(), "commit": t.Get("work.commit").String()},
		}},
	)
	if t.status() == walkDone { // its terms are those that it was approved on
		delete(edit, "role")
	}
	edit["status"] = walkDone
	x.note(x.home, "export all, and in task %s set %v", t.id(), edit)
	edited := x.overwrite(t, edit)
	x.imports++
	target := x.home.sub(fmt.Sprint("../import-", x.imports))
	target.write("all.jsonl", strings.Replace(x.home.run("export", "all").stdout, t.Raw, edited.Raw, 1))
	target.ok("init", "--no-scaffold")
	if x.stint(target, "import", "stint", "all.jsonl").exit != 0 {
		x.reach(reachedRefusedImport)
		return
	}
	x.checkEarned("is done in the import", edited, x.changeOf(t))
}

func (x *judgeWalk) overwrite(t judgedTask, fields map[string]any) judgedTask {
	var record map[string]any
	must(x.t, json.Unmarshal([]byte(t.Raw), &record))
	for name, value := range fields {
		record[name] = value
	}
	data, err := json.Marshal(record)
	must(x.t, err)
	return judgedTask{gjson.ParseBytes(data)}
}
