// Package judge says what stands in the way: of a task's start and of its being done, of a
// phase's landing, and of a plan's close. Each obstacle comes with its remedy.
//
// It only reads a snapshot of the store. It writes nothing, and runs neither git nor a gate.
package judge
