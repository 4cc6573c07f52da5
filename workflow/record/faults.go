package record

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/stint/stint/internal/lib/lists"
)

// Limits on input.
const (
	MaxText        = 1 << 20 // bytes in one text field
	MaxName        = 256     // bytes in the name of an actor, a perspective or a slug
	MaxImportBytes = 256 << 20
	MaxImportTasks = 1_000_000
)

// A Fault is one thing wrong with some input, and where it is.
type Fault struct {
	Place   string `json:"place"`
	Problem string `json:"problem"`
}

func (f Fault) String() string { return f.Place + ": " + f.Problem }

// Faults collects everything that is wrong, so that one reply can report it all.
type Faults []Fault

// FaultReport is the data of an error made from [Faults].
type FaultReport struct {
	Faults Faults `json:"faults"`
}

// Add records a fault.
func (f *Faults) Add(place, format string, args ...any) {
	*f = append(*f, Fault{place, fmt.Sprintf(format, args...)})
}

// Err returns the faults as one [Invalid] error, or nil if there are none.
func (f Faults) Err() error {
	if len(f) == 0 {
		return nil
	}
	return Invalid.Errorf("%s", lists.Join(f, "; ", 10)).WithData(FaultReport{f})
}

// Under adds faults whose places are inside place.
func (f *Faults) Under(place string, inner Faults) {
	for _, fault := range inner {
		*f = append(*f, Fault{place + "." + fault.Place, fault.Problem})
	}
}

// Text checks that each value is valid UTF-8 of at most [MaxText] bytes.
func (f *Faults) Text(place string, values ...string) {
	for _, value := range values {
		if len(value) > MaxText {
			f.Add(place, "is %d bytes, and the limit is 1 MB; put it in a file and link that", len(value))
		} else if !utf8.ValidString(value) {
			f.Add(place, "is not valid UTF-8")
		}
	}
}

// Required is [Faults.Text] for a value that must not be blank.
func (f *Faults) Required(place, value string) {
	if strings.TrimSpace(value) == "" {
		f.Add(place, "must not be empty")
	}
	f.Text(place, value)
}

// Name checks short identifiers, which may be empty.
func (f *Faults) Name(place string, values ...string) {
	for _, value := range values {
		if len(value) > MaxName || !utf8.ValidString(value) || strings.ContainsFunc(value, unicode.IsControl) {
			f.Add(place, "must be one line of text, of at most %d bytes", MaxName)
		}
	}
}

func (f *Faults) between(place string, value, low, high int) {
	if value < low || value > high {
		f.Add(place, "%d is not between %d and %d", value, low, high)
	}
}

// OneOf checks that an enum has one of its values.
func OneOf[E Enum](f *Faults, place string, value E) {
	if choices := value.Choices(); !slices.Contains(choices, string(value)) {
		f.Add(place, "%.40q is not one of %s", string(value), List(choices))
	}
}

// RequireText refuses an empty or oversized text.
func RequireText(place, value string) error {
	var f Faults
	f.Required(place, value)
	return f.Err()
}

// RequireOptionalText refuses an oversized text.
func RequireOptionalText(place, value string) error {
	var f Faults
	f.Text(place, value)
	return f.Err()
}
