package recovery

import (
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/doctor"
	"github.com/stint/stint/workflow/record"
)

// DoctorCommands declares doctor.
func DoctorCommands() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Path:        "doctor",
			Effect:      command.Execute,
			Destructive: true,
			Summary:     "Check the store and its surroundings, and repair them",
			Help: "It checks the locks, objects, ref, journal, invariants, index, settings, refspecs and scaffold, " +
				"even of a store that does not open. " +
				"Without --fix it changes nothing. If an error is left the code is invalid, with the report as data.",
			Example: "stint doctor --format table\nstint doctor --fix",
		}, runDoctor),
	}
}

type doctorInput struct {
	Fix    bool `in:"fix" help:"repair from the journal, the history and the remote"`
	Rewind bool `in:"rewind" help:"with --fix, drop the commits that need an object which is lost for good"`
}

func (in *doctorInput) OnlyReads() bool { return !in.Fix }

func runDoctor(c *command.Call, in *doctorInput) (doctor.Report, error) {
	if in.Rewind && !in.Fix {
		return doctor.Report{}, record.Usage.Errorf("--rewind goes with --fix")
	}
	tracker, err := c.LocalTracker()
	if err != nil {
		return doctor.Report{}, err
	}
	d := doctor.Doctor{Access: c.Access(), Tracker: tracker, Actor: c.ActorName(), Fix: in.Fix, Rewind: in.Rewind}
	d.WorkTree, _ = c.WorkTree() // without one there is no scaffold
	report := d.Run()
	if first, broken := report.FirstError(); broken {
		return report, record.Invalid.Errorf("%s: %s", first.Check, first.Problem).WithHint("%s", first.Fix).WithData(report)
	}
	return report, nil
}
