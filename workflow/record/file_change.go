package record

// A FileChange is what a change did to one file.
type FileChange struct {
	Path string `json:"path"`
	// From is the file's former path, if it was renamed.
	From string `json:"from,omitempty"`
	LineCounts
	Binary bool `json:"binary,omitempty"`
}

// Paths lists the file's path, and its former one if it has one.
func (c FileChange) Paths() []string {
	if c.From == "" {
		return []string{c.Path}
	}
	return []string{c.Path, c.From}
}

// FileChanges returns some deltas as a reader counts them, with a rename as one file.
func FileChanges(deltas []FileDelta) (changes []FileChange) {
	renamed := map[string]bool{}
	for _, d := range deltas {
		renamed[d.From] = true
	}
	for _, d := range deltas {
		if d.New != "" || !renamed[d.Path] {
			lines := LineCounts{Additions: d.Added, Deletions: d.Deleted}
			changes = append(changes, FileChange{Path: d.Path, From: d.From, LineCounts: lines, Binary: d.Binary})
		}
	}
	return changes
}

// LineCounts is the size of a change.
type LineCounts struct {
	Additions int `json:"additions"`
	Deletions int `json:"deletions"`
}

// Churn counts the lines that were added or removed.
func (n LineCounts) Churn() int { return n.Additions + n.Deletions }

// Add counts another change in.
func (n *LineCounts) Add(other LineCounts) {
	n.Additions += other.Additions
	n.Deletions += other.Deletions
}
