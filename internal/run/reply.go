package run

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/internal/run/client"
	"github.com/stint/stint/workflow/record"
)

// longestReply bounds each text that is kept of an agent's reply.
const longestReply = 100_000

// A reply is the last JSON object of an agent's last message.
type reply struct {
	Verdict   string `json:"verdict"`
	Body      string `json:"body"`
	Question  string `json:"question"`
	Changelog string `json:"changelog"`
	// Task is the one in which a tester has found a defect.
	Task record.TaskID `json:"task"`
}

// replyOf reads a message. A member of the wrong type counts as missing.
func replyOf(message string) (r reply) {
	if object, found := client.LastObject(message); found {
		_ = json.Unmarshal(object, &r)
		if !strings.HasSuffix(strings.TrimRight(message, "`. \t\r\n"), string(object)) { // it only quotes a question
			r.Question = ""
		}
	}
	r.Body = text.Cut(strings.TrimSpace(r.Body), longestReply)
	r.Question = text.Cut(strings.TrimSpace(r.Question), longestReply)
	return r
}

// verdict is pending unless the reply plainly gives one.
func (r reply) verdict() record.Verdict {
	switch record.Normalize(r.Verdict) {
	case "approve", "approved":
		return record.Approved
	case "reject", "rejected":
		return record.Rejected
	}
	return record.Pending
}

// reason is the body of a rejection, which must have one.
func (r reply) reason() string { return cmp.Or(r.Body, "No reason was given.") }

// changelogLine makes a line of a text, which may lack its section.
func changelogLine(line string) string {
	line = text.Cut(text.Line(line), 500)
	if section, rest := record.SplitChangelog(line); rest == "" || !slices.Contains(record.ChangelogSections, section) {
		return "changed: " + line
	}
	return line
}
