package state

import (
	"strings"

	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

func personKey(name string) string { return index.Key(people) + strings.ToLower(name) + "\x00" }

// indexAgent lists a person under their name and their email, in any letter case.
func (c Catalog) indexAgent(a *record.Agent) {
	c.unindexAgent(a)
	if a.Role != record.Person {
		return
	}
	for _, name := range lists.Without([]string{a.ID, a.Email}, "") {
		c.Set(personKey(name)+a.ID, a.ID)
	}
}

func (c Catalog) unindexAgent(a *record.Agent) {
	var keys []string
	for key, id := range c.Scan(index.Key(people)) {
		if id == a.ID {
			keys = append(keys, key)
		}
	}
	for _, key := range keys {
		c.Delete(key)
	}
}

// Person returns the name in the roster of the person who has a name or an email.
func (v *View) Person(nameOrEmail string) (name string, found bool) {
	if nameOrEmail == "" {
		return "", false
	}
	for _, name := range v.catalog.Scan(personKey(nameOrEmail)) {
		return name, true
	}
	return "", false
}

// IsPerson reports whether a name or an email is that of a person in the roster.
func (v *View) IsPerson(nameOrEmail string) bool {
	_, found := v.Person(nameOrEmail)
	return found
}

// People lists the names of the people in the roster.
func (v *View) People() (names []string) {
	for _, name := range v.catalog.Scan(index.Key(people)) {
		names = append(names, name)
	}
	return lists.SortedSet(names)
}
