package importer

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer"
)

// GitHubCommand prints what [GitHub] reads.
const GitHubCommand = "gh issue list --state all --limit 10000 " +
	"--json number,title,body,state,stateReason,labels,assignees,milestone,comments,url,author,createdAt,updatedAt,closedAt"

// GitHub reads the output of gh issue list --json, or the issues of the REST API.
func GitHub(data []byte) (*transfer.Backlog, error) {
	records, err := objects(data)
	if err != nil {
		return nil, err
	}
	for _, r := range records {
		renameFromREST(r)
	}
	slices.SortStableFunc(records, func(a, b object) int { return cmp.Compare(a["number"].Int(), b["number"].Int()) })
	items := make([]*item, len(records))
	byKey := map[string]*item{}
	for i, r := range records {
		items[i] = issue(r, i+1)
		byKey[items[i].Key] = items[i]
	}
	for i, r := range records { // the file may have only one end of an edge
		for _, key := range related(r, r["subIssues"]) {
			if child := byKey[key]; child != nil {
				child.Parent = items[i].Key
			}
		}
		for _, key := range related(r, r["blocking"]) {
			if blocked := byKey[key]; blocked != nil && !slices.Contains(blocked.Deps, items[i].Key) {
				blocked.Deps = append(blocked.Deps, items[i].Key)
			}
		}
	}
	b, err := backlog("GitHub", GitHubCommand, items)
	if err == nil && !records[0]["state"].Exists() && !records[0]["closed"].Exists() {
		b.Warnings = append(b.Warnings, "the file has no state field, so every issue was taken as open")
	}
	return b, err
}

// renameFromREST gives the members of an issue of the REST API the names that gh has for them.
func renameFromREST(r object) {
	for rest, name := range map[string]string{
		"state_reason": "stateReason", "html_url": "url", "type": "issueType", "user": "author",
		"created_at": "createdAt", "updated_at": "updatedAt", "closed_at": "closedAt",
	} {
		if value, ok := r[rest]; ok {
			r[name] = value
		}
	}
}

func issue(r object, n int) *item {
	it := newItem(r.word("number"), r["title"].String(), n)
	if strings.Contains(r.word("url"), "/pull/") || r["pull_request"].Exists() {
		it.Skip = "it is a pull request"
	}
	it.CreatedAt = it.time(r.word("createdAt"))
	it.UpdatedAt = it.time(cmp.Or(r.word("updatedAt"), r.word("closedAt")))
	it.ClosedAt = it.time(r.word("closedAt"))
	it.setCreator(r["author"].Get("login").String())
	it.setDue(cmp.Or(r["milestone"].Get("dueOn").String(), r["milestone"].Get("due_on").String()))
	it.Description = r["body"].String()
	it.Group = r["milestone"].Get("title").String()
	it.Labels = names(r["labels"], "name")
	for _, label := range it.Labels {
		if p, ok := labelPriority(label); ok {
			it.Priority = p
		}
	}
	it.setKind(r["issueType"].Get("name").String())
	it.link(r.word("url"))
	it.setStatus(issueState(r))
	it.assign(names(r["assignees"], "login"))
	it.readIssueComments(r["comments"])
	it.Deps = related(r, r["blockedBy"])
	it.Parent = cmp.Or(strings.Join(related(r, r["parent"]), ""), parentInREST(r))
	if it.Status == record.Abandoned {
		it.DuplicateOf = cmp.Or(strings.Join(related(r, r["duplicateOf"]), ""), it.markedOriginal())
	}
	return it
}

// parentInREST returns the key of an issue's parent, which the REST API names by its URL.
func parentInREST(r object) string {
	url, repository := r.word("parent_issue_url"), r.word("repository_url")
	if url != "" && (repository == "" || strings.HasPrefix(url, repository+"/issues/")) {
		return path.Base(url)
	}
	return url
}

// markedOriginal returns the number in the last comment that marks the issue as GitHub has it: "Duplicate of #7".
func (it *item) markedOriginal() string {
	for _, c := range slices.Backward(it.Comments) {
		if number, ok := strings.CutPrefix(originalIn(c.Body), "#"); ok {
			return number
		}
	}
	return ""
}

func (it *item) readIssueComments(comments jsonValue) {
	if comments.IsNumber() { // as in the REST API
		if comments.Int() > 0 {
			it.Warn("the file has only the number of its comments, %d; gh issue list gives their text", comments.Int())
		}
		return
	}
	for _, c := range nodes(comments) {
		it.Comments = append(it.Comments, transfer.Comment{
			Author: c.Get("author").Get("login").String(), Body: c.Get("body").String(),
			At: it.time(c.Get("createdAt").String()),
		})
	}
}

func issueState(r object) string {
	status, reason := r.word("state"), squeeze(r.word("stateReason"))
	switch {
	case squeeze(status) != "closed" && !r["closed"].Bool():
		return status
	case reason == "notplanned" || reason == "duplicate":
		return reason
	}
	return "closed"
}

// labelPriority reads labels such as P1, "priority: high" and high-priority.
func labelPriority(label string) (record.Priority, bool) {
	word := squeeze(label)
	rest := strings.Trim(strings.Replace(word, "priority", "", 1), ":/")
	if rest == "" || rest == word && word[0] != 'p' {
		return 0, false
	}
	return priority(rest)
}

// nodes lists an array, a GraphQL connection, or one object.
func nodes(value jsonValue) []jsonValue {
	if inner := value.Get("nodes"); inner.Exists() {
		return inner.Array()
	}
	return value.Array()
}

// related lists the keys of issues. One in another repository goes by its URL,
// since its number may be that of another issue here.
func related(r object, issues jsonValue) (keys []string) {
	for _, other := range nodes(issues) {
		key, url := cmp.Or(other.Get("number").String(), other.String()), other.Get("url").String()
		if url != "" && r.word("url") != "" && path.Dir(url) != path.Dir(r.word("url")) {
			key = url
		}
		keys = append(keys, key)
	}
	return keys
}
