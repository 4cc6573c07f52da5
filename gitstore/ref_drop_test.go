package gitstore_test

import "testing"

func TestDroppedRefsLeaveTheCommitGraphSound(t *testing.T) {
	conform(t, func(f fixture) {
		tip := f.write(map[string]string{"file": "content"}).String()
		commits := map[string]string{}
		for _, ref := range []string{"refs/stint-local/work/a", "refs/stint-local/work/b"} {
			commits[ref] = f.git("-c", "user.name=a", "-c", "user.email=a@example.com", "commit-tree", "-m", ref, tip+"^{tree}")
			f.git("update-ref", ref, commits[ref])
		}
		f.git("gc", "--quiet")
		f.must(f.Repo().DropRefs(commits))
		if reachable := f.git("rev-list", "--all"); reachable != tip {
			f.Errorf("the refs reach %q, want only %s", reachable, tip)
		}
		f.git("repack", "-adq")
		f.git("prune")
		f.git("commit-graph", "verify")

		f.git("-c", "gc.reflogExpireUnreachable=now", "gc", "--quiet", "--prune=now")
		if all := f.git("cat-file", "--batch-all-objects", "--batch-check=%(objecttype)"); len(all) != len("commit\ntree\nblob") {
			f.Errorf("once the reflog has expired, git keeps %q", all)
		}
	})
}
