package report

import (
	"fmt"
	"math"
	"slices"
)

// line is a paragraph on a slide.
type line struct {
	paragraph
	Size, Indent float64
	Start        int // the number at which its list starts in this shape
	Note         bool
}

func (k *deck) noteHeight(note string, width float64) float64 {
	if note == "" {
		return 0
	}
	return k.Style.height(plain(note), noteSize, width) + 6
}

func (k *deck) note(note string, place box) {
	if note != "" {
		k.put(&shape{Box: place, Lines: []line{{paragraph: paragraph{Text: plain(note)}, Size: noteSize, Note: true}}})
	}
}

func newLine(p paragraph) line {
	l := line{paragraph: p, Size: bodySize, Indent: float64(p.Depth * listIndent), Start: p.Number}
	if p.Code {
		l.Size = 13
	} else if p.Depth > 1 {
		l.Size = 16
	}
	if p.Quote {
		l.Indent += listIndent
	}
	if p.List > 0 {
		l.Indent += 12
	}
	return l
}

func (k *deck) lineHeight(l line, width float64) float64 {
	return k.Style.height(l.Text, l.Size, width-l.Indent) + 10
}

// write adds a paragraph to the slide's text. One that is long and does not fit is split between its lines.
func (k *deck) write(p paragraph) {
	if p.Item && p.List > 0 && (p.Number < 1 || p.Number > math.MaxInt16) { // past PowerPoint's own numbering
		p.Text, p.Item = slices.Concat(plain(fmt.Sprint(p.Number, ". ")), p.Text), false
	}
	l := newLine(p)
	height := k.lineHeight(l, bodyBox.W)
	s := k.textShape(min(height, bodyBox.H/3))
	room := bodyBox.Y + bodyBox.H - s.Box.Y - s.Box.H
	var rest text
	if starts, n := k.Style.wrap(l.Text, (bodyBox.W-l.Indent)/l.Size), max(1, int((room-10)/(l.Size*leading))); height > room && n < len(starts) {
		l.Text, rest = p.Text.slice(0, starts[n]).trim("\n"), p.Text.slice(starts[n], math.MaxInt)
		height = room
	}
	if at := slices.IndexFunc(s.Lines, func(other line) bool { return other.Item && other.List == l.List }); at >= 0 {
		l.Start = s.Lines[at].Start
	}
	s.Lines, s.Box.H = append(s.Lines, l), s.Box.H+height
	if k.y = s.Box.Y + s.Box.H + gap/2; rest != nil && len(k.slides) <= maxSlides {
		p.Text, p.Item = rest, false
		k.write(p)
	}
}

// textShape is the open text with room for some more. A slide's first is its body placeholder.
func (k *deck) textShape(height float64) *shape {
	if shapes := k.current().Shapes; shapes != nil {
		if last := shapes[len(shapes)-1]; last.Lines != nil && !last.Lines[0].Note && k.free().H+gap/2 >= height {
			return last
		}
	}
	k.need(height)
	s := &shape{Box: box{bodyBox.X, k.y, bodyBox.W, 0}, Placeholder: k.current().layout != textLayout}
	k.current().layout = textLayout
	k.put(s)
	return s
}
