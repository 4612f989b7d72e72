package fields

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// span is a part of a line, in bytes.
type span struct {
	line       *line
	start, end int
}

func (s span) text() string { return s.line.text[s.start:s.end] }

func (s span) overlaps(other span) bool {
	return s.line == other.line && s.start < other.end && other.start < s.end
}

func (s span) place() *Place {
	return &Place{Page: s.line.page, Line: s.line.number, Column: utf8.RuneCountInString(s.line.text[:s.start]), Length: utf8.RuneCountInString(s.text())}
}

// cell is text with a gap on both sides.
type cell struct {
	span
	index int
	// left and right are its columns on the page.
	left, right int
	words       phrase
	// valued is set when it holds an amount, a date or an identifier.
	valued bool
	party  party
}

type line struct {
	text                string
	page, number, index int
	cells               []*cell
	tokens              []token
	// heads is set for the heading of a table of line items, and head is the last such line above.
	heads bool
	head  *line
}

// isRow reports whether a line looks like one of a table of line items.
func (l *line) isRow() bool { return len(l.cells) > 3 && l.head != nil }

// sheet is a document's lines that say something.
type sheet struct {
	lines []*line
	// squeezed is all of their text.
	squeezed string
}

var (
	gaps = regexp.MustCompile(` *(?:[|\t]|\.{4,}|  ) *`)
	// ruledWidth stands for the width of a cell where bars or tabs, and not spaces, tell the columns.
	ruledWidth = 1000
)

func layOut(pages []string, firstPage int) *sheet {
	s, all := &sheet{}, strings.Builder{}
	var head *line
	for i, page := range pages {
		for number, text := range strings.Split(page, "\n") {
			squeezed := squeeze(text)
			if squeezed == "" {
				continue
			}
			l := &line{text: text, page: firstPage + i, number: number, index: len(s.lines), head: head}
			if l.split(); l.heads {
				head = l
			}
			s.lines = append(s.lines, l)
			all.WriteString(squeezed)
		}
	}
	s.squeezed = all.String()
	return s
}

func (l *line) split() {
	ruled, start, column := strings.HasPrefix(l.text, "|") || strings.Contains(l.text, "\t"), 0, 0
	for i, gap := range append(gaps.FindAllStringIndex(l.text, -1), []int{len(l.text), len(l.text)}) {
		if at := l.trimmed(start, gap[0]); at.start < at.end {
			c := &cell{span: at, index: len(l.cells), left: column + at.start - start, words: phraseOf(at.text())}
			if ruled {
				c.left = i * ruledWidth
			}
			found := scan(at)
			c.right, c.party = c.left+utf8.RuneCountInString(at.text()), headingOf(at.text())
			c.valued = slices.ContainsFunc(found, func(t token) bool { return !t.percent })
			l.cells, l.tokens = append(l.cells, c), append(l.tokens, found...)
		}
		column, start = column+utf8.RuneCountInString(l.text[start:gap[1]]), gap[1]
	}
	l.heads = len(l.cells) > 1 && len(l.tokens) == 0 && slices.ContainsFunc(l.cells, func(c *cell) bool {
		return len(c.words) <= 4 && (c.words.is(quantity.labels, neutral) || slices.ContainsFunc(columnHeads, func(p phrase) bool { return len(c.words) > 0 && c.words[0] == p[0] })) &&
			c.party == nobody
	})
}

// trimmed leaves out spaces, and the marks of Markdown.
func (l *line) trimmed(start, end int) span {
	text := strings.TrimLeft(l.text[start:end], " *")
	if l.number == 0 || strings.HasPrefix(text, "##") {
		text = strings.TrimLeft(text, "# ")
	}
	start = end - len(text)
	return span{l, start, start + len(strings.TrimRight(text, " *\r"))}
}

// headingOf tells whose section a cell begins, if anybody's.
func headingOf(text string) party {
	if text, _, _ = strings.Cut(text, ":"); len(text) > 60 || hasDigit(text) {
		return nobody
	}
	words := phraseOf(text)
	for _, p := range []party{third, seller, buyer} {
		if words.is(parties[p], heading) {
			return p
		}
	}
	return nobody
}

func (s span) cell() *cell {
	i, _ := slices.BinarySearchFunc(s.line.cells, s.start, func(c *cell, start int) int { return c.end - 1 - start })
	return s.line.cells[min(i, len(s.line.cells)-1)]
}

// near gives the line that is some lines from this one, unless a page break or a wide space lies between.
func (s *sheet) near(l *line, by int) *line {
	if i := l.index + by; i >= 0 && i < len(s.lines) && s.lines[i].page == l.page && max(s.lines[i].number-l.number, l.number-s.lines[i].number) <= 2*max(by, -by) {
		return s.lines[i]
	}
	return nil
}

// over finds the cell of another line that is in a cell's column.
func (c *cell) over(other *line) (best *cell) {
	if other == nil {
		return nil
	}
	shared := 0
	for _, o := range other.cells {
		if n := min(o.right, c.right) - max(o.left, c.left); n > shared {
			best, shared = o, n
		}
	}
	if best != nil {
		return best
	}
	// A box has its label at the left and its figure at the right.
	for _, o := range other.cells {
		if o.left <= c.left && (c.index == 0 || c.line.cells[c.index-1].right <= o.left) && (len(other.cells) > 1 && c.left-o.right < 40 || c.left-o.right < 4) {
			best = o
		}
	}
	return best
}

// label is text that may say what a value is.
type label struct {
	text  string
	words phrase
}

var (
	percentage = regexp.MustCompile(`[\d.,]+ ?%`)
	lastFigure = regexp.MustCompile(`^.*(\d|[^ ] [-–·] |; )`)
)

// labelsOf lists what may label a value, the likeliest first: the words before it, or else those at its left and above it.
func (s *sheet) labelsOf(at span) (labels []label) {
	c := at.cell()
	before := percentage.ReplaceAllString(at.line.text[max(c.start, at.start-200):max(c.start, at.start)], "")
	own := lastFigure.ReplaceAllString(before, "")
	if words := phraseOf(own); len(words) > 0 {
		return []label{{own, words}}
	} else if own != before {
		return nil
	}
	var left *cell
	for i := c.index - 1; i >= 0 && left == nil; i-- {
		if left = at.line.cells[i]; len(left.words) == 0 && !left.valued {
			left = nil // such as a currency's sign
		}
	}
	if left != nil && len(left.words) > 0 {
		if labels = []label{{left.text(), left.words}}; strings.HasSuffix(left.text(), ":") {
			return labels
		}
	}
	above := c.over(s.near(at.line, -1))
	if above == nil || above.valued || len(above.words) == 0 || above.line.heads || strings.Contains(above.text(), ": ") {
		return labels
	}
	if next := above.index + 1; next < len(above.line.cells) && above.line.cells[next].valued && len(above.line.cells[next].words) == 0 {
		return labels // that one has its own value
	}
	if len(above.line.cells) > 1 && len(above.line.tokens) == 0 {
		return append([]label{{above.text(), above.words}}, labels...)
	}
	return append(labels, label{above.text(), above.words})
}

// sectionLines is how far below its heading a party's details can stand, and letterheadLines how far down a letterhead goes.
const sectionLines, letterheadLines = 9, 30

// partyAt tells in whose section a value stands. headed is false where no heading at all lies above it.
func (s *sheet) partyAt(at span) (p party, headed bool) {
	c, companies := at.cell(), 0
	for i := at.line.index; i >= max(at.line.index-letterheadLines, 0) && s.lines[i].page == at.line.page; i-- {
		l, nearest := s.lines[i], true
		for _, other := range slices.Backward(l.cells) {
			if other.left > c.left+8 && len(l.cells) > 1 || l == at.line && other.index > c.index {
				continue
			}
			if nearest && legalForm.MatchString(other.text()) {
				companies++
			}
			if nearest = false; other.party == nobody {
				continue
			}
			// A second company begins another section, under a heading that code does not know.
			if at.line.index-i > sectionLines || companies > 1 {
				return nobody, true
			}
			return other.party, true
		}
	}
	return nobody, at.line.page != s.lines[0].page || at.line.index > letterheadLines
}
