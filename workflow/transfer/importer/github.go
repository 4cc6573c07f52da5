package importer

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer"
)

// GitHubCommand prints all that [GitHub] reads.
const GitHubCommand = "gh issue list --state all --limit 10000 " +
	"--json number,title,body,state,stateReason,labels,assignees,milestone,comments,url,author," +
	"createdAt,updatedAt,closedAt,issueType,parent,subIssues,blockedBy,blocking,closedByPullRequestsReferences"

// Without saying so, gh issue list stops at so many comments on an issue, and with no --limit at so many issues.
const (
	ghMostComments = 100
	ghDefaultLimit = 30
)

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
	keepGroups("Milestone", items)
	b, err := backlogOfWork("GitHub", GitHubCommand, items)
	if err != nil {
		return nil, err
	}
	if repository, _, found := strings.Cut(records[len(records)-1].word("url"), "/issues/"); found {
		b.Address = repository + "/"
	}
	b.Lacks = lacking(githubMembers(), func(name string) bool {
		return slices.ContainsFunc(records, func(r object) bool { return r[name].Exists() })
	})
	if slices.Contains(b.Lacks, "status") {
		b.Warnings = append(b.Warnings, "the file has no state field, so every new issue was taken as open")
	}
	if len(records) == ghDefaultLimit {
		b.Warnings = append(b.Warnings, "the file has exactly 30 issues, which is where gh stops without --limit")
	}
	return b, nil
}

// githubMembers says which members of an issue give each field.
func githubMembers() fieldSources {
	return fieldSources{
		"title":                  {"title"},
		"description":            {"body"},
		"status":                 {"state", "closed"},
		"type":                   {"issueType"},
		"priority":               {"labels"},
		"assignee":               {"assignees"},
		"due":                    {"milestone"},
		"parent":                 {"parent", "subIssues", "parent_issue_url"},
		transfer.ResolutionField: {"stateReason"},
		transfer.DuplicateField:  {"duplicateOf", "comments"},
		transfer.LabelsField:     {"labels"},
		transfer.DepsField:       {"blockedBy", "blocking"},
		transfer.LinksField:      {"url"},
		transfer.NotesField:      {"comments"},
	}
}

// renameFromREST gives the members of an issue of the REST API the names that gh has for them.
func renameFromREST(r object) {
	for rest, name := range map[string]string{
		"state_reason": "stateReason", "html_url": "url", "type": "issueType", "user": "author",
		"created_at": "createdAt", "updated_at": "updatedAt", "closed_at": "closedAt",
	} {
		if value, ok := r[rest]; ok {
			r[name] = value
			delete(r, rest)
		}
	}
}

func issue(r object, n int) *item {
	it := newItem(r.word("number"), r["title"].String(), n)
	if path.Base(path.Dir(r.word("url"))) == "pull" || r["pull_request"].IsObject() {
		it.Skip = "it is a pull request"
	}
	it.CreatedAt = it.time(r.word("createdAt"))
	it.UpdatedAt = it.time(cmp.Or(r.word("updatedAt"), r.word("closedAt")))
	it.ClosedAt = it.time(r.word("closedAt"))
	it.setCreator(r["author"].Get("login").String())
	it.setDue(cmp.Or(r["milestone"].Get("dueOn").String(), r["milestone"].Get("due_on").String()))
	it.Description = r["body"].String()
	it.Group = r["milestone"].Get("title").String()
	it.GroupDescription = r["milestone"].Get("description").String()
	it.Labels = names(r["labels"], "name")
	it.setLabelPriority()
	it.setKind(r["issueType"].Get("name").String())
	it.link(r.word("url"))
	for _, change := range nodes(r["closedByPullRequestsReferences"]) {
		it.link(change.Get("url").String())
	}
	it.setStatus(issueState(r))
	it.assign(names(r["assignees"], "login"))
	it.readIssueComments(r["comments"])
	it.Deps = related(r, r["blockedBy"])
	it.Parent = cmp.Or(strings.Join(related(r, r["parent"]), ""), parentInREST(r))
	if it.Status == record.Abandoned {
		it.DuplicateOf = cmp.Or(strings.Join(related(r, r["duplicateOf"]), ""), it.markedOriginal())
	}
	for _, name := range []string{"comments", "blockedBy", "blocking", "subIssues"} {
		if total, given := r[name].Get("totalCount").Int(), len(nodes(r[name])); total > int64(given) {
			it.Warn("the file has only %d of the %d in its field %s", given, total, name)
		}
	}
	it.keepFields(otherIssueFields(r))
	return it
}

// otherIssueFields lists what stint has no place for. GitHub gives every issue each flag and count, so
// those that are false or zero say nothing.
func otherIssueFields(r object) []field {
	rest := r.fieldsExcept(func(name string) bool {
		return readFromGitHub(name) || strings.HasSuffix(name, "_url") || r.word(name) == "false" || r.word(name) == "0"
	})
	rest = append(rest, field{name: "closed by", text: r["closed_by"].Get("login").String()})
	for _, group := range r["reactionGroups"].Array() {
		if users := group.Get("users").Get("totalCount"); users.Int() > 0 {
			rest = append(rest, field{name: "reaction " + group.Get("content").String(), text: users.String()})
		}
	}
	if total := r["reactions"].Get("total_count"); total.Int() > 0 {
		rest = append(rest, field{name: "reactions", text: total.String()})
	}
	return rest
}

func readFromGitHub(name string) bool {
	switch name {
	case "number", "title", "body", "state", "stateReason", "closed", "labels", "assignees", "milestone", "comments",
		"url", "author", "createdAt", "updatedAt", "closedAt", "issueType", "parent", "subIssues", "blockedBy",
		"blocking", "duplicateOf", "closedByPullRequestsReferences", "closed_by", "reactionGroups", "reactions":
		return true
	case "id", "node_id", "assignee", "author_association", "subIssuesSummary", "sub_issues_summary",
		"issue_dependencies_summary": // GitHub's own ids, and what it derives from the rest
		return true
	}
	return false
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
	all, unwanted := nodes(comments), 0
	for _, value := range all {
		c := value.Map()
		body, reason := c["body"].String(), record.Normalize(c.word("minimizedReason"))
		if reason == "spam" || reason == "abuse" {
			unwanted++
			continue
		}
		if c["isMinimized"].Bool() {
			body = paragraphs(body, "(Hidden on GitHub: "+cmp.Or(reason, "no reason given")+")")
		}
		it.Comments = append(it.Comments, transfer.Comment{
			Author: c["author"].Get("login").String(), Body: body, At: it.time(c.word("createdAt")),
		})
	}
	if unwanted > 0 {
		it.Warn("left out %s hidden as spam or abuse", text.Count(unwanted, "comment"))
	}
	if comments.IsArray() && len(all) == ghMostComments {
		it.Warn("it has %d comments, which is where gh issue list stops; gh issue view --json gives them all", len(all))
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
