package scaffold

// A Report sorts the files by what happens to them.
type Report struct {
	Targets []Target `json:"targets"`
	Created []string `json:"created"`
	Updated []string `json:"updated"`
	// BackedUp had edits, which are now in Backups, in the same order.
	BackedUp  []string `json:"backed_up"`
	Backups   []string `json:"backups"`
	Unchanged []string `json:"unchanged"`
	Removed   []string `json:"removed"`
	// Kept have edits that were left in place.
	Kept    []string `json:"kept"`
	Skipped []Skip   `json:"skipped"`
	// Diff is for the caller to fill from [Change.Diff].
	Diff string `json:"diff,omitempty"`
}

// A Skip is a file that stint must not touch.
type Skip struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

func (r *Report) add(f *file) {
	if f.kept {
		r.Kept = append(r.Kept, f.path)
	}
	switch {
	case f.backup != "":
		r.BackedUp = append(r.BackedUp, f.path)
		r.Backups = append(r.Backups, f.backup)
	case f.changed() && !f.before.exists:
		r.Created = append(r.Created, f.path)
	case f.changed() && !f.after.exists:
		r.Removed = append(r.Removed, f.path)
	case f.changed():
		r.Updated = append(r.Updated, f.path)
	case !f.kept && f.after.exists:
		r.Unchanged = append(r.Unchanged, f.path)
	}
}
