package importer

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/when"
	"github.com/stint/stint/workflow/record"
)

// A beadEdge is one of a record's dependencies.
type beadEdge struct {
	kind, to string
	members  object
}

func edgesOf(r object) []beadEdge {
	return lists.Map(r["dependencies"].Array(), func(edge jsonValue) beadEdge {
		e := edge.Map() // bd show names the other end, where bd export names the edge
		return beadEdge{
			kind:    cmp.Or(e.word("type"), e.word("dependency_type")),
			to:      cmp.Or(e.word("depends_on_id"), e.word("id"), edge.String()),
			members: e,
		}
	})
}

// metadata reads an edge's options, which bd writes as JSON inside a string.
func (e beadEdge) metadata() object {
	options := []byte(e.members.word("metadata"))
	if !json.Valid(options) {
		return nil
	}
	return jsonValue(options).Map()
}

// applyBeadsGraph applies the rules by which one record of beads holds back another.
func applyBeadsGraph(records []object, items []*item) {
	byKey, children := map[string]object{}, map[string][]*item{}
	for i, it := range items {
		if it.Skip == "" {
			byKey[it.Key] = records[i]
			children[it.Parent] = append(children[it.Parent], it)
		}
	}
	for i, it := range items {
		if it.Skip != "" {
			continue
		}
		if it.DeferUntil != nil || squeeze(records[i].word("status")) == "deferred" {
			for _, child := range children[it.Key] {
				child.deferWith(it.Key, it.time(records[i].word("defer_until")))
			}
		}
		for _, e := range edgesOf(records[i]) {
			switch squeeze(e.kind) {
			case "waitsfor":
				it.waitForChildren(e, children[e.to])
			case "conditionalblocks":
				it.runIfFailed(e.to, byKey[e.to])
			}
		}
	}
}

// deferWith puts an open child off with its parent: until a time, or if that is zero until someone unblocks it.
func (it *item) deferWith(parent string, until time.Time) {
	switch {
	case it.Status.Finished():
	case until.IsZero():
		it.holdBack("its parent " + parent + " is deferred")
	case it.DeferUntil == nil || time.Time(*it.DeferUntil).Before(until):
		it.DeferUntil = new(when.Written(until))
	}
}

// waitForChildren follows a waits-for edge, which waits for what a record has spawned, and not for that record.
func (it *item) waitForChildren(e beadEdge, children []*item) {
	options := e.metadata()
	if options["also_blocks"].Bool() {
		it.Deps = append(it.Deps, e.to)
	}
	if options.word("gate") == "any-children" {
		if slices.ContainsFunc(children, func(child *item) bool { return child.Status.Finished() }) {
			return
		}
		if len(children) > 1 {
			it.Warn("it waited for any child of %.80s, and now waits for all of them", e.to)
		}
	}
	for _, child := range lists.Without(children, it) {
		it.Deps = append(it.Deps, child.Key)
	}
}

// runIfFailed follows a conditional-blocks edge. stint has no failed tasks, so a person must decide on one still open.
func (it *item) runIfFailed(key string, other object) {
	reason := squeeze(other.word("close_reason"))
	failed := givenUp(other.word("close_reason")) || slices.ContainsFunc(
		[]string{"fail", "rejected", "error", "timeout", "aborted", "blocked"},
		func(word string) bool { return strings.Contains(reason, word) })
	if other != nil && !failed && it.Status != record.InProgress {
		it.holdBack("it is to be done only if " + key + " fails")
	}
}
