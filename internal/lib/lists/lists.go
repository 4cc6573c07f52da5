// Package lists has the operations on slices that package slices lacks.
package lists

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// Collect is [slices.Collect] that never returns nil. It may walk seq more than
// once: counting a long list first costs less than the memory that growing it touches.
func Collect[T any](seq iter.Seq[T]) []T {
	const short = 256
	list, length := []T{}, 0
	for item := range seq {
		length++
		if length <= short {
			list = append(list, item)
		}
	}
	if length <= short {
		return list
	}
	return slices.AppendSeq(make([]T, 0, length), seq)
}

// Last returns the final item of a sequence, or the zero value.
func Last[T any](seq iter.Seq[T]) (item T) {
	for item = range seq { //nolint:revive // the loop's only job is to advance
	}
	return item
}

// MapErr gets the record of each key. It never returns a nil list without an error.
func MapErr[K, R any](keys []K, get func(K) (R, error)) ([]R, error) {
	records := make([]R, len(keys))
	for i, key := range keys {
		var err error
		if records[i], err = get(key); err != nil {
			return nil, err
		}
	}
	return records, nil
}

// Map converts every item. It never returns nil.
func Map[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Count returns how many items are of a kind.
func Count[T any](items []T, is func(T) bool) (n int) {
	for _, item := range items {
		if is(item) {
			n++
		}
	}
	return n
}

// SortedSet returns the distinct ids in order. It never returns nil.
func SortedSet[ID cmp.Ordered](ids []ID) []ID {
	set := append([]ID{}, ids...)
	slices.Sort(set)
	return slices.Compact(set)
}

// Without returns a copy of a list that lacks an item.
func Without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(x T) bool { return x == item })
}

// Tokens trims each item and drops the empty and the repeated. It never returns nil.
func Tokens(list []string) []string {
	kept, seen := make([]string, 0, len(list)), map[string]bool{}
	for _, item := range list {
		item = strings.TrimSpace(item)
		if item != "" && !seen[item] {
			kept = append(kept, item)
			seen[item] = true
		}
	}
	return kept
}

// HasSorted reports whether a sorted list has an item.
func HasSorted[T cmp.Ordered](sorted []T, item T) bool {
	_, found := slices.BinarySearch(sorted, item)
	return found
}

// Join writes the first few items, and counts the rest.
func Join[T any](items []T, separator string, most int) string {
	words := make([]string, min(len(items), most))
	for i := range words {
		words[i] = fmt.Sprint(items[i])
	}
	if len(items) > most {
		words = append(words, fmt.Sprintf("and %d more", len(items)-most))
	}
	return strings.Join(words, separator)
}
