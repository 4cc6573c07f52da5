package transport

import (
	"cmp"
	"errors"
	"slices"
	"strings"
)

// ErrRejected reports that the remote answered, and did not take a push.
var ErrRejected = errors.New("the remote rejected the push")

// A Failure is a call that git ended with an error. Its texts hold no password.
type Failure struct {
	// verdict is git's for a push that was refused, such as "[remote rejected] (hook declined)".
	verdict string
	// lines are what git and the host said, without progress and git's advice.
	lines []string
	cause error
}

const hostPrefix = "remote: "

func newFailure(stdout, stderr string, cause error) *Failure {
	f := &Failure{verdict: tidy(verdict(stdout)), cause: cause}
	for line := range strings.FieldsFuncSeq(stderr, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = tidy(line); !isNoise(line) {
			f.lines = append(f.lines, line)
		}
	}
	return f
}

func (f *Failure) Error() string {
	said := strings.Join(f.lines, " ")
	if f.verdict != "" {
		return strings.TrimSpace(f.verdict + " " + said)
	}
	return cmp.Or(said, f.cause.Error())
}

// Is makes a push that was refused match [ErrRejected].
func (f *Failure) Is(target error) bool { return target == ErrRejected && f.verdict != "" }

// HostSaid returns the part of the message that is the host's own: its lines, and its reason for a refusal.
func (f *Failure) HostSaid() string {
	said := []string{strings.TrimPrefix(f.verdict, "[remote rejected]")}
	for _, line := range f.lines {
		if words, fromHost := strings.CutPrefix(line, hostPrefix); fromHost {
			said = append(said, words)
		}
	}
	return strings.Join(said, " ")
}

// tidy removes a line's padding and passwords.
func tidy(line string) string {
	words := strings.Fields(line)
	for i, word := range words {
		words[i] = WithoutPassword(word)
	}
	return strings.Join(words, " ")
}

// isNoise reports a line that is empty, shows progress, or is git's advice.
func isNoise(line string) bool {
	text := strings.TrimPrefix(line, hostPrefix)
	label, _, _ := strings.Cut(text, ": ")
	meters := []string{
		"Enumerating objects", "Counting objects", "Compressing objects", "Writing objects", "Receiving objects",
		"Unpacking objects", "Resolving deltas",
	}
	return slices.Contains(meters, label) ||
		strings.HasPrefix(text, "Total ") && strings.Contains(text, " (delta ") ||
		line == "" || line == "remote:" ||
		slices.ContainsFunc([]string{"hint:", "Delta compression", "error: failed to push some refs"},
			func(start string) bool { return strings.HasPrefix(line, start) })
}

// verdict finds a refusal in what "git push --porcelain" printed, or returns "". A
// "[remote failure]" is none: it is a connection that ended before the verdict.
func verdict(out string) string {
	for line := range strings.Lines(out) {
		fields := strings.SplitN(line, "\t", 3)
		if len(fields) != 3 || fields[0] != "!" {
			continue
		}
		if strings.HasPrefix(fields[2], "[rejected]") || strings.HasPrefix(fields[2], "[remote rejected]") {
			return fields[2]
		}
	}
	return ""
}
