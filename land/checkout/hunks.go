package checkout

import (
	"strconv"
	"strings"

	"github.com/stint/stint/workflow/record"
)

// A Hunk is a run of changed lines, with a few around them.
type Hunk struct {
	// Header is git's, such as "@@ -1,2 +1,3 @@ func main() {".
	Header string `json:"header"`
	Lines  []Line `json:"lines"`
}

// A Line has its number on each side that has it. So an added line has no Old, and a removed one no New.
type Line struct {
	Old  int    `json:"old,omitempty"`
	New  int    `json:"new,omitempty"`
	Text string `json:"text"`
	// NoNewline is set on a file's last line if nothing ends it.
	NoNewline bool `json:"no_newline,omitempty"`
}

// Hunks compares the two versions in each of some changes, whatever their paths. A binary file has no hunks.
func (s *Session) Hunks(c Changes) [][]Hunk {
	hunks := make([][]Hunk, len(c))
	if len(c) == 0 {
		return hunks
	}
	// git sees each file under its number, so no name has to be read back from a header.
	numbered := make(Changes, len(c))
	for i, change := range c {
		numbered[i] = record.FileDelta{Path: strconv.Itoa(i), Old: change.Old, New: change.New}
	}
	patch := s.with(s.withoutAttributes(), "diff-tree", "--patch", "--no-renames", "--no-color",
		"--ignore-submodules=none", s.Overlay("", numbered.Reversed()), s.Overlay("", numbered), "--")
	for _, file := range strings.Split("\n"+patch, "\ndiff --git a/")[1:] {
		i := leadingNumber(file)
		hunks[i] = append(hunks[i], parseHunks(file)...)
	}
	return hunks
}

// ConvertedHunks compares the two versions of a binary file through the user's textconv, if it has one.
func (s *Session) ConvertedHunks(change record.FileDelta) []Hunk {
	return parseHunks(strings.TrimSuffix(s.patch(s.run, Changes{change}), "\n"))
}

// parseHunks reads the patch of one file.
func parseHunks(patch string) (hunks []Hunk) {
	for _, part := range strings.Split(strings.ToValidUTF8(patch, "\uFFFD"), "\n@@ -")[1:] {
		lines := strings.Split(part, "\n")
		_, newRange, _ := strings.Cut(lines[0], " +")
		hunks = append(hunks, Hunk{
			Header: "@@ -" + lines[0],
			Lines:  parseLines(lines[1:], leadingNumber(lines[0]), leadingNumber(newRange)),
		})
	}
	return hunks
}

// parseLines reads the body of a hunk, which starts at a line of each side.
func parseLines(body []string, old, next int) (lines []Line) {
	for _, text := range body {
		if strings.HasPrefix(text, `\`) {
			lines[len(lines)-1].NoNewline = true
			continue
		}
		line := Line{Text: text[min(1, len(text)):]} // diff.suppressBlankEmpty leaves an empty line without its sign
		if !strings.HasPrefix(text, "+") {
			line.Old = old
			old++
		}
		if !strings.HasPrefix(text, "-") {
			line.New = next
			next++
		}
		lines = append(lines, line)
	}
	return lines
}

func leadingNumber(s string) int {
	n, _ := strconv.Atoi(strings.TrimSuffix(s, strings.TrimLeft(s, "0123456789"))) // git has written one
	return n
}
