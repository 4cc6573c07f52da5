// Package record declares what stint stores: plans, phases, tasks, notes and the rest,
// with their JSON form, their paths in the store, their lifecycles and their errors.
//
// It holds what can be decided from the records in hand. It reads and writes no store.
package record
