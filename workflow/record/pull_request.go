package record

import (
	"crypto/sha256"
	"fmt"
	"slices"
)

// PullState says how a pull request stands on its host.
type PullState string

// The states. A closed one was not merged.
const (
	PullOpen   PullState = "open"
	PullMerged PullState = "merged"
	PullClosed PullState = "closed"
)

// Choices lists the values.
func (PullState) Choices() []string { return []string{"open", "merged", "closed"} }

// A PullRequest offers a plan's landings on a host such as GitHub.
type PullRequest struct {
	// UID follows from the URL, so two clones that record it agree.
	UID    string    `json:"uid"`
	URL    string    `json:"url"`
	Number int       `json:"number"`
	State  PullState `json:"state"`
	// It goes from Branch of HeadRepo, which may be a fork, to Base of Repo. The repositories are such as team/app.
	Repo     string `json:"repo"`
	Base     string `json:"base"`
	HeadRepo string `json:"head_repo"`
	Branch   string `json:"branch"`
	// Head is the last commit that stint pushed, or once it has ended the last that it had.
	Head string `json:"head"`
	// Landings are the commits that stint made for it, oldest first, and Phases those that they are of.
	Landings []string  `json:"landings"`
	Phases   []PhaseID `json:"phases"`
	// Merge is the commit that brought it into the base.
	Merge string `json:"merge,omitempty"`
	// Taken has the key of each finding that has become an issue.
	Taken []string `json:"taken,omitempty"`
}

// A Finding is what a pull request has to say about a task, such as a reviewer's comment.
type Finding struct {
	// Key is unique within the pull request.
	Key string
	// TaskUID names the task if a sync has changed its id.
	Task     TaskID
	TaskUID  string
	Author   string
	Severity Severity
	Body     string
	Place    *Place
}

// SumOf returns a short digest of a text.
func SumOf(text string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(text))) }

// A CommentEdit is the new text of the finding that an issue came from. It is empty if that was withdrawn.
type CommentEdit struct{ Source, Body string }

// SourceOf returns the [Note.Source] of the finding that has a key.
func (pr *PullRequest) SourceOf(key string) string { return pr.URL + " " + key }

// LastPull returns the plan's latest pull request from a branch, or from any if that is "". It may be nil.
// An open one counts as the latest.
func (p *Plan) LastPull(branch string) (last *PullRequest) {
	for i, pr := range p.PullRequests {
		if (branch == "" || pr.Branch == branch) && (!last.Is(PullOpen) || pr.State == PullOpen) {
			last = &p.PullRequests[i]
		}
	}
	return last
}

// PullOf returns the latest pull request that has a landing of a phase, or nil.
func (p *Plan) PullOf(phase PhaseID) *PullRequest {
	for i, pr := range slices.Backward(p.PullRequests) {
		if slices.Contains(pr.Phases, phase) {
			return &p.PullRequests[i]
		}
	}
	return nil
}

// Is reports whether there is a pull request, and it has a state.
func (pr *PullRequest) Is(state PullState) bool { return pr != nil && pr.State == state }

// IsHash reports whether a text is an object id, and so safe to pass to git.
func IsHash(s string) bool {
	var f Faults
	f.hashes("", s)
	return f == nil && s != ""
}

func (f *Faults) pullRequests(all []PullRequest) {
	for _, pr := range all {
		OneOf(f, "pull_requests.state", pr.State)
		f.Required("pull_requests.url", pr.URL)
		commits := append([]string{pr.Head}, pr.Landings...)
		if pr.State == PullMerged {
			commits = append(commits, pr.Merge)
		}
		if slices.ContainsFunc(commits, func(commit string) bool { return !IsHash(commit) }) {
			f.Add("pull_requests", "a commit of %.200q is not an object id", pr.URL)
		}
	}
}
