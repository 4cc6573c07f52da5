package doctor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/scaffold"
	"github.com/stint/stint/workflow/record"
)

func (d *Doctor) settings() []Finding {
	_, err := d.Tracker.CloneSettings()
	return found(Broken, err, "correct or remove the file; stint config set and stint sync write it again")
}

// refspecs only advises, since stint never writes git's config.
func (d *Doctor) refspecs() []Finding {
	hazards, err := d.store().Repo().Hazards()
	findings := found(Warning, err, "git config --list")
	for _, h := range hazards {
		harm := "git push overwrite the remote's"
		fix := []string{"git", "config", "--unset", "--fixed-value", h.Key, h.Value}
		if h.Fetches {
			harm = "git fetch overwrite or prune this clone's"
		}
		if strings.HasSuffix(h.Value, ":refs/*") { // it is there for other refs too
			fix = []string{"git", "config", "--add", h.Key, "^refs/stint/*"}
		}
		problem := fmt.Sprintf("%s = %s lets %s %s", h.Key, h.Value, harm, gitstore.Ref)
		findings = append(findings, Finding{Status: Warning, Problem: problem, Fix: shellquote.Join(fix...)})
	}
	return findings
}

// planScaffold plans an update of the scaffold that keeps the user's edits.
func (d *Doctor) planScaffold() (*scaffold.Change, error) {
	return scaffold.Plan(d.WorkTree, scaffold.Options{KeepEdits: true})
}

func (d *Doctor) scaffold() []Finding {
	if d.WorkTree == "" {
		return nil
	}
	change, err := d.planScaffold()
	if err != nil {
		return found(Warning, err, "correct or remove that file")
	}
	var problems []string
	if missing := change.Report.Created; len(missing) > 0 {
		problems = append(problems, "missing: "+record.List(missing))
	}
	if stale := slices.Concat(change.Report.Updated, change.Report.Removed); len(stale) > 0 {
		problems = append(problems, "out of date: "+record.List(stale))
	}
	return each(Warning, problems, fixIt)
}

func (d *Doctor) renewScaffold() (string, error) {
	change, err := d.planScaffold()
	if err != nil {
		return "", nil //nolint:nilerr // the finding names the file
	}
	if err := change.Apply(); err != nil {
		return "", err // a finding lists many files, so one that is half done is not fixed
	}
	return "wrote them as this version has them", nil
}
