package pull

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/land/forge"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// longestComment bounds what an issue keeps of a comment.
const longestComment = 20_000

// Follow asks the hosts about the open pull requests of a plan, or of all plans if that is zero. It records
// their comments, merges and closings, and reports whether there were any. A failure is only a notice.
func (c Client) Follow(plan record.PlanID) (news bool) {
	if c.Access.Offline {
		return false
	}
	all, err := c.allOpen(plan)
	if err != nil {
		c.notify("the pull requests cannot be followed: %v", err)
	}
	for _, pr := range all {
		changed, err := c.follow(pr)
		if err != nil {
			c.notify("%s cannot be followed: %v", pr.URL, err)
		}
		news = news || changed
	}
	return news
}

func (c Client) follow(pr open) (news bool, _ error) {
	host, hosted, err := c.look(pr)
	switch {
	case err != nil:
		return false, err
	case hosted.State != record.PullOpen:
		return true, c.end(host, pr, hosted)
	}
	findings, edited, err := c.readComments(host, pr, record.Major)
	if err != nil || len(findings) == 0 {
		return edited, err
	}
	var opened []*record.Note
	err = c.Records.Update(func(tx *workflow.Tx) (err error) {
		opened, err = tx.TakeFindings(pr.plan.ID, pr.URL, findings)
		return err
	})
	if err != nil {
		return false, err
	}
	c.tellOfComments(pr, opened)
	return true, nil
}

func (c Client) tellOfComments(pr open, issues []*record.Note) {
	for _, n := range issues {
		c.notify("a comment by %s on %s is now issue %d, on task %d", n.Author, pr.URL, n.ID, n.TaskID)
	}
}

// refresh records the end of a branch's open pull request, if it has ended. It returns the plan as it is then,
// and the host's view of that pull request, or nil if there was none to ask about.
func (c Client) refresh(offer Offer) (*record.Plan, *forge.Pull, error) {
	plan, err := c.plan(offer.Plan)
	if err != nil {
		return nil, nil, err
	}
	last := plan.LastPull(offer.Branch)
	if !last.Is(record.PullOpen) || c.Access.Offline {
		return plan, nil, nil
	}
	pr := open{plan, *last}
	host, hosted, err := c.look(pr)
	if err != nil || hosted.State == record.PullOpen {
		return plan, hosted, err
	}
	if err := c.end(host, pr, hosted); err != nil {
		return nil, nil, err
	}
	plan, err = c.plan(offer.Plan)
	return plan, hosted, err
}

// look asks the host about a pull request.
func (c Client) look(pr open) (host forge.Forge, hosted *forge.Pull, err error) {
	s := c.Begin()
	defer s.End(&err)
	at, err := remoteOf(s, fetching, &pr.PullRequest, pr.Repo)
	if err != nil {
		return nil, nil, err
	}
	host, err = c.forgeAt(at)
	if err != nil {
		return nil, nil, err
	}
	hosted, err = host.Get(c.Access.Context, pr.Number)
	if err != nil {
		return nil, nil, record.Unavailable.Wrap(err)
	}
	if hosted.URL != pr.URL && !strings.EqualFold(pageHost(hosted.URL), pageHost(pr.URL)) {
		return nil, nil, record.Invalid.Errorf("the remote %s leads to %s, and not to %s", at.name, hosted.URL, pr.URL)
	}
	return host, hosted, nil
}

// pageHost returns the host of a page. The rest of its URL changes when a repository is renamed.
func pageHost(url string) string {
	at, _ := forge.ParseAddress(url)
	return at.Host
}

// fetchOf fetches commits from the repository of a pull request.
func (c Client) fetchOf(pr *record.PullRequest, commits ...string) (err error) {
	s := c.Begin()
	defer s.End(&err)
	at, err := remoteOf(s, fetching, pr, pr.Repo)
	if err != nil {
		return err
	}
	return c.fetch(s, at, commits...)
}

// readComments brings the issues of earlier comments up to date, reports whether any changed, and returns a
// finding for each new comment.
func (c Client) readComments(
	host forge.Forge, pr open, severity record.Severity,
) (findings []record.Finding, edited bool, _ error) {
	comments, err := host.Comments(c.Access.Context, pr.Number)
	if err != nil {
		return nil, false, err
	}
	edited, err = c.followEdits(pr, comments)
	if err != nil {
		return nil, false, err
	}
	findings, err = c.newComments(host, pr, comments, severity)
	return findings, edited, err
}

// newComments returns a finding for each comment that has no issue yet. A comment reaches an agent's prompt, so
// by default it counts only if its author could have changed the code anyway.
func (c Client) newComments(
	host forge.Forge, pr open, comments []forge.Comment, severity record.Severity,
) (findings []record.Finding, err error) {
	settings, err := c.Tracker.CloneSettings()
	if err != nil {
		return nil, err
	}
	comments = slices.DeleteFunc(comments, func(m forge.Comment) bool { return slices.Contains(pr.Taken, m.Key) })
	if len(comments) == 0 {
		return nil, nil
	}
	tasks, err := c.tasks(pr.plan.ID)
	if err != nil {
		return nil, err
	}
	s := c.Begin()
	defer s.End(&err)
	pr.Landings = withCopies(s, tasks, pr.Landings)
	counts := map[forge.Author]bool{}
	var strangers []string
	for _, m := range comments {
		if _, asked := counts[m.Author]; !asked && !settings.AllComments {
			counts[m.Author], err = host.CanWrite(c.Access.Context, m.Author)
			if err != nil {
				return nil, err
			}
			if !counts[m.Author] {
				strangers = append(strangers, text.Line(m.Author.Login))
			}
		}
		if t := taskFor(tasks, &pr.PullRequest, m.File); t != nil && (counts[m.Author] || settings.AllComments) {
			findings = append(findings, findingOf(m, pr.URL, t, severity))
		}
	}
	if len(strangers) > 0 {
		c.notify("%s has comments that are left out, by people who cannot write there: %s",
			pr.URL, record.List(strangers))
	}
	return findings, nil
}

func findingOf(m forge.Comment, url string, t *record.Task, severity record.Severity) record.Finding {
	var place *record.Place
	if file := text.Line(m.File); file != "" {
		place = &record.Place{File: file, Line: m.Line, Side: record.NewSide}
	}
	return record.Finding{
		Key: m.Key, Task: t.ID, TaskUID: t.UID, Severity: severity, Place: place,
		// The sign keeps a login apart from the names of agents.
		Author: "@" + text.Cut(text.Line(m.Author.Login), 100),
		Body:   issueText(m, url),
	}
}

func issueText(m forge.Comment, url string) string {
	body := text.Safe(text.Cut(strings.ReplaceAll(strings.TrimSpace(m.Body), "\r\n", "\n"), longestComment))
	return body + "\n\nFrom " + text.Line(cmp.Or(m.URL, url+"#"+m.Key))
}

// taskFor returns the task that last changed a file in a pull request. An issue needs a task, so one about no
// such file goes to the task that landed last, which has the most of the others' work under it.
func taskFor(tasks []*record.Task, pr *record.PullRequest, file string) (found *record.Task) {
	tasks = slices.DeleteFunc(slices.Clone(tasks), func(t *record.Task) bool { return t.Status == record.Abandoned })
	var last *record.Task
	for _, t := range tasks {
		if slices.Contains(pr.Phases, t.PhaseID) {
			last = t
		}
	}
	for _, commit := range pr.Landings {
		for _, t := range tasks {
			for _, work := range changesIn(t, []string{commit}) {
				if work.HasFiles() {
					last = t
				}
				if slices.Contains(work.ChangedPaths(), file) {
					found = t
				}
			}
		}
	}
	return cmp.Or(found, last)
}
