package index

// StripSize is the number of cells in a [Strip].
const StripSize = 256

// A Strip is a stretch of one column: the cells of consecutive rows, packed into one value.
// It is a list of runs, each a count and the cell that it repeats. The empty strip has only empty cells.
type Strip string

// Cells is a [Strip] unpacked.
type Cells [StripSize]string

// Pack returns the strip that holds the cells. Equal cells give equal strips.
func (c *Cells) Pack() Strip {
	w := make(Writer, 0, 2*StripSize)
	for start, end := 0, 0; start < StripSize; start = end {
		for end < StripSize && c[end] == c[start] {
			end++
		}
		if end == StripSize && c[start] == "" {
			break
		}
		w = append(w, byte(end-start-1))
		w.Text(c[start])
	}
	return Strip(w)
}

// Unpack fills in the cells, which share the strip's memory.
func (s Strip) Unpack(into *Cells) {
	for run := s.Runs(); run.Next(); {
		for slot := run.Start; slot < run.End; slot++ {
			into[slot] = run.Cell
		}
	}
}

// A Run walks the runs of a strip. Cell is in every slot from Start up to End.
type Run struct {
	Start, End int
	Cell       string
	rest       Reader
}

// Runs returns a walk that stands before the first run.
func (s Strip) Runs() Run { return Run{rest: Reader(s)} }

// Next moves to the next run, and reports false after the last.
func (r *Run) Next() bool {
	r.Start = r.End
	if r.rest == "" {
		r.End = StripSize
		r.Cell = ""
		return r.Start < StripSize
	}
	r.End += int(r.rest[0]) + 1
	if r.End > StripSize {
		panic(damage{})
	}
	r.rest = r.rest[1:]
	r.Cell = r.rest.Text()
	return true
}
