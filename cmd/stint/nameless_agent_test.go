package main

import "testing"

func TestTheClaimOfAnAgentThatActsAsItsUserGoesStale(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.git("config", "user.name", "Ada")
	p.do("task create mine", "task create shell", "task create tool", "task create asked", "task claim 1")
	agent := p.with("CLAUDECODE=1")
	agent.do("task claim 2", "task claim 4 --agent Ada")
	connectMCP(t, p).ok("work", `{"command":"task claim","args":{"id":3}}`)
	p.shows("task list", "#.claimed_by", `["Ada","Ada","Ada","Ada"]`)
	p.shows("task reclaim --ttl 1ns", "#.id", "[2,3]")

	p.do("task claim 2")
	p.shows("task reclaim --ttl 1ns", "#", "0")
}
