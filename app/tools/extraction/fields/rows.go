package fields

import (
	"slices"
	"strings"
)

// row is a line item as a model wrote it.
type row map[string]written

// inRow lists the places in a line at which a column's value stands.
func (d *document) inRow(s *sought, l *line, value string) (found []candidate) {
	if s.Type != Text {
		return slices.DeleteFunc(d.candidatesIn(s, l), func(c candidate) bool { return !s.matches(&c, value) })
	}
	wanted := squeeze(value)
	for _, c := range l.cells {
		own := squeeze(c.text())
		whole := candidate{span: c.span, values: []string{oneLine(c.text())}}
		// A description goes on in the lines below, and can share its cell with a code or a quantity.
		for by, below := 1, c; len(own) < len(wanted) && strings.HasPrefix(wanted, own); by++ {
			if below = below.over(d.near(l, by)); below == nil {
				break
			}
			own, whole.values[0] = own+squeeze(below.text()), whole.values[0]+" "+oneLine(below.text())
		}
		if before, after, in := strings.Cut(own, wanted); in && wanted != "" && (own == wanted || len(before) < 12 && !strings.ContainsFunc(after, isLetter)) {
			if before != "" && !hasDigit(before) && c.text()[0] != '[' {
				continue
			}
			if after != "" || before != "" {
				if !slices.ContainsFunc(wholeWords(l, optionPattern(value)), c.overlaps) {
					continue
				}
				whole.values[0] = oneLine(value)
			}
			found = append(found, whole)
		}
	}
	return found
}

func isLetter(r rune) bool { return isAlnum(r) && !hasDigit(string(r)) }

// locate finds the line that has most of a row's values. Of equals, it is the first after the row before.
func (d *document) locate(said row, lines []*line, used map[*line]bool, after int) (best *line) {
	most, given := 0, 0
	for _, s := range d.columns {
		given += min(len(strings.TrimSpace(string(said[s.Name]))), 1)
	}
	for i := 0; i < len(lines) && most < given; i++ {
		l, n := lines[(after+i)%len(lines)], 0
		for _, s := range d.columns {
			if value := strings.TrimSpace(string(said[s.Name])); value != "" && !used[l] && !l.heads && len(d.inRow(s, l, value)) > 0 {
				n++
			}
		}
		if n > most {
			best, most = l, n
		}
	}
	return best
}

// judgeRows holds the line items that a model took from some lines to those lines.
func (d *document) judgeRows(a *answer, used map[*line]bool) (rows []Values) {
	after := 0
	for _, said := range a.Lines {
		values, l := Values{}, d.locate(said, a.of, used, after)
		for _, s := range d.columns {
			values[s.Name] = d.judgeCell(s, l, strings.TrimSpace(string(said[s.Name])), a.LinesConfidence)
		}
		if l != nil {
			used[l], after = true, l.index-a.of[0].index+1
		}
		if slices.ContainsFunc(d.columns, func(s *sought) bool { return !isBlank(string(said[s.Name])) }) {
			rows = append(rows, values)
		}
	}
	return rows
}

func (d *document) judgeCell(s *sought, l *line, value string, confidence float64) *Value {
	v := &Value{Confidence: min(max(confidence, 0), 1)}
	var found, all []candidate
	if l != nil {
		v.Snippet, v.Place = oneLine(l.text), l.trimmed(0, len(l.text)).place()
		if found, all = d.inRow(s, l, value), wordyCells(l); s.Type != Text {
			all = d.candidatesIn(s, l)
		}
	}
	for _, c := range all {
		if columnFit(s, &c) == exact && !s.matches(&c, value) && len(c.values) == 1 {
			v.Others = append(v.Others, c.found(c.values[0]))
		}
	}
	if value == "" {
		v.doubt(len(v.Others) > 0, Overlooked)
		v.doubt(s.Required, Missing)
		return v
	}
	if len(found) == 0 {
		v.doubt(l == nil, NoSnippet)
		v.doubt(true, Unsupported)
		if readings := d.habits[s.kind].settle(read(s.Type, value)); len(readings) == 1 {
			v.Value = readings[0]
		}
		return v
	}
	chosen := slices.MaxFunc(found, func(a, b candidate) int { return int(columnFit(s, &a) - columnFit(s, &b)) })
	fit, others := columnFit(s, &chosen), v.Others
	v.doubt(fit == rival && (s.Type != Text || len(l.cells) > 2) || fit != exact && len(others) > 0 || isTotal(l), Mislabelled)
	d.take(s, v, &chosen, false)
	// Where no heading says which text is the description, it is the longest.
	v.doubt(fit != exact && s.Type == Text && slices.ContainsFunc(all, func(c candidate) bool {
		return !c.overlaps(chosen.span) && columnFit(s, &c) != rival && (columnFit(s, &c) > fit || columnFit(s, &c) == fit && (s.concept != description || len(c.text()) > len(chosen.text())))
	}), Unlabelled)
	v.doubt(fit == unknown && s.Type != Text && len(all) > len(found), Unlabelled)
	if v.Snippet = oneLine(l.text); !v.Doubtful() {
		v.Others = nil
	}
	return v
}

// wordyCells lists the cells of a row that a column of text could be.
func wordyCells(l *line) (all []candidate) {
	for _, c := range l.cells {
		if len(c.words) > 1 || len(c.words) == 1 && !c.valued {
			all = append(all, candidate{span: c.span, values: []string{oneLine(c.text())}})
		}
	}
	return all
}

func columnFit(s *sought, c *candidate) fit {
	head := c.line.head
	if head == nil {
		return unknown
	}
	above := c.cell().over(head)
	if len(head.cells) == len(c.line.cells) {
		above = head.cells[c.cell().index]
	}
	if above == nil {
		return unknown
	}
	return s.fitOf(above.words)
}

// isTotal reports whether a line sums up others.
func isTotal(l *line) bool {
	return slices.ContainsFunc(l.cells, func(c *cell) bool {
		return c.words.is(sums, neutral) || c.index == 0 && c.words.is(belowItems, neutral)
	})
}

var (
	sums = phrases("total, subtotal, sub total, total geral, produtos, servicos, zwischensumme, summe")
	// belowItems can also be a row's own cell, such as its rate of tax, so they count only at its start.
	belowItems = slices.Concat(grandTotal.labels, grandTotal.loosely, tax.labels, phrases("carried forward, brought forward, transportar, ubertrag"))
)

// missesRows looks for a line that is shaped like those that were taken.
func (d *document) missesRows(used map[*line]bool) bool {
	type shape struct {
		head    *line
		figures int
	}
	shapeOf := func(l *line) (s shape) {
		for _, c := range l.cells {
			if c.valued && len(c.words) < 2 {
				s.figures++
			}
		}
		return shape{l.head, s.figures}
	}
	taken, fewest := map[shape]bool{}, 99
	for l := range used {
		taken[shapeOf(l)], fewest = true, min(fewest, shapeOf(l).figures)
	}
	if len(used) == 0 {
		return slices.ContainsFunc(d.columns, func(s *sought) bool { return s.Required }) || slices.ContainsFunc(d.lines, func(l *line) bool { return l.heads })
	}
	return slices.ContainsFunc(d.lines, func(l *line) bool {
		s := shapeOf(l)
		return !used[l] && !isTotal(l) && s.figures > 0 && (taken[s] || s.head != nil && s.figures >= max(fewest, 2))
	})
}
