package state

import (
	"strings"

	"github.com/stint/stint/workflow/record"
)

// Me stands for the actor wherever a name goes.
const Me = "@me"

// A Directory knows people whom the roster may not.
type Directory interface {
	// Caller returns the person who makes the call, if nobody has named another actor.
	Caller() (record.Contact, bool)
	// ThroughAgent reports whether it is an agent that calls, under that person's name.
	ThroughAgent() bool
	// Find returns the person who has a name or an email.
	Find(nameOrEmail string) (record.Contact, bool)
}

// Identify returns the name under which the roster has, or now gets, a person. Any other name stays as it is.
func (tx *Writer) Identify(name string) (string, error) {
	if strings.EqualFold(name, Me) {
		name = tx.By
	}
	if person, known := tx.Person(name); known {
		return person, nil
	}
	if name == "" || tx.Directory == nil {
		return name, nil
	}
	agent, err := Load[*record.Agent](tx.View, record.AgentPath(name))
	if agent != nil || err != nil {
		return name, err
	}
	person, found := tx.Directory.Find(name)
	if !found {
		return name, nil
	}
	return person.Name, tx.enrol(person)
}

// EnrolCaller adds the person who makes the call to the roster, if that is who a name is.
func (tx *Writer) EnrolCaller(name string) error {
	if name != tx.By || tx.Directory == nil || tx.IsPerson(name) {
		return nil
	}
	if person, found := tx.Directory.Caller(); found {
		return tx.enrol(person)
	}
	return nil
}

// enrol leaves alone one who is registered under that name, whatever the role.
func (tx *Writer) enrol(person record.Contact) error {
	known, err := Load[*record.Agent](tx.View, record.AgentPath(person.Name))
	a := &record.Agent{ID: person.Name, Role: record.Person, Email: person.Email, CreatedAt: tx.now}
	if known == nil && err == nil && len(a.Faults()) == 0 {
		tx.PutChecked(a)
		if tx.Subject == "" {
			tx.Describe("register person %s", a.ID)
		}
	}
	return err
}
