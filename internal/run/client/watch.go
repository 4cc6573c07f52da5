package client

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"

	"github.com/stint/stint/internal/lib/git"
	"github.com/stint/stint/internal/lib/proc"
	"github.com/stint/stint/workflow/record"
)

const (
	// exitGrace is how long an agent has to exit after its final message, and termGrace after SIGTERM.
	exitGrace = 2 * time.Second
	termGrace = time.Second
	// drainGrace is how long a process that could not be found may keep the output open.
	drainGrace = 200 * time.Millisecond
)

var errTimeout = errors.New("the attempt's time ran out")

// run starts the client, watches it, and ends all that it started.
func (t *turn) run(ctx context.Context) Outcome {
	d := driverFor(t)
	state, err := t.execute(ctx, d)
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case err == nil:
		d.conclude(state)
	case ctx.Err() != nil:
		t.cancelled(ctx)
	default:
		t.end(record.Unstarted, "cannot start %s: %v", t.config.Name, err)
	}
	return t.finish()
}

// execute returns how the client exited, or nil if it had to be ended.
func (t *turn) execute(ctx context.Context, d driver) (*os.ProcessState, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if d == nil {
		return nil, errors.New("there is no such client")
	}
	cmd, err := d.prepare()
	if err != nil {
		return nil, err
	}
	cmd.Dir = t.Dir
	cmd.Env = slices.Concat(git.Environ(), []string{"PWD=" + t.Dir}, t.Env, cmd.Env)
	p, err := newPipes(cmd)
	if err != nil {
		return nil, err
	}
	defer closeAll(p.ours[:])
	t.started = time.Now()
	t.heard = t.started
	family, err := proc.Start(cmd)
	closeAll(p.theirs[:])
	if err != nil {
		return nil, err
	}
	drained := t.connect(d, p)
	exited := make(chan *os.ProcessState, 1)
	go func() {
		_ = cmd.Wait() // the state says how it ended
		exited <- cmd.ProcessState
	}()
	state := t.watch(ctx, d, family, exited)
	if state == nil && t.interruptFirst {
		interrupt(cmd.Process, family, exited)
	}
	family.End(termGrace)
	t.drain(drained)
	return state, nil
}

// interrupt gives a client a moment to stop by itself.
func interrupt(client *os.Process, family *proc.Family, exited <-chan *os.ProcessState) {
	family.Processes() // to know its descendants while they still have their parent
	if client.Signal(os.Interrupt) == nil {
		select {
		case <-exited:
		case <-time.After(termGrace):
		}
	}
}

// connect starts to talk and to listen. It returns a channel that closes when both outputs have ended.
func (t *turn) connect(d driver, p *pipes) <-chan struct{} {
	go func() {
		d.talk(p.ours[0])
		_ = p.ours[0].Close()
	}()
	var reading sync.WaitGroup
	reading.Go(func() {
		t.listen(p.ours[1], d.read)
		t.locked(func() { t.closed = true })
	})
	reading.Go(func() {
		t.listen(p.ours[2], func(p []byte) {
			t.copyOut(p)
			t.stderr = appendEnd(t.stderr, p, 8<<10)
			d.readError(p)
		})
	})
	drained := make(chan struct{})
	go func() {
		reading.Wait()
		close(drained)
	}()
	return drained
}

func (t *turn) listen(output *os.File, take func([]byte)) {
	buffer := make([]byte, 32<<10)
	for {
		n, err := output.Read(buffer)
		if err != nil {
			return
		}
		t.locked(func() {
			take(buffer[:n])
			t.heard = time.Now()
		})
	}
}

// watch waits until the client exits, and returns its state, or until it must be ended.
func (t *turn) watch(ctx context.Context, d driver, f *proc.Family, exited <-chan *os.ProcessState) *os.ProcessState {
	every := exitGrace / 8
	if t.Stall > 0 {
		every = min(every, t.Stall/8+time.Millisecond)
	}
	ticker := time.NewTicker(every)
	defer ticker.Stop()
	life := pulse{alive: t.started}
	for done := false; !done; {
		select {
		case state := <-exited:
			return state
		case <-t.abort:
			return nil
		case <-ctx.Done():
			t.locked(func() { t.cancelled(ctx) })
			return nil
		case now := <-ticker.C:
			t.locked(func() {
				done = d.finished(now)
				if !done && life.stalled(t, now, func() bool { return d.busy(f) }) {
					t.end(record.Stalled, "the agent showed no sign of life for %v", t.Stall)
					done = true
				}
			})
		}
	}
	return nil
}

func (t *turn) cancelled(ctx context.Context) {
	if errors.Is(context.Cause(ctx), errTimeout) {
		t.end(record.TimedOut, "the agent was still at work after %v", t.Timeout)
	}
	t.end(record.Interrupted, "")
}

// A pulse holds when a silent agent was last found to be busy, and when it was last looked at.
type pulse struct{ alive, probed time.Time }

// stalled asks whether a silent agent is busy about four times in each period of Stall.
func (p *pulse) stalled(t *turn, now time.Time, busy func() bool) bool {
	if t.Stall <= 0 || now.Sub(t.heard) < t.Stall/4 || now.Sub(p.probed) < t.Stall/4 {
		return false
	}
	p.probed = now
	if busy() {
		p.alive = now
	}
	return min(now.Sub(t.heard), now.Sub(p.alive)) >= t.Stall
}

// pipes are the two ends of a client's standard input, output and error. They are files of our own,
// so that waiting for the client does not wait for a child that has inherited them.
type pipes struct{ ours, theirs [3]*os.File }

func newPipes(cmd *exec.Cmd) (*pipes, error) {
	var p pipes
	for i := range p.ours {
		r, w, err := os.Pipe()
		if err != nil {
			closeAll(append(p.ours[:i], p.theirs[:i]...))
			return nil, err
		}
		if i == 0 {
			r, w = w, r
		}
		p.ours[i], p.theirs[i] = r, w
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = p.theirs[0], p.theirs[1], p.theirs[2]
	return &p, nil
}

// drain waits for the rest of the output. If it does not end, either a process that could not be found
// holds it open, or the machine is slow: so it waits while a reader is at work, up to a limit.
func (t *turn) drain(drained <-chan struct{}) {
	for range 10 {
		since := time.Now()
		select {
		case <-drained:
			return
		case <-time.After(drainGrace):
		}
		idle := false
		t.locked(func() { idle = t.heard.Before(since) })
		if idle {
			return
		}
	}
}

func closeAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}
