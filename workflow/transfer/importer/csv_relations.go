package importer

import (
	"cmp"

	"github.com/stint/stint/internal/lib/lists"
)

// readRelations also takes an edge that only its other end names.
func (r *csvReader) readRelations(it *item, row *csvRow) {
	if parents := row.takeAll(parentColumns()...); parents != nil {
		it.Parent = r.key(parents[0])
	}
	it.Deps = lists.Tokens(append(it.Deps, r.takeKeys(row, dependencyColumns()...)...))
	it.Related = r.takeKeys(row, relatedColumns()...)
	it.DuplicateOf = cmp.Or(r.key(row.take(duplicateColumns()...)), it.DuplicateOf)
	for _, name := range r.takeKeys(row, blocksColumns()...) {
		if other := r.named[reference(name)]; other != nil && r.kind != stintSheet {
			other.Deps = lists.Tokens(append(other.Deps, it.Key))
		} else if other == nil {
			it.comment("Blocks", name)
		}
	}
}

// takeKeys returns the keys of the rows that some columns name. A title may have a comma in it.
func (r *csvReader) takeKeys(row *csvRow, columns ...string) (keys []string) {
	for _, cell := range row.takeAll(columns...) {
		if r.named[reference(cell)] != nil {
			keys = append(keys, r.key(cell))
		} else {
			keys = append(keys, lists.Map(splitCell(cell), r.key)...)
		}
	}
	return keys
}

func (r *csvReader) key(name string) string {
	if it := r.named[reference(name)]; it != nil {
		return it.Key
	}
	return name
}
