package identifier

import (
	"slices"
	"strings"
)

const (
	delimiters = "\t|;,"
	longestRow = 4096
	// A longer cell is a sentence, and neither a value nor the name of a column.
	longestCell = 32
	mostWords   = 4
)

// heading is a line of a table that names at least one column as something that is known.
type heading struct {
	delimiter byte
	columns   []cue
}

// row is a line, and where each of its cells ends.
type row struct {
	end  int
	ends []int
}

func (r *row) split(text string, start, end int, delimiter byte) {
	r.end, r.ends = end, r.ends[:0]
	for i, quoted := start, false; i < end; i++ {
		if quoted = quoted != (text[i] == '"'); text[i] == delimiter && !quoted {
			r.ends = append(r.ends, i)
		}
	}
	r.ends = append(r.ends, end)
}

// columnAt gives the heading's cue for a value that begins a cell.
func (s *scanner) columnAt(start int) (c cue, inTable bool) {
	cell := start
	for cell > start-4 && strings.IndexByte(` "'(+`, s.at(cell-1)) >= 0 {
		cell--
	}
	if cell > 0 && strings.IndexByte(delimiters+"\n", s.text[cell-1]) < 0 {
		return c, false
	}
	if start >= s.row.end {
		s.enterRow(start)
	}
	if len(s.heading.columns) == 0 || len(s.row.ends) != len(s.heading.columns) {
		return c, false
	}
	column, _ := slices.BinarySearch(s.row.ends, start)
	return s.heading.columns[column], len(strings.TrimSpace(s.text[start:s.row.ends[column]])) <= longestCell
}

func (s *scanner) enterRow(at int) {
	start := s.row.end + strings.LastIndexByte(s.text[s.row.end:at], '\n') + 1
	end := at + strings.IndexByte(s.text[at:], '\n')
	if end < at {
		end = len(s.text)
	}
	s.readHeadings(start)
	if s.row = (row{end, s.row.ends[:0]}); len(s.heading.columns) > 0 && end-start <= longestRow {
		s.row.split(s.text, start, end, s.heading.delimiter)
	}
}

// readHeadings keeps the last heading before an index.
func (s *scanner) readHeadings(until int) {
	for line := range strings.Lines(s.text[min(s.headed, until):until]) {
		if h := headingOf(line); h.columns != nil {
			s.heading = h
		}
	}
	s.headed = max(s.headed, until)
}

func headingOf(line string) (h heading) {
	for i := 2; i < len(line); i++ {
		if i > longestRow || isDigit(line[i]) && isDigit(line[i-1]) && isDigit(line[i-2]) {
			return h
		}
	}
	h.delimiter = delimiterOf(line)
	line = strings.TrimRight(line, "\r\n")
	cells, start, known := row{ends: make([]int, 0, 16)}, 0, false
	cells.split(line, 0, len(line), h.delimiter)
	for _, end := range cells.ends {
		name := strings.TrimSpace(line[start:end])
		if len(name) > 2*longestCell || strings.Count(name, " ") >= mostWords {
			return heading{}
		}
		c := cueOf(name)
		c.other = c.other && len(cells.ends) > 1 // a lone word is too little to leave all that follows unmasked
		c.next, start, known = c.names, end+1, known || c != cue{}
		h.columns = append(h.columns, c)
	}
	if !known {
		return heading{}
	}
	return h
}

// strayLines is how many lines that are no rows may stand within a table, as those of a long cell do.
const strayLines = 20

// HeadingAbove returns the line that names the columns of identifiers in a table that was cut in two, or nothing.
// The rest must repeat it, or the values that are known only by their column would go unfound.
func HeadingAbove(before, rest string) string {
	next := strings.SplitN(rest[:min(len(rest), longestRow)], "\n", strayLines)
	before = before[:strings.LastIndexByte(before, '\n')+1]
	for strays := 0; before != "" && strays < strayLines; strays++ {
		start := strings.LastIndexByte(before[:len(before)-1], '\n') + 1
		line := before[start:]
		before = before[:start]
		if !slices.ContainsFunc(next, func(row string) bool { return sameColumns(line, row) }) {
			continue
		}
		if strays = -1; slices.ContainsFunc(headingOf(line).columns, func(c cue) bool { return c.names != 0 }) {
			return line
		}
	}
	return ""
}

func sameColumns(a, b string) bool {
	if len(a) > longestRow || strings.TrimSpace(b) == "" {
		return false
	}
	var first, second row
	delimiter := delimiterOf(a)
	first.split(a, 0, len(a), delimiter)
	second.split(b, 0, len(b), delimiter)
	return len(first.ends) == len(second.ends) && (len(first.ends) > 1 || max(len(a), len(b)) <= longestCell)
}

func delimiterOf(line string) byte {
	for _, delimiter := range []byte(delimiters) {
		if strings.IndexByte(line, delimiter) >= 0 {
			return delimiter
		}
	}
	return '\t'
}
