package doctor

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/repair"
	"github.com/stint/stint/workflow/replica"
)

func (d *Doctor) locks(unwritable error) []Finding {
	if unwritable != nil {
		return found(Warning, fmt.Errorf("nothing can be written: %w", unwritable),
			"make the git directory writable, or end the process that holds the lock")
	}
	var findings []Finding
	for _, path := range d.store().StaleLocks() {
		findings = append(findings, Finding{
			Status:  Broken,
			Problem: path + " was left by a program that did not finish, and blocks writes",
			Fix:     fixIt,
		})
	}
	return findings
}

func (d *Doctor) breakLocks() (string, error) {
	return "removed it", d.store().BreakLocks()
}

func (d *Doctor) objects() []Finding {
	losses, err := d.store().Losses()
	return append(found(Broken, err, "make the git directory readable"), each(Broken, losses, fixIt)...)
}

// recoverObjects fetches lost objects from the remote, and rewinds the store if some are still missing. If
// the remote cannot be asked, it rewinds only when Rewind is set.
func (d *Doctor) recoverObjects() (string, error) {
	did, err := d.fetchObjects()
	if err != nil && !d.Rewind {
		return did, fmt.Errorf("the remote may have it, but: %w", err)
	}
	if len(d.objects()) == 0 {
		return did, nil
	}
	rewound, err := d.rewind()
	return cmp.Or(rewound, did), err
}

// fetchObjects does nothing if there is no remote.
func (d *Doctor) fetchObjects() (did string, _ error) {
	remote, err := replica.Home(d.Tracker, d.Access)
	if err != nil || remote.Name == "" {
		return "", err
	}
	if d.Offline {
		return "", errors.New("--offline forbids asking it")
	}
	recovered, err := d.store().Recover(d.Context, remote)
	if recovered > 0 {
		did = fmt.Sprintf("fetched %d objects from %s", recovered, gitstore.WithoutPassword(remote.Name))
	}
	return did, err
}

// rewind moves the store back to the last commit that has all its objects.
func (d *Doctor) rewind() (string, error) {
	const elsewhere = "set sync-remote to a clone that has it, and run " + fixIt
	switch r, err := d.store().PlanRetreat(); {
	case err != nil:
		return "", err
	case r.To == "":
		return "", errors.New("no commit is whole; " + elsewhere)
	case r.Readable > 0 && !d.Rewind:
		return "", fmt.Errorf("%s; or %s --rewind goes back to %.10s, and drops the %d commits since",
			elsewhere, fixIt, r.To, len(r.Dropped))
	default:
		if err := repair.Retreat(d.Tracker, d.Actor, r); err != nil {
			return "", err
		}
		return fmt.Sprintf("went back to %.10s, the last commit that is whole; the writes of these are lost: %s",
			r.To, record.List(r.Dropped)), nil
	}
}

func (d *Doctor) ref() []Finding {
	err := d.store().CheckRef()
	if errors.Is(err, gitstore.ErrRefUnreadable) {
		return found(Broken, err, fixIt)
	}
	if tip, _, _ := d.store().Len(); tip == "" {
		return found(Broken, record.ErrNoStore, "stint init, which joins the remote's store if there is one")
	}
	return found(Warning, err, fixIt)
}

func (d *Doctor) restoreRef() (string, error) {
	if tip, _, err := d.store().Len(); err == nil && tip == "" {
		_, err := replica.Join(d.Tracker, d.Actor, d.Access)
		return "fetched it from the remote", err
	}
	if err := d.store().RestoreRef(); err != nil {
		return "", fmt.Errorf("%w; look for its last commit with git fsck --unreachable, "+
			"or remove the ref's file and run stint sync --pull", err)
	}
	// A write puts the ref back, and merges whatever has replaced it.
	return "restored it from the journal", d.Tracker.Update(d.Actor, func(*workflow.Tx) error { return nil })
}

func (d *Doctor) journal() []Finding { return found(Broken, d.store().CheckJournal(), fixIt) }

func (d *Doctor) rebuildJournal() (string, error) {
	return "wrote it again from the history", d.store().RebuildJournal()
}

func (d *Doctor) invariants() []Finding {
	faults, err := repair.CheckRecords(d.Tracker)
	return append(found(Broken, err, cmp.Or(record.HintOf(err), fixIt)), each(Broken, faults, fixIt)...)
}

func (d *Doctor) repairRecords() (did string, _ error) {
	reverted, err := repair.MendRecords(d.Tracker, d.Actor)
	if len(reverted) > 0 {
		did = "took back what another program committed: " + record.List(reverted)
	}
	if err != nil {
		return did, err
	}
	// This is shown only beside the faults that the repair has left.
	return did, errors.New("no commit of another program's explains it; " +
		"correct the record, or stint undo the commit that wrote it")
}

func (d *Doctor) indexes() []Finding {
	wrong, err := repair.CheckIndexes(d.Tracker)
	findings := found(Warning, err, fixIt)
	for _, dir := range wrong {
		findings = append(findings, Finding{Status: Warning, Problem: "the index in " + dir + " is damaged", Fix: fixIt})
	}
	return findings
}

func (d *Doctor) rebuildIndexes() (string, error) {
	return "built it again", repair.RebuildIndexes(d.Tracker)
}
