// Package running declares stint run, the commands that show what it does, and stint orchestrate.
package running

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"reflect"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/term"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/internal/command/plans"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/internal/run"
	"github.com/stint/stint/internal/run/display"
	"github.com/stint/stint/internal/run/steps"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer/planfile"
)

// Commands declares run, run log, run stop and orchestrate.
func Commands() []*command.Command {
	return []*command.Command{
		RunCommand(nil),
		command.Define(command.Spec{
			Path: "run log", Effect: command.Stream, Summary: "Show what a run's agents did, and what they were told",
			Help: "Without a flag it shows the latest attempt. The transcripts are local to the clone, " +
				"and are not masked.",
			Example: "stint run log --task 1",
		}, showLog),
		command.Define(command.Spec{
			Path: "run stop", Effect: command.Execute, Summary: "Stop a run of this clone, or one of its agents",
			Help: "The run ends as at Ctrl-C. With --task only that agent ends: its task keeps its tree, and waits " +
				"until you have resolved the blocker that says so. The command asks, and does not wait for the end.",
			Example: "stint run stop\nstint run stop --task 1",
		}, stop),
		command.Query(command.Spec{
			Path: "orchestrate", Summary: "Show the next steps for a plan, to take by hand",
			Help: "They are those of stint run. Run a step's commands in order. If it has a role, the last one prints " +
				"the brief for a new agent. A step is listed until it has been taken, so skip those whose agents are at work.",
			Example: "stint orchestrate --plan mvp",
		}, orchestrate),
	}
}

// A Dashboard starts the dashboard that can write, and returns its address with the token.
type Dashboard func(*command.Call) (url string, stop func(), err error)

// RunCommand declares stint run. The dashboard runs commands, so only a package above both can supply it.
// Without one, --serve is refused.
func RunCommand(dashboard Dashboard) *command.Command {
	return command.Define(command.Spec{
		Path: "run", Effect: command.Execute, Summary: "Take a goal, a plan or a task to landed, reviewed commits",
		Help: "It starts agents, runs the gates, has each change reviewed and lands each phase on a branch of its own. " +
			"It touches no checkout of yours, and the same command goes on after any stop. " +
			"data.outcome is landed, in_review, needs_person, over_budget or stopped. " +
			"Only the first two exit 0. " +
			run.SettingsFile + " takes the flags from --client on, with _ for -, and also allow, add_dirs, network and args. " +
			"A table such as [reviewer] there sets them for one role.",
		Example: "stint run --goal \"add a rate limit to the login endpoint\" --dry-run\n" +
			"stint run --plan mvp --client codex --jobs 6 --budget 20 --dry-run\nstint run --task 1 --dry-run",
	}, func(c *command.Call, in *runInput) (any, error) { return runWork(c, in, dashboard) })
}

type runInput struct {
	Goal   *string       `in:"goal,file" help:"what to plan and then do"`
	Plan   *string       `in:"plan" help:"the plan's id, slug or file; the default is the active plan"`
	Task   record.TaskID `in:"task" help:"do and land only this task"`
	Branch *string       `in:"branch" help:"the branch to land on; the default is stint/SLUG"`
	PR     bool          `in:"pr" help:"push the branch, and open or update its pull request"`
	Yes    bool          `in:"yes" short:"y" help:"start on a goal's plan without asking"`
	Wait   bool          `in:"wait" help:"when a person is needed, stay until they have acted"`
	Serve  bool          `in:"serve" help:"serve the dashboard while it runs, able to write; this implies --wait"`
	DryRun bool          `in:"dry-run" help:"show the next steps, and take none"`
	run.Choices
}

func (in *runInput) OnlyReads() bool { return in.DryRun }

// runWork returns a [run.Result], or in a dry run a [steps.Decision].
func runWork(c *command.Call, in *runInput, dashboard Dashboard) (any, error) {
	order, err := in.order(c)
	if err != nil {
		return nil, err
	}
	place := run.Place{Offline: c.Access().Offline, People: c.People(), Stop: c.Context}
	if place.Tracker, err = c.Tracker(); err != nil {
		return nil, err
	}
	if place.Code, err = c.CodeRepo(); err != nil {
		return nil, err
	}
	place.Observer = displayOf(c)
	var cancel context.CancelFunc
	place.Abort, cancel = secondInterrupt(c.Context)
	defer cancel()
	if in.DryRun {
		c.Meta.DryRun = true
		c.Meta.Notices = append(c.Meta.Notices, order.Settings.Warnings()...)
		if file := order.File; file != nil {
			c.Meta.Notices = slices.Concat(c.Meta.Notices, file.Notices, file.Guesses)
		}
		return run.Preview(order, place)
	}
	if err := c.CheckFields(reflect.TypeFor[run.Result]()); err != nil {
		return nil, err
	}
	if ask := c.Asker(); ask != nil && !in.Yes {
		place.Agree = func(plan string) bool {
			fmt.Fprintf(c.Terminal, "\n%s\n", text.Safe(plan))
			return ask("Start the work on this plan? Its gates will run as commands of yours.")
		}
	}
	if in.Serve {
		stopServing, err := dashboard.open(c, place.Observer)
		if err != nil {
			return nil, err
		}
		defer stopServing()
	}
	stopFetching := c.KeepFresh()
	defer stopFetching()
	result, err := run.Run(order, place)
	place.Observer.Show(run.Status{})
	if err != nil {
		return nil, err
	}
	return result, result.Err()
}

// open tells only the observer of the address, so the token reaches neither an agent nor the store. Off a terminal
// that is a log, which may lie among the files that agents search, so the token goes in a file of its own.
func (d Dashboard) open(c *command.Call, observer run.Observer) (_ func(), err error) {
	if d == nil {
		return nil, record.Usage.Errorf("--serve is only for the command line")
	}
	url, stop, err := d(c)
	if err != nil {
		return nil, err
	}
	if c.Terminal != nil {
		observer.Notice("the dashboard is at " + url)
		return stop, nil
	}
	file, err := savePrivately(url + "\n")
	if err != nil {
		stop()
		return nil, record.Unavailable.Errorf("the dashboard's address cannot be saved: %w", err)
	}
	origin, _, _ := strings.Cut(url, "/#")
	observer.Notice("the dashboard is at " + origin + "; to act there, open the address in " + file)
	return func() {
		stop()
		_ = os.Remove(file) // its token has ended with the server
	}, nil
}

// savePrivately writes a temporary file that only this account can read, and returns its path.
func savePrivately(content string) (string, error) {
	file, err := os.CreateTemp("", "stint-dashboard-")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(content)
	return file.Name(), errors.Join(err, file.Close())
}

func (in *runInput) order(c *command.Call) (order run.Order, err error) {
	order.Wait = in.Wait || in.Serve // or the page would go just when it has a question to show
	order.PullRequest = in.PR
	if order.Goal, err = input.NonEmpty("--goal", in.Goal); err != nil {
		return order, err
	}
	if order.Branch, err = input.NonEmpty("--branch", in.Branch); err != nil {
		return order, err
	}
	plan, err := input.NonEmpty("--plan", in.Plan)
	if err != nil {
		return order, err
	}
	if order.Goal != "" && (plan != "" || in.Task != 0) || plan != "" && in.Task != 0 {
		return order, record.Usage.Errorf("give one of --goal, --plan and --task")
	}
	if order.File, err = planFile(c, plan); err != nil {
		return order, err
	}
	if order.Goal == "" && order.File == nil {
		order.Scope, err = command.View(c, func(v *workflow.View) (steps.Scope, error) { return scopeOf(c, v, plan, in.Task) })
		if err != nil {
			return order, err
		}
	}
	repo, err := c.CodeRepo()
	if err != nil {
		return order, err
	}
	file, err := run.ReadFile(repo.WorkTree)
	if err != nil {
		return order, err
	}
	order.Settings, err = run.Resolve(file, in.Choices)
	return order, err
}

// planFile reads the file that --plan names. It returns nil for the id or slug of a plan, which goes first.
func planFile(c *command.Call, name string) (*planfile.File, error) {
	if name == "" || name == command.EveryPlan {
		return nil, nil
	}
	_, err := command.View(c, func(v *workflow.View) (record.PlanID, error) { return v.FindPlan(name) })
	if record.CodeOf(err) != record.NotFound {
		return nil, err
	}
	if info, missing := os.Stat(c.Path(name)); (missing != nil || info.IsDir()) && !strings.ContainsAny(name, `./\`) {
		return nil, err
	}
	file, _, err := plans.ReadFile(c, name)
	switch {
	case err != nil:
		return nil, err
	case file.Spec.File == "":
		return nil, record.Usage.Errorf("--plan needs a file that the next run can find again, and not a pipe")
	case file.Spec.TaskCount() == 0:
		return nil, record.Invalid.Errorf("%s has no task", name).WithHint("mark each with a box, as in: - [ ] Add the table")
	}
	return file, nil
}

func scopeOf(c *command.Call, v *workflow.View, plan string, task record.TaskID) (steps.Scope, error) {
	if task != 0 {
		row, err := v.TaskRow(task)
		return steps.Scope{Plan: row.PlanID, Task: task}, err
	}
	id, err := c.Plan(v, plan) // a whole backlog is run only if it is named
	if id == 0 && err == nil {
		err = record.Usage.Errorf("give --goal, --plan or --task, since no plan is active")
	}
	return steps.Scope{Plan: id}, err
}

func displayOf(c *command.Call) *display.Display {
	terminal, watched := c.Terminal.(*os.File)
	if !watched || c.Env("TERM") == "dumb" {
		return display.New(cmp.Or(c.Stderr, io.Discard), nil)
	}
	return display.New(terminal, func() (width, height int) {
		width, height, _ = term.GetSize(int(terminal.Fd()))
		return cmp.Or(width, 80), cmp.Or(height, 24)
	})
}

// secondInterrupt returns a context that ends at the interrupt after the one that ended first.
func secondInterrupt(first context.Context) (context.Context, context.CancelFunc) {
	second, cancel := context.WithCancel(context.WithoutCancel(first))
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	// A closed pipe or terminal must not kill a run half way.
	ignored := make(chan os.Signal, 1)
	signal.Notify(ignored, syscall.SIGPIPE, syscall.SIGHUP)
	go func() {
		defer signal.Stop(signals)
		for range 2 {
			select {
			case <-signals:
			case <-second.Done():
				return
			}
		}
		cancel()
	}()
	return second, func() {
		signal.Stop(ignored)
		cancel()
	}
}
