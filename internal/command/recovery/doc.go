// Package recovery declares the commands for when something went wrong: diff, undo and
// doctor. Undo and doctor --fix may change the store; the rules for that are in package
// repair.
package recovery
