package main

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"
)

// TestAKillAtEachDeletionLeavesNoStaleCache kills a command as it deletes its
// first file under .git/objects, then its second, and so on.
func TestAKillAtEachDeletionLeavesNoStaleCache(t *testing.T) {
	onEachCacheLayout(t, func(t *testing.T, layout cacheLayout) {
		original := leaked(layout.in(newProject(t)))
		layout.write(original)
		original.do("note add --task 1 --body "+leak, "note delete 2") // these stay loose
		for _, command := range []string{"history reset --yes", "uninstall --purge --force"} {
			kills := 0
			for {
				p := original.copied()
				options := []string{"-e", fmt.Sprint("inject=unlinkat:signal=KILL:when=", kills+1)}
				for _, path := range p.objectFiles("??/*", "info/*", "info/*/*", "pack/*", "pack/*/*") {
					options = append(options, "-P", path)
				}
				_, trace := p.traced(options, strings.Fields(command)...)
				if !strings.Contains(trace, "killed by SIGKILL") {
					break
				}
				kills++
				p.copied().cachesHold()
				if strings.HasPrefix(command, "history") {
					p.do(command)
					equal(t, fmt.Sprint("where the secret is after kill ", kills), p.find(leak), "")
				}
			}
			equal(t, command+" was killed", kills > 0, true)
		}
	})
}

func (p place) copied() place {
	p.t.Helper()
	copied := p.sub("../" + rand.Text())
	must(p.t, p.command("cp", "-R", ".git", copied.dir).Run())
	return copied
}
