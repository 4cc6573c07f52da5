package transfer

import "github.com/stint/stint/workflow/record"

// An Outline is a plan file as it was read.
type Outline struct {
	// Form is the manner in which the file marks its tasks, and Guesses are what the file did not say outright.
	Form    string          `json:"form"`
	Guesses []string        `json:"guesses"`
	Phases  []OutlinedPhase `json:"phases"`
	// LeftOut counts the tasks of a long plan that are not listed.
	LeftOut int `json:"left_out,omitempty"`
}

// An OutlinedPhase is a phase of an [Outline]. Its Deps are titles.
type OutlinedPhase struct {
	Title string         `json:"title"`
	Line  int            `json:"line,omitempty"`
	Deps  []string       `json:"deps,omitempty"`
	Tasks []OutlinedTask `json:"tasks"`
}

// An OutlinedTask is a task of an [Outline]. Its Parent and Deps are keys.
type OutlinedTask struct {
	Key    string      `json:"key,omitempty"`
	Title  string      `json:"title"`
	Line   int         `json:"line,omitempty"`
	Done   bool        `json:"done"`
	Role   record.Role `json:"role,omitempty"`
	Parent string      `json:"parent,omitempty"`
	Deps   []string    `json:"deps,omitempty"`
	Scope  []string    `json:"scope,omitempty"`
	Labels []string    `json:"labels,omitempty"`
}
