package report

import (
	"strings"
	"unicode"
)

const (
	bold    = 1.08 // how much wider bold type is
	leading = 1.2  // a line's height, in ems
)

// ems estimates a text's width from above. The reader's machine has the font, and we do not.
func (s style) ems(t string) (width float64) {
	for _, r := range t {
		switch {
		case strings.ContainsRune(" \u00a0iíjlftI.,:;'!|/", r):
			width += 0.29
		case strings.ContainsRune("r-()", r):
			width += 0.35
		case r >= 0x2E80 || strings.ContainsRune("W@—…", r):
			width++
		case r == 'm' || r == 'M' || r == '%':
			width += 0.87
		case r == 'w' || unicode.IsUpper(r):
			width += 0.73
		case r == '\t':
			width += 4
		default:
			width += 0.565
		}
	}
	return width * s.breadth
}

// wrap gives the byte offset at which each line of a text starts, in a column that is room ems wide.
func (s style) wrap(t text, room float64) []int {
	starts, offset, used, word, wordStart := []int{0}, 0, 0.0, 0.0, 0
	for _, part := range t {
		for i, r := range part.Text {
			at, width := offset+i, s.ems(string(r))
			if part.Code {
				width = max(width, 0.61)
			} else if part.Bold {
				width *= bold
			}
			switch {
			case r == '\n':
				starts, used, word, wordStart = append(starts, at+1), 0, 0, at+1
				continue
			case r == ' ':
				used, word, wordStart = used+width, 0, at+1
				continue
			case used+width > room && wordStart > starts[len(starts)-1]:
				starts, used = append(starts, wordStart), word
			case used+width > room:
				starts, used, word, wordStart = append(starts, at), 0, 0, at
			}
			used, word = used+width, word+width
		}
		offset += len(part.Text)
	}
	return starts
}

// height is what a text takes in a column, in points.
func (s style) height(t text, size, width float64) float64 {
	return float64(len(s.wrap(t, width/size))) * size * leading
}

// shrink is the largest type, up to size, in which a bold text fits a box.
func (s style) shrink(t text, size float64, b box) float64 {
	for size > 7 && s.height(t, size, b.W/bold) > b.H {
		size--
	}
	return size
}
