//go:build !darwin

package disk

// respell has nothing to do: on Linux a name has one spelling, and on Windows EvalSymlinks has found it.
func respell(path string) string { return path }
