package event

import (
	"strconv"
	"strings"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

// Payload reads what [New] wrote. It is nil if the event has none, or is of a kind that this version does not know.
func (e Line) Payload() Payload {
	if e.Text == "" {
		return nil
	}
	label, rest, _ := strings.Cut(e.Text, ":")
	switch e.Kind {
	case Claimed, Released, Reclaimed, AgentRegistered, PlanApproval, PlanRejection, PlanClaimed, PlanReleased:
		return Name(e.Text)
	case PlanCreated, PlanDeleted, ConfigChanged:
		if label == (Reversal{}).text() {
			return Reversal{}
		}
		return Name(e.Text)
	case PlanSubmitted:
		return Perspectives(strings.Split(e.Text, ","))
	case PlanAmended:
		return Reason(e.Text)
	case DepAdded, DepRemoved:
		return Dependency{On: number[record.TaskID](e.Text)}
	case LinkAdded, LinkRemoved:
		return Link{Kind: record.LinkKind(label), Value: rest}
	case ArtifactAdded, ArtifactUpdated, ArtifactRemoved:
		return Artifact{ID: number[record.ArtifactID](e.Text)}
	case Undone, Repaired:
		commit, _ := gitstore.ParseID(e.Text)
		return TakenBack{Commit: commit}
	case Renumbered:
		from, to, _ := strings.Cut(rest, "->")
		return Renumbering{Kind: label, From: number[int64](from), To: number[int64](to)}
	case StatusChanged, PhaseStatusChanged, PlanStatusChanged:
		if from, to, isMove := strings.Cut(e.Text, "->"); isMove {
			return Move{From: from, To: to}
		}
		return labelled(label, rest)
	case Created, Updated, Deleted, PhaseCreated, PhaseUpdated, PhaseDeleted, PlanUpdated, MemoryChanged, Conflicted:
		return labelled(label, rest)
	default:
		return nil
	}
}

// labelled reads the payloads of the form LABEL or LABEL:REST. Any other label is a list of fields.
func labelled(label, rest string) Payload {
	switch action := NoteAction(label); action {
	case NoteAdded, NoteUpdated, NoteDeleted, IssueOpened, IssueResolved, TaskReopened, RequirementChanged:
		return NoteChange{Action: action, Note: number[record.NoteID](rest)}
	}
	switch label {
	case "heartbeat":
		return Heartbeat{}
	case "undo":
		return Reversal{}
	case "amend":
		return Amendment{Reason: rest}
	case "attest":
		return Attestation{Gate: number[int](rest)}
	case "split":
		return Split{From: number[record.TaskID](rest)}
	case "rollup_blocked":
		return RollupBlocked{Issues: noteIDs(rest)}
	case "verify":
		if rest == "" {
			return PhaseRuns{}
		}
		return TaskRuns{Notes: noteIDs(rest)}
	default:
		return Edit{Fields: strings.Split(label, ","), Reason: rest}
	}
}

func number[N ~int | ~int64](text string) N {
	n, _ := strconv.ParseInt(text, 10, 64)
	return N(n)
}

func noteIDs(text string) []record.NoteID {
	return lists.Map(strings.Split(text, ","), number[record.NoteID])
}
