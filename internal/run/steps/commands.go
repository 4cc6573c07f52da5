package steps

import (
	"fmt"

	"github.com/kballard/go-shellquote"

	"github.com/stint/stint/workflow/record"
)

// Commands returns the command lines that take a step by hand. For a step that starts an agent, the last one
// prints its brief. branch is where to land, or "" for the caller's.
func (s Step) Commands(plan, branch string) []string {
	line := func(words ...any) string {
		args := []string{"stint"}
		for _, word := range words {
			args = append(args, fmt.Sprint(word))
		}
		return shellquote.Join(args...)
	}
	one := func(words ...any) []string { return []string{line(words...)} }
	// write keeps a reply to the fields that say how the call came out.
	write := func(fields string, words ...any) []string { return one(append(words, "--fields", fields)...) }
	task, phase := s.TaskID, s.PhaseID
	switch s.Do {
	case Draft:
		return one("plan", "brief", plan, "--role", s.Role, "--actor", s.Actor)
	case ReviewPlan:
		return one("plan", "brief", plan, "--role", s.Role, "--perspective", s.Perspective, "--actor", s.Actor)
	case SubmitPlan:
		return write("status", "plan", "submit", plan)
	case Work:
		var lines []string
		if s.Claim {
			lines = write("status", "task", "claim", task, "--actor", s.Actor)
		}
		lines = append(lines, write("path", "worktree", "setup", "--task", task, "--actor", s.Actor)...)
		return append(lines, line("task", "brief", task, "--actor", s.Actor))
	case HandOff:
		return one("task", "submit", task, "--actor", s.Actor)
	case Verify:
		return write("status", "task", "verify", task)
	case Review:
		return one("task", "brief", task, "--role", s.Role, "--actor", s.Actor)
	case Reject:
		return write("status", "task", "reject", task, "--body", s.Reason)
	case Reopen:
		return write("status", "task", "reopen", task)
	case Release:
		return write("status", "task", "release", task, "--actor", s.Actor)
	case Reclaim:
		return write("status", "task", "release", task, "--admin")
	case Ask:
		return write("id", "issue", "open", "--task", task, "--kind", record.BlockerNote, "--severity", record.Blocker,
			"--body", s.Reason)
	case CleanUp:
		return write("removed", "worktree", "cleanup", "--task", task)
	case SubmitPhase:
		return write("status", "phase", "submit", phase)
	case FinishPhase:
		return write("status", "phase", "update", phase, "--status", record.PhaseDone)
	case VerifyPhase:
		return write("status", "phase", "verify", phase)
	case ReviewPhase:
		return one("phase", "brief", phase, "--actor", s.Actor)
	case Repair:
		return write("id", "phase", "repair", phase, "--reason", s.Reason)
	case Land:
		if branch != "" {
			return write("commit", "phase", "land", phase, "--branch", branch)
		}
		return write("commit", "phase", "land", phase)
	case Close:
		return write("status", "plan", "close", plan, "--no-coverage", NoCoverage)
	}
	return nil
}

// NoCoverage is why a plan is closed without a coverage report.
const NoCoverage = "none was measured"
