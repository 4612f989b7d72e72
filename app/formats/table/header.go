package table

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// headerWithin is how many rows are looked at to find the header.
const headerWithin = 40

// isValue reports whether a cell is a number or a date.
func isValue(cell string) bool { return readNumber(cell).ways != 0 || readDate(cell).ways != 0 }

func isYear(cell string) bool {
	year, _ := strconv.Atoi(shown(cell)) // what is not a number is not a year
	return year >= 1900 && year <= 2100
}

// top is the first rows of a grid.
type top struct {
	*grid
	counts []int // of each row's filled cells
}

// headerRow finds the header below any titles. Without one, it gives the first row of data.
func (g *grid) headerRow() (at int, found bool) {
	t := top{grid: g}
	for _, r := range g.rows[:min(len(g.rows), headerWithin)] {
		t.counts = append(t.counts, len(g.filled(r)))
	}
	fullest := slices.Max(t.counts)
	for at = t.afterBlock(fullest); at < len(t.counts)-1 && (t.counts[at] < fullest || t.isPreamble(at)); {
		at++
	}
	if !t.isData(at) {
		// Among words alone, only its place tells a header with an empty cell from a title.
		if at > 0 && fullest > 2 && t.counts[at-1] == fullest-1 && t.adjoins(at-1) && !t.isData(at-1) && !t.isData(at+1) && !t.isPreamble(at-1) {
			at--
		}
		return at, true
	}
	header, enough := -1, max(2, (fullest+1)/2)
	for i := range at {
		hasCorner := g.cell(g.rows[i], 0) == "" && t.counts[i] == fullest-1 && t.adjoins(i)
		if (t.counts[i] >= enough || hasCorner) && !t.isData(i) && !t.isPreamble(i) && (header < 0 || t.counts[i] >= t.counts[header]) {
			header = i
		}
	}
	if header >= 0 {
		return header, true
	}
	for at > 0 && t.isData(at-1) && t.adjoins(at-1) && !t.isPreamble(at-1) {
		at--
	}
	return at, false
}

// afterBlock passes over a few first rows that stand apart from a longer table with a header of its own.
func (t top) afterBlock(fullest int) int {
	const longest = 8
	for i := 1; i <= longest && i < len(t.counts) && 2*i < len(t.rows); i++ {
		if !t.adjoins(i-1) && t.adjoins(i) && t.counts[i] == fullest && fullest > 1 && !slices.ContainsFunc(t.filled(t.rows[i]), isValue) && t.isData(i+1) &&
			!slices.ContainsFunc(t.rows[:i], func(r row) bool { return slices.Equal(t.cells(r), t.cells(t.rows[i])) }) {
			return i
		}
	}
	return 0
}

// adjoins reports whether no empty row follows a row.
func (t top) adjoins(i int) bool { return i+1 < len(t.rows) && t.rows[i+1].line == t.rows[i].line+1 }

// isPreamble recognises a line such as "Period: January", and a title that is as wide as its table but stands apart from it.
func (t top) isPreamble(i int) bool {
	if i+2 >= len(t.counts) || t.counts[i] > 2 || t.isData(i+1) && !t.isData(i) && t.counts[i] >= t.counts[i+1] {
		return false
	}
	return strings.HasSuffix(t.filled(t.rows[i])[0], ":") && t.counts[i+1] > 1 ||
		!t.adjoins(i) && t.adjoins(i+1) && !t.isData(i+1) && t.counts[i+1] >= t.counts[i] && (t.counts[i+1] == 1 || t.isData(i+2))
}

// isData reports whether a row has values, each above another of its kind. Years or dates above amounts are a header.
func (t top) isData(i int) bool {
	if i >= len(t.rows) {
		return false
	}
	values, years := 0, 0
	for column, cell := range t.cells(t.rows[i]) {
		below := ""
		if i+1 < len(t.rows) {
			below = t.cell(t.rows[i+1], column)
		}
		switch {
		case !isValue(cell):
			continue
		case readDate(cell).ways != 0 && readNumber(below).ways != 0, i == 0 && !isValue(below) && !isMissing(below) && t.isData(1):
			return false
		case isYear(cell) && !isYear(below) && below != "":
			years++
		}
		values++
	}
	return values > years
}

// groups reports whether a row is the upper half of a header, whose lower half repeats its names under each group.
func (g *grid) groups(upper, header row) bool {
	names := g.filled(header)
	return upper.line+1 == header.line && len(g.filled(upper)) > 1 && len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names)
}

func underGroups(groups, header []string) []string {
	group := ""
	for i, name := range header {
		if i < len(groups) {
			group = cmp.Or(groups[i], group)
		}
		if group != name {
			header[i] = group + " " + name
		}
	}
	return header
}
