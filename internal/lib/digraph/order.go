package digraph

// InOrder puts each of some nodes after those of them that must come before it, and else keeps their order.
// before may name other nodes too, which are passed over.
func InOrder[N comparable](nodes []N, before func(N) []N) (ordered []N) {
	waiting := map[N]bool{}
	for _, n := range nodes {
		waiting[n] = true
	}
	var visit func(N)
	visit = func(n N) {
		if !waiting[n] {
			return
		}
		delete(waiting, n)
		for _, earlier := range before(n) {
			visit(earlier)
		}
		ordered = append(ordered, n)
	}
	for _, n := range nodes {
		visit(n)
	}
	return ordered
}
