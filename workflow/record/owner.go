package record

// Owner names one plan, phase or task, such as the one that an artifact belongs to. The zero value is
// the project.
type Owner struct {
	Plan  PlanID
	Phase PhaseID
	Task  TaskID
}

// PlanOf returns the plan of a plan, a phase or a task, and zero for any other record.
func PlanOf(r Record) PlanID {
	switch r := r.(type) {
	case *Plan:
		return r.ID
	case *Phase:
		return r.PlanID
	case *Task:
		return r.PlanID
	}
	return 0
}

// ParentOf returns what a record belongs to. The zero owner is the project.
func ParentOf(r Record) Owner {
	switch r := r.(type) {
	case *Phase:
		return Owner{Plan: r.PlanID}
	case *Task:
		return Owner{Phase: r.PhaseID}
	case *Note:
		return Owner{Plan: r.PlanID, Task: r.TaskID}
	case *Artifact:
		return Owner{r.PlanID, r.PhaseID, r.TaskID}
	}
	return Owner{}
}

// OwnerAt returns the plan, phase or task that is stored at a path, or the zero owner.
func OwnerAt(path string) Owner {
	switch dir, id := SplitPath(path); dir {
	case TasksDir:
		return Owner{Task: TaskID(id)}
	case PhasesDir:
		return Owner{Phase: PhaseID(id)}
	case PlansDir:
		return Owner{Plan: PlanID(id)}
	}
	return Owner{}
}

// StorePath returns where the owner's record is stored.
func (o Owner) StorePath() string {
	switch {
	case o.Task != 0:
		return NumberedPath(TasksDir, o.Task)
	case o.Phase != 0:
		return NumberedPath(PhasesDir, o.Phase)
	case o.Plan != 0:
		return NumberedPath(PlansDir, o.Plan)
	}
	return ProjectPath
}

func (o Owner) String() string { return RefOf(o.StorePath()).String() }
