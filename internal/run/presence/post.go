package presence

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/disk"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow/record"
)

// The directory has the report of each plan's latest run, and locks and requests that are named by tokens.
const (
	reportSuffix = ".json"
	lockSuffix   = ".lock"
	stopSuffix   = ".stop"
)

// A Clone is the place where the runs of one clone report.
type Clone struct{ dir disk.Dir }

// In returns that place for the repository of a store.
func In(repo *gitstore.Repo) Clone { return Clone{repo.LocalDir().Sub("runs").Sub("presence")} }

func fileOf(r Report) string {
	return fmt.Sprintf("%x", sha256.Sum224([]byte(r.PlanUID))) + reportSuffix
}

// Enter shows a run as alive until leave is called, in the place of its plan's last run. The caller must be
// the clone's only run of that plan.
func (c Clone) Enter(first Report) (leave func(), err error) {
	if last, err := c.read(fileOf(first)); err == nil {
		c.forget(last.Token)
	}
	unlock, err := c.dir.Lock(first.Token + lockSuffix)
	if err != nil {
		return nil, record.Unavailable.Wrap(err)
	}
	leave = func() {
		unlock()
		c.forget(first.Token)
	}
	if err := c.Post(first); err != nil {
		leave()
		return nil, err
	}
	return leave, nil
}

// forget removes the files of a token, if it has any.
func (c Clone) forget(token string) {
	_ = os.Remove(c.dir.Join(token + lockSuffix))
	c.forgetRequest(token)
}

func (c Clone) forgetRequest(token string) { _ = os.Remove(c.dir.Join(token + stopSuffix)) }

// Post replaces a run's report. It does not wait for the disk, since no run outlives a power cut.
func (c Clone) Post(r Report) error {
	return record.Unavailable.Wrap(c.dir.Publish(fileOf(r), func(f *os.File) error { return jsonx.WriteLine(f, r) }))
}

func (c Clone) read(file string) (r Report, err error) {
	_, err = checkout.ReadJSON(c.dir, file, &r)
	return r, err
}

// A Run is the latest one of a plan.
type Run struct {
	Report
	Alive bool
}

// Runs returns the latest run of each plan, the newest first. It writes nothing.
func (c Clone) Runs() []Run {
	var runs []Run
	files, _ := os.ReadDir(c.dir.Path) // there is none before the first run
	for _, file := range files {
		if !strings.HasSuffix(file.Name(), reportSuffix) {
			continue
		}
		if run, err := c.look(file.Name()); err == nil { // a report that a power cut has torn is of a dead run
			runs = append(runs, run)
		}
	}
	slices.SortFunc(runs, func(a, b Run) int { return b.StartedAt.Compare(a.StartedAt) })
	return runs
}

func (c Clone) look(file string) (Run, error) {
	r, err := c.read(file)
	if err != nil || r.Outcome != "" {
		return Run{Report: r}, err
	}
	if c.dir.Held(r.Token + lockSuffix) {
		r.Stopping = r.Stopping || c.WhoStops(r.Token) != ""
		return Run{Report: r, Alive: true}, nil
	}
	r, err = c.read(file) // it may have ended in good order since the first reading
	return Run{Report: r}, err
}
