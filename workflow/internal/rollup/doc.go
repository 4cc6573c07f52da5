// Package rollup keeps the status of phases and plans in step with their tasks: it
// finishes them when their work is done, and resumes them when more arrives.
//
// It changes records only through the [state.Writer] that it is given.
package rollup
