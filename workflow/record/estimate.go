package record

import (
	"encoding/json"
	"strconv"
	"strings"
)

// An Estimate is the size of a task as it was typed: points, such as 3, or working time, such as 30m, 4h, 2d or 1w.
type Estimate string

// mostHours keeps sums of estimates finite.
const mostHours = 1e6

// Hours puts all estimates on one scale, on which a day or a point has 8 hours and a week 5 days.
// It reports false for no estimate, and for a malformed one.
func (e Estimate) Hours() (float64, bool) {
	number := strings.TrimRight(string(e), "mhdw")
	n, err := strconv.ParseFloat(number, 64)
	if err != nil || strings.Trim(number, "0123456789.") != "" {
		return 0, false
	}
	switch e[len(number):] {
	case "m":
		n /= 60
	case "h":
	case "d", "":
		n *= 8
	case "w":
		n *= 40
	default:
		return 0, false
	}
	return n, n <= mostHours
}

// UnmarshalJSON takes points as a number too.
func (e *Estimate) UnmarshalJSON(data []byte) error {
	var points json.Number
	if json.Unmarshal(data, &points) == nil {
		*e = Estimate(points)
		return nil
	}
	return json.Unmarshal(data, (*string)(e))
}

func (f *Faults) estimate(e Estimate) {
	if _, ok := e.Hours(); e != "" && !ok {
		f.Add("estimate", "must be points, such as 3, or a time, such as 30m, 4h, 2d or 1w, not %.40q", e)
	}
}
