package report

import (
	"bytes"
	"fmt"
	"image"
	_ "image/jpeg" // for DecodeConfig
	_ "image/png"  // for DecodeConfig
	"strings"
	"unicode"
)

const maxPictureBytes = 10 << 20

// document is what every writer reads. Its queries are answered, and its strings are plain text.
type document struct {
	Title, Company, Footer, Date string
	Sections                     []*section
	Logo                         *picture
	Style                        style
	Locale                       locale
	request                      Request
}

// Byline is what stands under the title.
func (d *document) Byline() string {
	if d.Company == "" || d.Date == "" {
		return d.Company + d.Date
	}
	return d.Company + separator + d.Date
}

const separator = " · "

// section is a heading and what follows it. The first, and those after a rule, may have no heading.
type section struct {
	Heading text
	Level   int // from 1
	Blocks  []block
}

// block holds exactly one of its fields.
type block struct {
	Paragraph *paragraph
	Grid      *grid
	Chart     *chart
	Picture   *picture
}

type paragraph struct {
	Text        text
	Quote, Code bool
	Depth       int  // how many lists hold it
	Item        bool // it opens a list item, and so has a bullet or a number
	List        int  // tells numbered lists apart; 0 for bullets
	Number      int
}

type span struct {
	Text, Link         string
	Bold, Italic, Code bool
	Value              bool // the answer to a query
}

// Lines splits a span at its line breaks.
func (s span) Lines() []string { return strings.Split(s.Text, "\n") }

type text []span

func plain(s string) text { return text{{Text: s}} }

func (t text) String() string {
	if len(t) == 1 {
		return t[0].Text
	}
	var out strings.Builder
	for _, s := range t {
		out.WriteString(s.Text)
	}
	return out.String()
}

// slice is the part between two byte offsets of t.String().
func (t text) slice(from, to int) (part text) {
	for _, s := range t {
		n := len(s.Text)
		if s.Text = s.Text[min(max(from, 0), n):min(max(to, 0), n)]; s.Text != "" {
			part = append(part, s)
		}
		from, to = from-n, to-n
	}
	return part
}

func (t text) trim(cutset string) text {
	s := t.String()
	from := len(s) - len(strings.TrimLeft(s, cutset))
	return t.slice(from, max(from, len(strings.TrimRight(s, cutset))))
}

// clean drops what XML cannot hold, and the noncharacters that stand for directives.
func clean(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r == '\r' || r == '\v' || r == '\f':
			return '\n'
		case unicode.IsControl(r), r >= 0xFDD0 && unicode.Is(unicode.Noncharacter_Code_Point, r):
			return -1
		}
		return r
	}, strings.ReplaceAll(s, "\r\n", "\n"))
}

func oneLine(s string) string { return strings.Join(strings.Fields(clean(s)), " ") }

// shorten ends a label that is longer than n characters with an ellipsis.
func shorten(s string, n int) string {
	if runes := []rune(s); len(runes) > n {
		return strings.TrimSpace(string(runes[:n-1])) + "…"
	}
	return s
}

type picture struct {
	Caption, Format string
	Bytes           []byte
	width, height   float64
}

func newPicture(content []byte, caption string) (*picture, error) {
	config, format, err := image.DecodeConfig(bytes.NewReader(content))
	if err != nil || (format != "png" && format != "jpeg") || config.Width*config.Height == 0 || len(content) > maxPictureBytes {
		return nil, fmt.Errorf("it must be a PNG or JPEG of at most %d MB", maxPictureBytes>>20)
	}
	return &picture{caption, format, content, float64(config.Width), float64(config.Height)}, nil
}

// box is a place on a page, in points.
type box struct{ X, Y, W, H float64 }

// within is the picture at the top left of a box: in proportion, and at most a point to a pixel.
func (p *picture) within(b box) box {
	scale := min(b.W/p.width, b.H/p.height, 1)
	return box{b.X, b.Y, p.width * scale, p.height * scale}
}
