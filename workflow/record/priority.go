package record

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// A Priority says how urgent a task is. It is stored as its number, and can be given by its name.
type Priority int

// The priorities.
const (
	Low Priority = iota - 1
	Normal
	High
	Urgent
)

// PriorityNames lists the names, from [Low] on.
func PriorityNames() []string { return []string{"low", "normal", "high", "urgent"} }

// Name returns the word for a priority.
func (p Priority) Name() string {
	if p < Low || p > Urgent {
		return strconv.Itoa(int(p))
	}
	return PriorityNames()[p-Low]
}

// UnmarshalFlag reads a name or a number. [Task.Faults] checks the number's range.
func (p *Priority) UnmarshalFlag(value string) error {
	word := Normalize(value)
	if word == "medium" {
		word = Normal.Name()
	}
	if at := slices.Index(PriorityNames(), word); at >= 0 {
		*p = Low + Priority(at)
		return nil
	}
	n, err := strconv.Atoi(strings.TrimSuffix(word, ".0")) // some clients write every number as a float
	if err != nil {
		return Usage.Errorf("a priority is low, normal, high or urgent, or a number from -1 to 2, not %.40q", value)
	}
	*p = Priority(n)
	return nil
}

// UnmarshalJSON takes a name too.
func (p *Priority) UnmarshalJSON(data []byte) error {
	word := string(data)
	if word == "null" {
		return nil
	}
	if data[0] == '"' {
		if err := json.Unmarshal(data, &word); err != nil {
			return err
		}
	}
	return p.UnmarshalFlag(word)
}
