//go:build unix

package main

import (
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// These are the ways in which other supervisors of agents have failed.

func TestNoProcessOutlivesItsAttemptOrAKilledRun(t *testing.T) {
	need(t, "setsid")
	f := newFleet(t, `
		sleep 1000 & echo $! >>"$LOG/pids"
		setsid sh -c 'trap "" TERM; sleep 1000 & echo $! $$ >>"$LOG/pids"; echo >"$LOG/$0"; wait' ready-$name.$try &
		await ready-$name.$try
		[ $name.$try != reviewer-1.1 ] || { echo $$ >>"$LOG/pids" && echo >"$LOG/stuck" && await never; }`,
		phaseOfFiles(1, 1))
	stranger := exec.Command("sleep", "1000")
	must(t, stranger.Start())
	defer stranger.Process.Kill() //nolint:errcheck // the test says if it was gone
	s := f.start()
	f.await("stuck")
	pids := f.await("pids")
	equal(t, "the developer's processes", len(living(pids[:3])), 0)
	s.kill()
	equal(t, "the reviewer's processes after the kill", len(living(pids[3:])), 4)

	f.ends("landed")
	f.leavesNothing()
	equal(t, "strangers", len(living([]string{strconv.Itoa(stranger.Process.Pid)})), 1)
}

// gaps returns how long after its predecessor's start each attempt on a task began.
func (f fleet) gaps(task string) (gaps []time.Duration) {
	starts := f.attemptsOn(task, "started_at").Array()
	for i := range starts[1:] {
		gaps = append(gaps, starts[i+1].Time().Sub(starts[i].Time()))
	}
	return gaps
}

func TestAttemptsAreCappedAndBackOff(t *testing.T) {
	f := newFleet(t, `[ $name != developer-1 ] || { echo wrong >other && exit; }`, phaseOfFiles(1, 1), phaseOfFiles(2, 2))
	r := f.ends("needs_person", "--attempts", "4")
	equal(t, "blocked tasks", r.Get("data.tasks.blocked").Int(), 1)
	equal(t, "landed files", f.landedFiles(), "f2")
	if gaps := f.gaps("1"); len(gaps) != 3 || gaps[1] < time.Second || gaps[2] < 3*time.Second {
		t.Errorf("the attempts came after %v", gaps)
	}
	f.ends("needs_person")
	equal(t, "attempts after another run", len(f.gaps("1")), 3)
}

func TestThreeFailuresAtStartStopTheRun(t *testing.T) {
	f := newFleet(t, `[ -e "$LOG/mended" ] || { echo 'no such model' >&2 && exit 127; }`, phaseOfFiles(1, 6))
	r := f.ends("needs_person", "--jobs", "1")
	equal(t, "attempts", len(f.attempts()), 3)
	if reason := r.Get("data.needs.0.reason").String(); !strings.Contains(reason, "no such model") {
		t.Errorf("the reason is %q", reason)
	}
	f.log.write("mended", "")
	f.ends("landed", "--attempts", "1")
}

func TestUsageLimitPausesTheRunAndCostsNoAttempt(t *testing.T) {
	f := newFleet(t, `[ $name.$try != developer-1.1 ] || exit 75`, phaseOfFiles(1, 2))
	r := f.ends("landed", "--attempts", "1", "--jobs", "1")
	equal(t, "endings", f.attemptsOn("1", "ending").Raw, `["usage_limit","finished","finished"]`)
	limited := f.attemptsOn("1", "started_at").Get("0").Time()
	if next := f.attemptsOn("2", "started_at").Get("0").Time(); next.Sub(limited) < 5*time.Second {
		t.Errorf("another task started %v after the limit:\n%s", next.Sub(limited), r.stderr)
	}
}

func TestLostLoginStopsTheRunAndNoAgentHasATerminal(t *testing.T) {
	f := newFleet(t, `
		! (exec </dev/tty) 2>/dev/null || echo >"$LOG/terminal"
		echo 'log in with vendor-login' >&2 && exit 77`, phaseOfFiles(1, 6))
	r := f.ends("needs_person", "--jobs", "1", "--wait")
	equal(t, "attempts", len(f.attempts()), 1)
	equal(t, "what an agent said of its terminal", f.log.content("terminal"), "")
	if reason := r.Get("error").String(); !strings.Contains(reason, "vendor-login") {
		t.Errorf("the error is %q", reason)
	}
}

func TestEmptyChangeIsNotHandedOff(t *testing.T) {
	f := newFleet(t, `say 'Done, and all is well.'`, `{"title": "P", "tasks": [{"title": "A", "acceptance_check": "true"}]}`)
	f.ends("needs_person", "--attempts", "2")
	equal(t, "results", f.attemptsOn("1", "result").Raw, `["no_change","no_change"]`)
	equal(t, "branches", f.git("branch", "--list", "stint/*"), "")
}

func TestTreeGoesOnlyWhenItsWorkIsKept(t *testing.T) {
	f := newFleet(t, `[ $name != developer-2 ] || { echo draft >draft && echo >"$LOG/drafted" && await never; }`, phaseOfFiles(1, 2))
	s := f.start()
	f.await("drafted")
	until(t, "the approved task's tree and branch go, before its phase lands", func() bool {
		return f.ok("task", "show", "1", "--bare").Get("status").String() == "done" && f.git("branch", "--list", "task-1") == ""
	})
	f.git("gc", "--quiet", "--prune=now")
	f.ok("task", "abandon", "2", "--reason", "not needed")
	r := s.ends("landed")
	equal(t, "landed files", f.landedFiles(), "f1")
	equal(t, "the abandoned task's draft", f.content("../.stint-worktrees/project/task-2/draft"), "draft\n")
	if !strings.Contains(r.stderr, "the tree of task 2 stays") {
		t.Errorf("the run said:\n%s", r.stderr)
	}
}

func TestCollisionGoesBackToOneAgentWhileTheRestLands(t *testing.T) {
	f := newFleet(t, `case $name.$try in
		developer-[12].1) echo "by $STINT_TASK" >shared && await developer-1.1 && await developer-2.1 ;;
		developer-2.2) grep -q '^<<<<<<<' shared && echo both >shared && await go ;;
		developer-3.1) await developer-2.2 ;;
		esac`, phaseOfFiles(1, 2), phaseOfFiles(3, 3))
	s := f.start()
	s.says("phase 2: landed")
	f.log.write("go", "")
	s.ends("landed")
	equal(t, "the shared file", f.git("show", "stint/mvp:shared"), "both")
	equal(t, "attempts of the first task", f.attemptsOn("1", "role").Raw, `["developer","reviewer"]`)
	f.leavesNothing()
}

func TestNothingLandsWithAFailingGate(t *testing.T) {
	f := newFleet(t, "", phaseOfFiles(1, 2))
	f.ok("config", "set", "gates", "test:test ! -f f1 -o ! -f f2")
	r := f.ends("needs_person", "--attempts", "1")
	equal(t, "the task that needs a person", r.Get("data.needs.0.task_id").Int(), 3)
	equal(t, "branches", f.git("branch", "--list", "stint/*"), "")
}

func TestSilentAgentIsEndedAndSilentGateIsNot(t *testing.T) {
	f := newFleet(t, `
		[ $name.$try != developer-1.1 ] || exec sleep 1000
		[ $name != developer-2 ] || for i in 1 2 3 4 5 6 7 8 9 10 11 12; do echo busy && sleep 0.25; done`,
		`{"title": "P", "tasks": [
			{"title": "A", "scope": ["f1"], "acceptance_check": "test -f f1 && sleep 3"}, {"title": "B", "scope": ["f2"]}]}`)
	f.ends("landed", "--stall", "2s")
	equal(t, "the silent agent's endings", f.attemptsOn("1", "ending").Raw, `["stalled","finished","finished"]`)
	equal(t, "the busy agent's endings", f.attemptsOn("2", "ending").Raw, `["finished","finished"]`)
}

func TestSecondRunIsRefusedOrTakesAnotherPlan(t *testing.T) {
	f := newFleet(t, `[ $name != developer-1 ] || await go`, phaseOfFiles(1, 1))
	f.addPlan("other", phaseOfFiles(2, 2))
	s := f.start()
	f.await("developer-1.1")
	f.fails("conflict", f.arguments(nil)...)
	f.fails("conflict", "run", "--task", "1", "--command", f.agent)
	f.ends("landed", "--plan", "other")
	f.log.write("go", "")
	s.ends("landed")
	equal(t, "endings", f.attemptsOn("1", "ending").Raw, `["finished","finished"]`)
}

func TestFinalMessageEndsAnAgentThatNeverExits(t *testing.T) {
	f := newFleet(t, `
		echo $$ >>"$LOG/pids"
		[ $STINT_ROLE = reviewer ] && (approve) || { echo work >f1 && echo '{"changelog": "added: work"}'; }
		exec sleep 1000`, phaseOfFiles(1, 1))
	f.ends("landed")
	equal(t, "endings", f.attemptsOn("1", "ending").Raw, `["finished","finished"]`)
	f.leavesNothing()
}

func TestSameCommandGoesOnAfterAKill(t *testing.T) {
	f := newFleet(t, `
		[ $name.$try != developer-2.1 ] || { echo half >kept && echo $$ >"$LOG/pids" && await never; }`,
		`{"title": "P", "tasks": [{"key": "a", "title": "A"}, {"title": "B", "deps": ["a"]}]}`)
	s := f.start()
	f.await("pids")
	s.kill()
	f.ends("landed")
	equal(t, "attempts", strings.Join(f.attempts(), " "), "developer-1 reviewer-1 developer-2 developer-2 reviewer-2")
	equal(t, "endings", f.attemptsOn("2", "ending").Raw, `["interrupted","finished","finished"]`)
	equal(t, "landed files", f.landedFiles(), "f1 f2 kept")
	f.leavesNothing()
}

func TestMessageReachesExactlyOnePrompt(t *testing.T) {
	f := newFleet(t, `case $name.$try in
		developer-1.1) await sent-2 ;;
		reviewer-1.1) reject again ;;
		reviewer-1.2) await sent-3 ;;
		esac`, phaseOfFiles(1, 1))
	send := func(number string) {
		f.ok("note", "add", "--task", "1", "--body", "message-"+number)
		f.log.write("sent-"+number, "")
	}
	send("1")
	s := f.start()
	f.await("developer-1.1")
	send("2")
	f.await("reviewer-1.2")
	send("3")
	s.ends("landed")

	prompts := []string{"developer-1.1", "developer-1.2", "reviewer-1.1", "developer-1.3", "reviewer-1.2", "reviewer-1.3"}
	equal(t, "attempts", len(f.attempts()), len(prompts))
	for message, want := range map[string]string{
		"message-1": "developer-1.1", "message-2": "developer-1.2", "message-3": "reviewer-1.3",
	} {
		reached := slices.DeleteFunc(slices.Clone(prompts), func(name string) bool {
			return !strings.Contains(f.log.content(name), message)
		})
		equal(t, "the prompts with "+message, strings.Join(reached, " "), want)
	}
}
