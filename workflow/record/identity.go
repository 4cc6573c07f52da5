package record

// An Identity is a numbered record or a link.
type Identity struct {
	Kind string
	ID   int64
	UID  string
}

// IdentitiesOf returns a record's own identity, if it has one, and then those of its links.
func IdentitiesOf(r Record) []Identity {
	switch r := r.(type) {
	case *Plan:
		return []Identity{{"plan", int64(r.ID), r.UID}}
	case *Phase:
		return []Identity{{"phase", int64(r.ID), r.UID}}
	case *Note:
		return []Identity{{"note", int64(r.ID), r.UID}}
	case *Artifact:
		return []Identity{{"artifact", int64(r.ID), r.UID}}
	case *Task:
		all := []Identity{{"task", int64(r.ID), r.UID}}
		for _, link := range r.Links {
			all = append(all, Identity{"link", int64(link.ID), link.UID})
		}
		return all
	}
	return nil
}
