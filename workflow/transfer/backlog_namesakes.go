package transfer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

// NthKey is the key of the nth of several different records that have one id: ID, ID~2, ID~3 and so on.
func NthKey(id string, n int) string {
	if n == 1 {
		return id
	}
	return fmt.Sprintf("%s~%d", id, n)
}

// idIn undoes [NthKey].
func idIn(key string) string {
	stem := strings.TrimRight(key, "0123456789")
	if id, numbered := strings.CutSuffix(stem, "~"); numbered && stem != key {
		return id
	}
	return key
}

// namesakes are the items and the tasks that share an id. A reader numbers the items by their places, which
// shift between imports, so only its content tells which task an item has.
type namesakes struct {
	id    string
	items []*arrival
	tasks []*record.Task
}

// rekeyNamesakes gives each item that shares an id the key of its own task, or else one that no task has.
func (im *backlogImport) rekeyNamesakes(tasks []*record.Task) {
	groups := map[string]*namesakes{}
	seen := map[string]bool{}
	for _, a := range im.arrivals {
		id := idIn(a.Key)
		if groups[id] == nil {
			groups[id] = &namesakes{id: id}
		}
		if !seen[a.Key] { // or else it is a copy
			groups[id].items = append(groups[id].items, a)
		}
		seen[a.Key] = true
	}
	for _, t := range tasks {
		if g := groups[idIn(t.Key)]; g != nil {
			g.tasks = append(g.tasks, t)
		}
	}
	keys := map[string]string{}
	for _, g := range groups {
		if len(g.tasks) > 0 && len(g.items)+len(g.tasks) > 2 {
			g.chooseKeys(keys)
		}
	}
	rekey := func(key string) string { return cmp.Or(keys[key], key) }
	for _, a := range im.arrivals {
		a.Key = rekey(a.Key)
		a.Parent = rekey(a.Parent)
		a.FoundIn = rekey(a.FoundIn)
		a.DuplicateOf = rekey(a.DuplicateOf)
		a.Deps = lists.Map(a.Deps, rekey)
		a.Related = lists.Map(a.Related, rekey)
	}
}

// chooseKeys adds to keys the new key of each item, under the one that the reader gave it.
func (g *namesakes) chooseKeys(keys map[string]string) {
	items, free := slices.Clone(g.items), slices.Clone(g.tasks)
	said, held := map[*record.Task]fingerprint{}, map[string]bool{}
	for _, t := range g.tasks {
		said[t] = lastSaid(t)
		held[t.Key] = true
	}
	pair := func(a *arrival, t *record.Task) {
		keys[a.Key] = t.Key
		items = lists.Without(items, a)
		free = lists.Without(free, t)
	}
	for _, a := range g.items {
		content := a.content()
		if at := slices.IndexFunc(free, func(t *record.Task) bool { return said[t].has(content) }); at >= 0 {
			pair(a, free[at])
		}
	}
	// An item that has changed needs marks that fit one task, and that no other such item has.
	for count := len(new(arrival).marks()); count > 0; count-- {
		for _, a := range slices.Clone(items) {
			marks := a.marks()[:count]
			differs := func(t *record.Task) bool { return !said[t].hasAll(marks) }
			fitting := slices.DeleteFunc(slices.Clone(g.tasks), differs)
			isRival := func(other *arrival) bool { return other != a && slices.Equal(other.marks()[:count], marks) }
			if len(fitting) == 1 && slices.Contains(free, fitting[0]) && fingerprintOf(marks) != nil &&
				!slices.ContainsFunc(items, isRival) {
				pair(a, fitting[0])
			}
		}
	}
	n := 1
	for _, a := range items {
		for held[NthKey(g.id, n)] {
			n++
		}
		keys[a.Key] = NthKey(g.id, n)
		n++
		if len(free) > 0 {
			a.Warn("it shares its id with task %d, and nothing shows that they are the same, so it is new", free[0].ID)
		}
	}
}

// marks lists what tells an item from its namesakes, the most lasting first.
func (a *arrival) marks() []fact {
	return []fact{a.identity(), {"title", a.Title}, {"description", a.Description}}
}

// content is the same for as long as an item's own fields are.
func (a *arrival) content() fact {
	return fact{"content", fmt.Sprintf("%q %q %d", a.Labels, []string{
		a.identity().value, a.Title, a.Description, a.Acceptance, string(a.Status), a.Type, a.Assignee,
		string(a.Due), string(a.Estimate),
	}, a.Priority)}
}

// lastSaid returns what the source said of a task. If it has no origin, its own marks stand in.
func lastSaid(t *record.Task) fingerprint {
	if t.Origin.Said != "" {
		return fingerprintIn(t.Origin)
	}
	return fingerprintOf([]fact{{identityField, instant(&t.CreatedAt)}, {"title", t.Title}, {"description", t.Description}})
}
