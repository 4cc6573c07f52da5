// Package coverage reads the reports that closing a plan records.
package coverage

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"golang.org/x/tools/cover"

	"github.com/stint/stint/workflow/record"
)

// Read sums up an LCOV trace or a Go cover profile.
func Read(name, report string) (*record.Coverage, error) {
	c, read := &record.Coverage{File: name, Format: "lcov"}, readLCOV
	var lines []string
	for line := range strings.Lines(report) {
		lines = append(lines, strings.TrimSpace(line))
	}
	if strings.HasPrefix(strings.TrimSpace(report), "mode:") {
		c.Format = "go"
		read = readGoProfile
	}
	err := read(lines, c)
	if err == nil && c.Total == 0 {
		err = errors.New("it measures no code")
	}
	if err != nil {
		return nil, record.Invalid.Errorf("%s is not an LCOV trace or a Go cover profile: %w", name, err).
			WithHint("add --coverage FILE, or --no-coverage REASON")
	}
	c.Percent = math.Round(1000*float64(c.Covered)/float64(c.Total)) / 10
	return c, nil
}

// readGoProfile adds up a Go cover profile, or several that were concatenated.
func readGoProfile(lines []string, c *record.Coverage) error {
	var joined strings.Builder
	for _, line := range lines {
		if line != "" && (joined.Len() == 0 || !strings.HasPrefix(line, "mode:")) {
			joined.WriteString(line + "\n")
		}
	}
	profiles, err := cover.ParseProfilesFromReader(strings.NewReader(joined.String()))
	for _, profile := range profiles {
		for _, block := range profile.Blocks {
			if block.NumStmt > math.MaxInt32 {
				return fmt.Errorf("a block cannot have %d statements", block.NumStmt)
			}
			c.Total += block.NumStmt
			if block.Count > 0 {
				c.Covered += block.NumStmt
			}
		}
	}
	return err
}

// readLCOV counts a line once, however many tests report on its file. A file
// with no line data is counted by its summary.
func readLCOV(lines []string, c *record.Coverage) error {
	type source struct {
		hit          map[int]bool
		found, count int
	}
	sources := map[string]*source{}
	var current *source
	for i, line := range lines {
		key, value, _ := strings.Cut(line, ":")
		var err error
		switch {
		case key == "SF":
			if sources[value] == nil {
				sources[value] = &source{hit: map[int]bool{}}
			}
			current = sources[value]
		case key == "end_of_record":
			current = nil
		case key != "DA" && key != "LF" && key != "LH":
		case current == nil:
			err = errors.New("it is outside of any file")
		case key == "LF":
			current.found, err = lineCount(value)
		case key == "LH":
			current.count, err = lineCount(value)
		default:
			var number int
			var hits float64
			_, err = fmt.Sscanf(value, "%d,%g", &number, &hits)
			current.hit[number] = current.hit[number] || hits > 0
		}
		if err != nil {
			return fmt.Errorf("line %d, %.40q: %w", i+1, line, err)
		}
	}
	if current != nil {
		return errors.New("it is cut short: the last file has no end_of_record")
	}
	for _, s := range sources {
		if len(s.hit) == 0 && s.found > 0 {
			c.Total += s.found
			c.Covered += max(0, min(s.count, s.found))
		}
		for _, hit := range s.hit {
			c.Total++
			if hit {
				c.Covered++
			}
		}
	}
	return nil
}

// lineCount refuses a number so large that a sum of them could overflow.
func lineCount(text string) (int, error) {
	n, err := strconv.ParseInt(text, 10, 32)
	return int(n), err
}
