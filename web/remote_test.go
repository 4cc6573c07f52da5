package web

import (
	"net/http"
	"path/filepath"
	"testing"
	"time"
)

// twoClones returns two clones that share a plan through a remote.
func twoClones(t *testing.T) (ours, theirs project) {
	ours = newProject(t)
	remote := filepath.Join(t.TempDir(), "remote.git")
	ours.git("init", "--quiet", "--bare", remote)
	ours.git("remote", "add", "origin", remote)
	ours.plan(twoTasks)
	ours.run("sync")
	theirs = ours.beside("clone", "--quiet", remote)
	theirs.run("sync")
	return ours.as("we"), theirs.as("they")
}

func TestAnotherClonesWritesArrive(t *testing.T) {
	t.Parallel()
	ours, theirs := twoClones(t)
	stream := ours.serve().stream("/api/stream")
	theirs.run("task claim", "id=1")
	_, event := stream.next()
	equal(t, "the event", event.Get("[kind,actor]").Raw, `["claimed","they"]`)
}

func TestConflictsAndUnpublishedWritesNeedAPerson(t *testing.T) {
	b := newTab(t)
	ours, theirs := twoClones(t)
	ours.run("config set", "key=sync", "value=manual")
	theirs.run("task claim", "id=1")
	ours.run("task claim", "id=1")
	s := ours.serve()
	b = b.on(s, "")
	b.shows(".concerns h3, .concern .command", "Unpublished writes1", "stint sync")

	ours.run("sync")
	b.shows(".concerns h3, .concern .title", "Conflicts1", "First")
	s.has("/api/timeline", "#(to==~null)#.agent", `["they"]`)
}

func TestAResetHistoryIsReadAfresh(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.at(2 * time.Hour).plan(twoTasks)
	p.as("dev").at(time.Hour).handOff("1")
	p.at(time.Minute).run("task approve", "id=1")
	p.as("dev").run("task claim", "id=2")
	s := p.serve()
	s.has("/api/burnup", "#.[scope,done]", "[[2,0],[2,1]]")
	old := p.git("rev-parse", "refs/stint/state")
	stream := s.stream("/api/stream")

	p.run("history reset", "yes=true")
	s.has("/api/burnup", "#.[scope,done]", "[[2,1]]")
	s.has("/api/timeline", "#.[task_id,agent]", `[[2,"dev"]]`)
	status, _ := s.request(http.MethodGet, "/api/status?at="+old)
	equal(t, "the status for a dropped commit", status, http.StatusNotFound)
	p.as("dev").run("task release", "id=2")
	for {
		if _, event := stream.next(); event.Get("kind").Str == "released" {
			return
		}
	}
}
