package trunk

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/land/history"
	"github.com/stint/stint/workflow/record"
)

// TaskTrailer starts the line by which a commit names a task.
const TaskTrailer = "Stint-Task: "

// A Reader reads commit messages. It takes a trailer anywhere in the body, indented or after a bullet, since
// that is how a squash merge leaves it.
type Reader struct {
	trailer, closing, negated, quotation, number, reverted, coAuthor, landing *regexp.Regexp
}

// NewReader returns a reader.
func NewReader() *Reader {
	const (
		lineStart = `(?im)^[ \t*+-]*`
		id        = `(?:stint)?#?\d+`
		ref       = `stint#\d+\b`
		negation  = `(?i)(?:\b(?:not|cannot|never|neither|nor|without|` +
			`no longer|fail(?:s|ed)? to|partly|partially)|n['’]t)`
		// A line that starts with a capital starts another sentence.
		nextWord = `[*_]*(?:[ \t]+\pL|[ \t\r]*\n[ \t]*(?-i:\p{Ll}))\pL*`
	)
	return &Reader{
		trailer: regexp.MustCompile(lineStart + `stint-task:[ \t]*(` + id + `(?:[ \t,]+` + id + `)*)[ \t\r]*$`),
		closing: regexp.MustCompile(`(?i)\b(?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)):?\s+(` +
			ref + `(?:[\s,]+(?:and\s+)?` + ref + `)*)`),
		negated:   regexp.MustCompile(negation + `(?:` + nextWord + `){1,4}:?\s+` + ref),
		quotation: regexp.MustCompile(lineStart + `(?:>.*|(?:revert|reapply) ".*")`),
		landing:   regexp.MustCompile(`(?:` + TaskTrailer + `\d+[\s*+-]*)+` + history.LandingTrailer),
		number:    regexp.MustCompile(`\d+`),
		reverted:  regexp.MustCompile(`(?is)^(?:revert|reapply)\b.*?this reverts commit ([0-9a-f]+)`),
		coAuthor:  regexp.MustCompile(lineStart + `co-authored-by:[ \t]*(.*?)[ \t]*<(.*)>`),
	}
}

// Tasks lists the tasks that a message names, outside what it quotes or negates.
func (r *Reader) Tasks(message string) []record.TaskID {
	message = r.quotation.ReplaceAllString(message, "")
	message = r.negated.ReplaceAllString(message, ".")
	var ids []record.TaskID
	matches := slices.Concat(r.trailer.FindAllStringSubmatch(message, -1), r.closing.FindAllStringSubmatch(message, -1))
	for _, match := range matches {
		for _, digits := range r.number.FindAllString(match[1], -1) {
			if id, err := strconv.ParseInt(digits, 10, 64); err == nil && id > 0 {
				ids = append(ids, record.TaskID(id))
			}
		}
	}
	return lists.SortedSet(ids)
}

// Landed lists the tasks that a message names as those of a landing, whose trailers end with its token.
func (r *Reader) Landed(message string) []record.TaskID {
	var trailers []string
	for _, block := range r.landing.FindAllString(message, -1) {
		trailers = append(trailers, strings.TrimSuffix(block, history.LandingTrailer))
	}
	return r.Tasks(strings.Join(trailers, "\n"))
}

// Reverted returns the commit that the message of a revert says it undoes, or "".
func (r *Reader) Reverted(message string) string {
	if match := r.reverted.FindStringSubmatch(message); match != nil {
		return match[1]
	}
	return ""
}

// CoAuthors lists the people in a message's Co-authored-by lines.
func (r *Reader) CoAuthors(message string) []record.Contact {
	return lists.Map(r.coAuthor.FindAllStringSubmatch(message, -1), func(match []string) record.Contact {
		return record.Contact{Name: strings.TrimSpace(match[1]), Email: match[2]}
	})
}

// Quote keeps a text, such as a task's title, from acting when it stands in a commit message. It then names no task,
// closes no issue on the host, and skips no CI: "Fixes #12" becomes "Fixes (#12)". It adds nothing invisible, since
// people search the history.
func Quote(text string) string {
	const (
		verb  = `\b(?:clos|fix|resolv|implement|reopen)(?:e|s|es|ed|ing)?[:\s]+(?:issues?\s+)?`
		issue = `[\w./-]*[#!]\d+|GH-\d+|https?://\S+/(?:issues|pulls?|merge_requests|work_items)/\d+`
		skip  = `(?:skip|no)[ _-](?:ci|actions)|(?:ci|actions)[ _-]skip`
	)
	text = regexp.MustCompile(`(?i)(stint)(#\d)`).ReplaceAllString(text, "$1 $2")
	text = regexp.MustCompile(`(?i)(`+verb+`)(`+issue+`)`).ReplaceAllString(text, "$1($2)")
	return regexp.MustCompile(`(?i)\[(`+skip+`)\]`).ReplaceAllString(text, "($1)")
}
