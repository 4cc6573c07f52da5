// Package trust decides which stored commands this clone may run.
//
// It reads the store, writes the clone's list of accepted commands, and runs none of them.
package trust
