package web

// An endpoint is a command behind a path. The path's wildcards and the query
// are the command's parameters.
type endpoint struct{ path, command string }

// endpoints is a list, and not every read command, because some of those read
// files of the caller's choice.
func endpoints() []endpoint {
	return []endpoint{
		{"/api/status", "status"},
		{"/api/attention", "dashboard attention"},
		{"/api/plans", "plan list"},
		{"/api/plans/{plan}", "plan show"},
		{"/api/plans/{plan}/standing", "dashboard plan standing"},
		{"/api/phases", "phase list"},
		{"/api/phases/{id}", "phase show"},
		{"/api/phases/{id}/gates", "dashboard phase gates"},
		{"/api/phases/{id}/standing", "dashboard phase standing"},

		{"/api/tasks", "task list"},
		{"/api/tasks/{id}", "task show"},
		{"/api/tasks/{id}/why", "task why"},
		{"/api/tasks/{id}/approver", "dashboard task approver"},
		{"/api/tasks/{id}/gates", "dashboard task gates"},
		{"/api/ready", "ready"},
		{"/api/queries", "query list"},
		{"/api/list", "dashboard list"},
		{"/api/board", "dashboard board"},

		{"/api/tasks/{id}/diff", "dashboard diff"},
		{"/api/tasks/{id}/diff/file", "dashboard diff file"},
		{"/api/tasks/{id}/comments", "dashboard comments"},
		{"/api/plans/{plan}/changelog", "changelog"},

		{"/api/notes", "note list"},
		{"/api/notes/{id}", "note show"},
		{"/api/notes/{id}/output", "dashboard output"},
		{"/api/issues", "issue list"},
		{"/api/artifacts", "artifact list"},
		{"/api/artifacts/{id}", "artifact show"},
		{"/api/search", "search"},
		{"/api/match", "dashboard match"},

		{"/api/runs", "dashboard runs"},

		{"/api/events", "events"},
		{"/api/tasks/{id}/events", "task events"},
		{"/api/activity", "dashboard activity"},
		{"/api/moment", "dashboard moment"},
		{"/api/report", "report"},
		{"/api/graph", "dashboard graph"},
		{"/api/timeline", "dashboard timeline"},
		{"/api/burnup", "dashboard burnup"},
	}
}

// PathOf returns the path from which a command is read, or "". A name in braces stands for that parameter.
func PathOf(command string) string {
	for _, e := range endpoints() {
		if e.command == command {
			return e.path
		}
	}
	return ""
}

// privateEndpoints need the token, since they show what is not masked.
func privateEndpoints() []endpoint {
	return []endpoint{
		{"/api/attempts/{attempt}/transcript", "dashboard transcript"},
	}
}
