package land

import (
	"cmp"
	"slices"
	"strings"
)

// trunks lists the refs that a linked worktree takes other people's commits from:
// the main worktree's branch, the one that it was set up from and the remotes'
// default ones, each with its upstream and its namesakes on the remotes.
func (s *session) trunks(from string) []string {
	main, _ := s.ask(s.repo.Git().WithEnv("GIT_DIR="+s.repo.CommonDir), "symbolic-ref", "--quiet", "HEAD")
	defaults := strings.Fields(s.git("for-each-ref", "--format=%(symref:lstrip=3)", "refs/remotes/*/HEAD"))
	if len(defaults) > 0 { // the worktree may be on one itself
		own := s.branch()
		defaults = slices.DeleteFunc(defaults, func(name string) bool { return "refs/heads/"+name == own })
	}
	var patterns []string
	for _, branch := range present(append(defaults, main, from)...) {
		name := strings.TrimPrefix(branch, "refs/heads/")
		patterns = append(patterns, "refs/heads/"+name, "refs/remotes/*/"+name)
	}
	if patterns == nil {
		return nil
	}
	const format = "--format=%(refname) %(if:notequals=[gone])%(upstream:track)%(then)%(upstream)%(end)"
	refs := strings.Fields(s.git(append([]string{"for-each-ref", format}, patterns...)...))
	return slices.Compact(slices.Sorted(slices.Values(refs)))
}

// fork returns the last commit that a linked worktree's head shares with a trunk,
// and ground, which is that commit with all else on the branch that is not its own work.
func (s *session) fork(head string, m memo) (fork, ground string) {
	trunks := s.trunks(m.Trunk)
	begin := s.resolve(m.Start)
	origins := append(present(begin), trunks...)
	if m.Task == 0 {
		if moves := s.reflog("HEAD"); len(moves) > 0 { // what the worktree was made with
			begin, origins = cmp.Or(begin, moves[0].id), append(origins, moves[0].id)
		}
	}
	shared := s.mergeBases(head, origins...)
	if len(shared) == 0 { // as after an amend of the first commit
		return cmp.Or(begin, head), cmp.Or(begin, head)
	}
	ground = s.join(shared...)
	tree := s.treeOf(ground)
	for _, r := range s.borrowed(head, ground, trunks) {
		tree = s.apply(r.parent(), tree, r.id)
	}
	return shared[0], s.extend(ground, tree, "Other people's commits")
}

// borrowed lists the commits of other people that a branch has beyond its ground,
// as they are or as copies. A rebase copies the commits that its new base lacks,
// an amend may copy the one that the branch began with, and a forced push leaves some behind.
func (s *session) borrowed(head, ground string, trunks []string) []revision {
	if head == ground {
		return nil
	}
	// A refresh has settled all that is behind it.
	refresh := s.git("rev-list", "-1", "--merges", "--committer="+committer, head, "--not", ground, "--")
	moves := s.branchLog()
	// source maps the stamp of each commit that was written here to that of the one that it amends, or to "".
	source := map[string]string{}
	sourceOf := func(r revision) string {
		if stamp, written := source[r.stamp]; written {
			return stamp
		}
		return r.stamp
	}
	for _, m := range moves {
		if m.amended() {
			source[m.stamp] = sourceOf(m.previous)
		} else if m.wrote() {
			source[m.stamp] = ""
		}
	}
	onBranch := map[string]bool{}
	for _, r := range s.log([]string{head}, ground, refresh) {
		onBranch[sourceOf(r)] = true
	}
	suspects := slices.DeleteFunc(s.log(append(targets(moves), head), ground), func(r revision) bool { return !onBranch[r.stamp] || len(r.parents) > 1 })
	if len(suspects) == 0 {
		return nil
	}
	upstream := map[string]bool{}
	for _, r := range s.log(s.everUpstream(trunks, len(moves) > 0), ground) {
		upstream[r.id] = true
	}
	return slices.DeleteFunc(suspects, func(r revision) bool { return !upstream[r.id] })
}

// everUpstream lists tips that hold other people's commits, but unlike a trunk may hold the branch's own too:
// what the trunks once were, the main worktree's HEAD and, if reflogs are kept, the branch that this one follows.
func (s *session) everUpstream(trunks []string, logged bool) []string {
	tips := append(slices.Clone(trunks), s.resolve("main-worktree/HEAD"))
	if logged {
		tips = append(tips, s.followed())
	}
	if len(trunks) > 0 {
		past, _ := s.try(s.run, slices.Concat([]string{"rev-list", "--walk-reflogs"}, trunks, []string{"--"})...) // there may be no reflog
		tips = append(tips, strings.Fields(past)...)
	}
	return tips
}

// followed returns the tip of the remote branch that this one tracks, or "" if that is
// where its own commits go: it has the same name, or this clone has pushed to it.
func (s *session) followed() string {
	branch := s.branch()
	there, here, _ := strings.Cut(s.git("for-each-ref", "--format=%(upstream:remoteref) %(upstream)", cmp.Or(branch, "HEAD")), " ")
	pushed := func(m move) bool { return m.action == "update by push" }
	if there == branch || !strings.HasPrefix(here, "refs/remotes/") || slices.ContainsFunc(s.reflog(here), pushed) {
		return ""
	}
	return s.resolve(here)
}
