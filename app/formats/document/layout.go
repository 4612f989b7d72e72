package document

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// word is one that OCR found, with its place in pixels. Its middle and height are those of its line.
type word struct {
	text                              string
	line, left, width, middle, height int
	confidence                        float64
}

// scan is the words of a page, in the order that one reads its columns.
type scan []word

func parseScan(tsv string) (words scan) {
	const lineLevel, wordLevel = "4", "5"
	var next word
	for row := range strings.Lines(tsv) {
		cells := strings.Split(strings.TrimSpace(row), "\t")
		pixels := func(column int) int { return integer(cells[column], 0, math.MaxInt32) }
		switch {
		case cells[0] == lineLevel && len(cells) > 9:
			next = word{line: next.line + 1, middle: pixels(7) + pixels(9)/2, height: pixels(9)}
		// A lone bar is a piece of a table's border.
		case cells[0] == wordLevel && len(cells) == 12 && cells[11] != "|":
			next.text, next.left, next.width = cells[11], pixels(6), pixels(8)
			next.confidence, _ = strconv.ParseFloat(cells[10], 64)
			words = append(words, next)
		}
	}
	return words
}

// sureness is the mean confidence of the characters, out of 100. Words that stand on end count for nothing.
func (s scan) sureness() float64 {
	sum, length := 0.0, 0
	for _, w := range s {
		if length += len(w.text); len(w.text) < 3 || w.width*2 > w.height {
			sum += w.confidence * float64(len(w.text))
		}
	}
	return sum / float64(max(length, 1))
}

func (s scan) isSure() bool { return s.sureness() >= 70 }

func (s scan) blurred() (words []string) {
	for _, w := range s {
		if w.confidence < 88 {
			words = append(words, w.text)
		}
	}
	return words
}

// text keeps each row of a table on one line with its cells under their headings, and reads prose column by column.
func (s scan) text() string {
	if laidOut := s.laidOut(); !isInColumns(laidOut) {
		return tidy(laidOut)
	}
	var out strings.Builder
	for i, w := range s {
		if i > 0 && s[i-1].line == w.line {
			out.WriteString(" " + w.text)
		} else {
			out.WriteString("\n" + w.text)
		}
	}
	return tidy(out.String())
}

func (s scan) laidOut() string {
	words := slices.SortedStableFunc(slices.Values(s), func(a, b word) int { return a.middle - b.middle })
	pixels, letters := 0, 0
	for _, w := range words {
		pixels, letters = pixels+w.width, letters+utf8.RuneCountInString(w.text)
	}
	letterWidth := max(pixels/max(letters, 1), 1)
	var out strings.Builder
	for len(words) > 0 {
		// A row is the lines that lie level with each other, to within the width of a letter.
		level := words[0].middle
		count := slices.IndexFunc(words, func(w word) bool { return w.middle > level+letterWidth })
		if count < 0 {
			count = len(words)
		}
		row, column, right := words[:count], 0, 0
		slices.SortStableFunc(row, func(a, b word) int { return a.left - b.left })
		for _, w := range row {
			spaces := 1
			if column == 0 || w.left-right > max(2*letterWidth, w.height) {
				spaces = max(w.left/letterWidth-column, 2)
			}
			out.WriteString(strings.Repeat(" ", spaces) + w.text)
			column, right = column+spaces+utf8.RuneCountInString(w.text), w.left+w.width
		}
		out.WriteByte('\n')
		if words = words[count:]; len(words) > 0 && words[0].middle-level > 4*letterWidth {
			out.WriteByte('\n')
		}
	}
	return out.String()
}

var blankLines = regexp.MustCompile(`\n{3,}`)

// tidy drops a page's margins and keeps its alignment, which alone tells a debit from a credit.
func tidy(page string) string {
	lines, margin := strings.Split(page, "\n"), len(page)
	for _, line := range lines {
		if !isBlank(line) {
			margin = min(margin, len(line)-len(strings.TrimLeft(line, " ")))
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimRightFunc(line[min(margin, len(line)):], unicode.IsSpace)
	}
	return blankLines.ReplaceAllString(strings.Trim(strings.Join(lines, "\n"), "\n"), "\n\n")
}

// isInColumns tells a laid-out page of prose in columns from a table: its lines hold several phrases side by side
// that begin in the middle of a sentence, and seldom a figure by itself.
func isInColumns(page string) bool {
	lines, prose, figures := 0, 0, 0
	for line := range strings.Lines(page) {
		pieces := slices.DeleteFunc(strings.Split(line, "  "), isBlank)
		phrases, figure := 0, 0
		for _, piece := range pieces {
			if first, _ := utf8.DecodeRuneInString(strings.TrimSpace(piece)); unicode.IsLower(first) && len(strings.Fields(piece)) >= 3 {
				phrases++
			} else if !strings.ContainsFunc(piece, unicode.IsLetter) && strings.ContainsFunc(piece, unicode.IsDigit) {
				figure = 1
			}
		}
		lines, prose, figures = lines+min(len(pieces), 1), prose+min(phrases/2, 1), figures+figure
	}
	return prose >= 3 && prose*12 >= lines && prose > 2*figures
}

func wordsOf(s string) []string {
	return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}

// unseen returns the recognised lines that a page's own text, which is exact, does not have, allowing for a misread word in four.
func unseen(recognized, own string) string {
	known := " " + strings.Join(wordsOf(own), " ") + " "
	return tidy(strings.Join(slices.DeleteFunc(strings.Split(recognized, "\n"), func(line string) bool {
		words := wordsOf(line)
		all := len(words)
		return len(slices.DeleteFunc(words, func(w string) bool { return strings.Contains(known, " "+w+" ") }))*3 < all
	}), "\n"))
}
