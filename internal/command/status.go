package command

import "github.com/stint/stint/workflow"

func showStatus(_ *Call, v *workflow.View, _ *noInput) (workflow.Status, error) { return v.Status() }
