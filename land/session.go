package land

import "github.com/stint/stint/land/checkout"

// Begin starts a session in the caller's worktree, for the packages that build on the operations. Defer its End.
func (w *Workspace) Begin() *checkout.Session { return w.here.Begin() }
