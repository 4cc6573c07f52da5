package gitstore

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
)

const (
	eventTrailer = "Stint-Event: "
	opTrailer    = "Stint-Op: "
	depthTrailer = "Stint-Depth: "
	// callerTrailer is followed by a clone's token and a name.
	callerTrailer = "Stint-Caller: "

	committerName = "stint"

	maxSubject = 120 // runes
)

// A Message says who made a change, when and why.
type Message struct {
	Author  string
	At      time.Time
	Subject string
	// Events are machine-readable records of the change. Each is one line.
	Events []string
	// Caller is zero for a change that nobody asked for, such as a merge.
	Caller Caller
}

// A Caller is who asked for a change, and in which clone. The author is another if they acted in an agent's name.
type Caller struct{ Clone, Name string }

// NewCaller returns a caller as a commit keeps it.
func NewCaller(clone, name string) Caller { return Caller{Clone: clone, Name: oneLine(name)} }

// A Commit is one step of the history.
type Commit struct {
	Message
	ID      ID
	Parents []ID
	// Op is random, so two clones that make the same change make different commits.
	Op string

	tree   ID
	emails emails
	signed bool
	// madeByStore is false for a commit that another program made.
	madeByStore bool
	// committed is never earlier than a parent's, whatever the clocks say,
	// because git's history walks assume so.
	committed int64
	// depth is above that of every parent, which orders a walk exactly. It is
	// zero in a commit that another program made, whatever message it copied.
	depth int64
}

// headers returns the part of an unsigned commit that comes before its message.
func (c *Commit) headers() string {
	var b strings.Builder
	fmt.Fprintf(&b, "tree %s\n", c.tree)
	for _, parent := range c.Parents {
		fmt.Fprintf(&b, "parent %s\n", parent)
	}
	fmt.Fprintf(&b, "author %s <%s> %d +0000\n", c.authorName(), c.emails.author, max(c.At.Unix(), 0))
	fmt.Fprintf(&b, "committer %s <%s> %d +0000\n", committerName, c.emails.committer, c.committed)
	return b.String()
}

func (c *Commit) authorName() string {
	return cmp.Or(oneLine(strings.NewReplacer("<", "(", ">", ")").Replace(c.Author)), "unknown")
}

func (c *Commit) message() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n\n", cmp.Or(oneLine(c.Subject), "update"))
	for _, event := range c.Events {
		b.WriteString(eventTrailer + event + "\n")
	}
	if c.Caller.Clone != "" {
		fmt.Fprintf(&b, "%s%s %s\n", callerTrailer, c.Caller.Clone, oneLine(c.Caller.Name))
	}
	fmt.Fprintf(&b, "%s%s\n%s%d\n", opTrailer, c.Op, depthTrailer, c.depth)
	return b.String()
}

// oneLine makes a user's text safe in a header or a subject: it can neither
// forge another line nor drive the terminal that shows the log.
func oneLine(text string) string {
	runes := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r)
	}), " "))
	if len(runes) > maxSubject {
		return string(runes[:maxSubject-1]) + "…"
	}
	return string(runes)
}

func parseCommit(id ID, data []byte) (*Commit, error) {
	c := &Commit{ID: id}
	headers, message, _ := strings.Cut(string(data), "\n\n")
	for line := range strings.SplitSeq(headers, "\n") {
		if err := c.readHeader(line); err != nil {
			return nil, fmt.Errorf("commit %s: %w", id, err)
		}
	}
	if c.tree == "" {
		return nil, fmt.Errorf("commit %s has no tree", id)
	}
	var body string
	subject, body, _ := strings.Cut(message, "\n")
	c.Subject = subject
	for line := range strings.SplitSeq(body, "\n") {
		if event, ok := strings.CutPrefix(line, eventTrailer); ok {
			c.Events = append(c.Events, event)
		} else if op, ok := strings.CutPrefix(line, opTrailer); ok {
			c.Op = op
		} else if caller, ok := strings.CutPrefix(line, callerTrailer); ok {
			c.Caller.Clone, c.Caller.Name, _ = strings.Cut(caller, " ")
		} else if depth, ok := strings.CutPrefix(line, depthTrailer); ok && c.madeByStore {
			// A broken depth stays zero, and is worked out from the parents.
			if n, err := strconv.ParseUint(depth, 10, 62); err == nil {
				c.depth = int64(n)
			}
		}
	}
	return c, nil
}

func (c *Commit) readHeader(line string) (err error) {
	key, value, _ := strings.Cut(line, " ")
	switch key {
	case "tree":
		c.tree, err = ParseID(value)
	case "parent":
		var parent ID
		parent, err = ParseID(value)
		c.Parents = append(c.Parents, parent)
	case "author":
		author := parseIdent(value)
		c.Author = author.name
		c.emails.author = author.email
		c.At = time.Unix(author.seconds, 0).UTC()
	case "committer":
		committer := parseIdent(value)
		c.madeByStore = committer.name == committerName
		c.emails.committer = committer.email
		c.committed = committer.seconds
	case "gpgsig", "gpgsig-sha256":
		c.signed = true
	}
	return err
}

// An ident is a commit's author or committer.
type ident struct {
	name, email string
	seconds     int64
}

// parseIdent reads "name <email> seconds zone". Like git, it reads a broken time as zero.
func parseIdent(text string) ident {
	name, rest, _ := strings.Cut(text, " <")
	email, when, _ := strings.Cut(rest, "> ")
	digits, _, _ := strings.Cut(when, " ")
	seconds, _ := strconv.ParseInt(digits, 10, 64)
	return ident{name: name, email: email, seconds: seconds}
}
