package table

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// layout is where a grid's table lies, among titles, margins and footnotes.
type layout struct {
	*grid
	names []string // by the grid's column; empty for a margin
	body  []row
}

func (l *layout) note(format string, args ...any) {
	l.notes = append(l.notes, fmt.Sprintf(format, args...))
}

func (l *layout) leaveOut(what string, rows []row) {
	var quotes []string
	for _, r := range rows[:min(len(rows), 3)] {
		quotes = append(quotes, l.quote(r))
	}
	if len(rows) > len(quotes) {
		quotes = append(quotes, fmt.Sprintf("and %d more", len(rows)-len(quotes)))
	}
	if len(rows) > 0 {
		l.note("Left out %s: row %s.", what, strings.Join(quotes, ", "))
	}
}

func layOut(g *grid) (*layout, error) {
	l, at, found := &layout{grid: g}, 0, true
	if !g.headed {
		at, found = g.headerRow()
	}
	header, above := g.cells(g.rows[at]), g.rows[:at]
	var titles map[row]string
	switch l.body = g.rows[at+1:]; {
	case g.headed:
	case !found:
		l.note("There is no header row, so the columns are numbered.")
		header, l.body = make([]string, len(header)), g.rows[at:]
	case at > 0 && g.groups(above[at-1], g.rows[at]):
		header, above = underGroups(g.cells(above[at-1]), header), above[:at-1]
		fallthrough
	default:
		titles = l.dropRepeats(g.rows[at])
		l.dropUnits()
	}
	if l.leaveOut("above the header", above); !g.headed {
		l.dropFootnotes(len(g.filled(g.rows[at])))
		l.dropSummary()
	}
	if err := l.name(header); err != nil || len(titles) == 0 {
		return l, err
	}
	first := "(first)"
	if len(above) > 0 {
		first = shown(g.filled(above[len(above)-1])[0])
	}
	l.addGroups("section", func(r row) string { return titles[r] }, first)
	return l, nil
}

// dropRepeats removes the header where pages, joined files or stacked tables repeat it. It returns the titles above the repeats.
func (l *layout) dropRepeats(header row) (titles map[row]string) {
	names := l.cells(header)
	first := slices.IndexFunc(names, func(name string) bool { return name != "" })
	if len(l.filled(header)) < 2 {
		return nil
	}
	var repeats []row
	titles = map[row]string{}
	for i, r := range l.body {
		if l.cell(r, first) == names[first] && slices.Equal(l.cells(r), names) {
			if repeats = append(repeats, r); i > 0 && len(l.filled(l.body[i-1])) == 1 && !isValue(l.filled(l.body[i-1])[0]) {
				titles[l.body[i-1]] = l.filled(l.body[i-1])[0]
			}
		}
	}
	if l.leaveOut("as repeats of the header", repeats); len(repeats) > 0 {
		l.body = slices.DeleteFunc(l.body, func(r row) bool { return l.cell(r, first) == names[first] && slices.Equal(l.cells(r), names) })
	}
	return titles
}

var summary = regexp.MustCompile(`(?i)^(average|mean|median|count|min(imum)?|max(imum)?|number of .*|(closing|ending|opening) balance|` +
	`m[ée]dia|contagem|m[íáia][nx]imo|quantidade de .*|saldo (final|atual|anterior|inicial)):?$`)

// dropSummary removes last rows such as "Average" that follow a total or an empty row, or that leave cells empty.
func (l *layout) dropSummary() {
	end := len(l.body)
	for end > 1 && summary.MatchString(l.filled(l.body[end-1])[0]) {
		end--
	}
	if end == len(l.body) {
		return
	}
	r, before := l.body[end], l.body[end-1]
	isPhrase := strings.Contains(l.filled(r)[0], " ") // Max may be a name
	if r.line > before.line+1 || plainTotal.MatchString(l.totalLabel(before)) || isPhrase && len(l.filled(r)) < len(l.filled(before)) {
		l.leaveOut("as a summary", l.body[end:])
		l.body = l.body[:end]
	}
}

var bracketed = regexp.MustCompile(`^[(\[].*[)\]]$`)

// dropUnits removes a row such as ",kg,USD" below the header: words only in brackets or above values, and no row's label.
func (l *layout) dropUnits() {
	if len(l.body) < 3 {
		return
	}
	words := 0
	for i, cell := range l.cells(l.body[0]) {
		aboveValues := isValue(l.cell(l.body[1], i)) && isValue(l.cell(l.body[2], i))
		if isMissing(cell) {
			continue
		} else if words++; isValue(cell) || !aboveValues && !bracketed.MatchString(cell) || i == 0 && len(l.filled(l.body[0])) == 1 {
			return
		}
	}
	if words > 0 {
		l.leaveOut("as units", l.body[:1])
		l.body = l.body[1:]
	}
}

// dropFootnotes removes last rows of one cell each that stand apart, or are words where the table has values.
func (l *layout) dropFootnotes(width int) {
	end := len(l.body)
	for end > 0 && len(l.body)-end < headerWithin && len(l.filled(l.body[end-1])) == 1 && !isValue(l.filled(l.body[end-1])[0]) {
		end--
	}
	for ; width > 1 && end > 0 && end < len(l.body); end++ {
		r, before := l.body[end], l.body[end-1]
		column := slices.IndexFunc(l.cells(r), func(cell string) bool { return cell != "" })
		spaced := r.line > before.line+1 && (end == 1 || before.line == l.body[end-2].line+1)
		if spaced || r.width == 1 && width > 2 || isValue(l.cell(before, column)) {
			l.leaveOut("below the table", l.body[end:])
			l.body = l.body[:end]
		}
	}
}

// name gives each column that has a header or a value a name of its own.
func (l *layout) name(header []string) error {
	used := make([]bool, len(header))
	var unnamed []int
	for i, name := range header {
		if used[i] = name != ""; name == "" {
			unnamed = append(unnamed, i)
		}
	}
	for _, r := range l.body {
		for i := len(header); i < int(r.width); i++ {
			if l.ragged && l.cell(r, i) != "" {
				return fmt.Errorf("has more values than its header has names in row %s; a value that holds the delimiter must be in quotation marks", l.quote(r))
			} else if !l.ragged {
				header, used, unnamed = append(header, ""), append(used, false), append(unnamed, i)
			}
		}
		for _, i := range unnamed {
			used[i] = used[i] || l.cell(r, i) != ""
		}
	}
	taken := map[string]bool{}
	l.names = make([]string, len(header))
	for i, name := range header {
		if used[i] {
			name = strings.Join(strings.Fields(strings.ReplaceAll(name, native, "")), " ")
			l.names[i] = Unique(cmp.Or(name, "column_"+strconv.Itoa(len(taken)+1)), taken)
		}
	}
	if len(taken) > maxColumns || len(taken)*len(l.body) > maxCells {
		return errTooLarge
	}
	return nil
}

// Unique numbers a name that is taken, in whatever case, and takes the result.
func Unique(name string, taken map[string]bool) string {
	free := name
	for n := 2; taken[lower(free)]; n++ {
		free = name + "_" + strconv.Itoa(n)
	}
	taken[lower(free)] = true
	return free
}
