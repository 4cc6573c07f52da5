// Package input holds the arguments and flags that the commands of several subjects share.
// An input struct embeds them. It only reads the store, to resolve a name.
package input
