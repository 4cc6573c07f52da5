//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

// unruly agents fail in every way, by their task's number, and behave from their third attempt on.
// A task must write its own line, and every fifth also adds one to a file that it shares with others,
// some of them in other phases. So there are collisions, which they resolve.
const unruly = `
	echo $$ >>"$LOG/pids"
	[ -n "$STINT_TASK" ] || approve
	case $STINT_ROLE.$((STINT_TASK % 16)).$try in
	developer.1.1) echo half >f$STINT_TASK && kill -9 $$ ;;
	developer.2.1) sleep 1000 & echo $! >>"$LOG/pids" && wait ;;
	developer.3.[12]) say 'It is done.' ;;
	developer.4.[12]) echo wrong >f$STINT_TASK && exit ;;
	developer.5.1) echo 'a fault of the client' && exit 1 ;;
	reviewer.6.[12]) echo scribble >>f$STINT_TASK && reject 'once more' ;;
	reviewer.7.1) kill -9 $$ ;;
	reviewer.8.1) say 'It looks fine to me.' ;;
	esac
	if [ $STINT_ROLE = developer ] && [ $((STINT_TASK % 5)) = 0 ]; then
		list=list-$((STINT_TASK / 21))
		lines=$({ cat $list 2>/dev/null; echo $STINT_TASK; } | grep -x '[0-9]*' | sort -nu)
		echo "$lines" >$list
	fi`

// unrulyPlan has phases of 20 tasks. Every other phase waits for the one before, and every third needs a review.
func unrulyPlan(tasks int, random *rand.Rand) (phases []string) {
	for first := 1; first <= tasks; first += 20 {
		var list []string
		for id := first; id < first+20; id++ {
			scope, deps := "", ""
			if id%5 == 0 {
				scope = fmt.Sprintf(`, "list-%d"`, id/21)
			}
			if id > 1 && random.IntN(4) == 0 {
				deps = fmt.Sprintf(`"t%d"`, 1+random.IntN(id-1))
			}
			list = append(list, fmt.Sprintf(
				`{"key": "t%d", "title": "Task %[1]d", "scope": ["f%[1]d"%s], "deps": [%s], "acceptance_check": "grep -qx 'task %[1]d' f%[1]d"}`,
				id, scope, deps))
		}
		terms := ""
		if len(phases)%2 == 1 {
			terms += fmt.Sprintf(`"deps": ["From %d"], `, first-20)
		}
		if len(phases)%3 == 0 {
			terms += fmt.Sprintf(`"acceptance": ["whole"], "gates": [{"kind": "test", "spec": "test -f f%d"}], `, first)
		}
		phases = append(phases, fmt.Sprintf(`{"title": "From %d", %s"tasks": [%s]}`, first, terms, strings.Join(list, ",")))
	}
	return phases
}

func TestTortureOfARunLandsEveryTask(t *testing.T) {
	const tasks = 200
	seed := setting(t, "STINT_TORTURE_SEED", 1)
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	f := newFleet(t, unruly, unrulyPlan(tasks, random)...)
	f.write("tracked", "committed\n")
	f.commitAll()
	f.write("tracked", "edited\n")
	f.write("f1", "the user's own\n")
	checkout := f.checkout()

	flags := []string{"--jobs", "8", "--stall", "1s"}
	kills := 0
	for running := true; running; {
		s := f.start(flags...)
		// Some kills come during the start, and some leave time for a stall or a close to end.
		life := time.Duration(random.Float64() * float64(time.Second) * float64(int(1)<<random.IntN(4)) / 2)
		select {
		case <-s.exited:
			s.ends("landed")
			running = false
		case <-time.After(life + time.Duration(kills)*20*time.Millisecond):
			s.kill()
			kills++
		}
	}
	t.Logf("%d kills, %d attempts", kills, len(f.attempts()))
	if kills < 5 {
		t.Errorf("the run was killed only %d times", kills)
	}

	equal(t, "commits", f.git("rev-list", "--count", "main..stint/mvp"), fmt.Sprint(tasks/20))
	lines := strings.Fields(strings.ReplaceAll(f.git("grep", "--no-color", "-e", "", "stint/mvp", "--", "f*", "list-*"), " ", "_"))
	var want []string
	for id := 1; id <= tasks; id++ {
		want = append(want, fmt.Sprintf("stint/mvp:f%d:task_%[1]d", id))
		if id%5 == 0 {
			want = append(want, fmt.Sprintf("stint/mvp:list-%d:%d", id/21, id))
		}
	}
	slices.Sort(lines)
	slices.Sort(want)
	equal(t, "the landed lines", strings.Join(lines, " "), strings.Join(want, " "))
	f.leavesNothing()
	equal(t, "the checkout", f.checkout(), checkout)
	equal(t, "doctor's findings", f.run("doctor").exit, 0)
	f.fsck()
}
