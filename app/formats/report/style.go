package report

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

// colour is red, green and blue, each from 0 to 255. It prints as RRGGBB.
type colour [3]float64

func (c colour) String() string { return fmt.Sprintf("%02X%02X%02X", int(c[0]), int(c[1]), int(c[2])) }

func rgb(n int) colour { return colour{float64(n >> 16), float64(n >> 8 & 255), float64(n & 255)} }

func (c colour) mix(other colour, share float64) colour {
	for i := range c {
		c[i] = math.Round(c[i] + (other[i]-c[i])*share)
	}
	return c
}

// luminance and contrast are those of WCAG 2.
func (c colour) luminance() (sum float64) {
	for i, weight := range []float64{0.2126, 0.7152, 0.0722} {
		if v := c[i] / 255; v <= 0.04045 {
			sum += weight * v / 12.92
		} else {
			sum += weight * math.Pow((v+0.055)/1.055, 2.4)
		}
	}
	return sum
}

func (c colour) contrast(other colour) float64 {
	a, b := c.luminance()+0.05, other.luminance()+0.05
	return max(a/b, b/a)
}

// ink is black or white, whichever reads better on the colour.
func (c colour) ink() colour {
	if white := rgb(0xFFFFFF); c.contrast(white) >= 4.5 {
		return white
	}
	return colour{}
}

// against darkens or lightens the colour until it has some contrast with a background.
func (c colour) against(background colour, contrast float64) colour {
	for share := 0.0; share < 1; share += 0.02 {
		if mixed := c.mix(background.ink(), share); mixed.contrast(background) >= contrast {
			return mixed
		}
	}
	return background.ink()
}

func (c colour) distance(other colour) float64 {
	return math.Hypot(math.Hypot(c[0]-other[0], c[1]-other[1]), c[2]-other[2])
}

// style is a brand, worked out so that everything stays readable whatever the accent.
type style struct {
	Dark                           bool
	Font                           string
	Paper, Panel, Rule, Muted, Ink colour
	Accent, OnAccent               colour
	Strong                         colour   // the accent, as text on paper
	Series                         []colour // the accent, as a mark on paper, and then the other series
	breadth                        float64  // of the font, beside Arial
}

var (
	notInFontName = regexp.MustCompile(`[^\pL\d -]`)
	narrowFonts   = []string{"arial", "helvetica", "calibri", "liberation sans", "times new roman"}
	palette       = []int{0x3B6FD4, 0xE8913A, 0x2A9D8F, 0x8A94A6, 0x9163CB, 0xD1495B, 0x7FA83A, 0x5BB8E0, 0xD978B4, 0x9C6B43, 0xC9AD1E, 0x44546A}
)

func newStyle(brand Brand, dark bool) style {
	s := style{Paper: rgb(0xFFFFFF), Panel: rgb(0xF3F5F8), Rule: rgb(0xD9DDE4), Muted: rgb(0x586070), Ink: rgb(0x1B2130)}
	if dark {
		s = style{Dark: true, Paper: rgb(0x141821), Panel: rgb(0x212734), Rule: rgb(0x3A4253), Muted: rgb(0xAAB2C2), Ink: rgb(0xF2F4F8)}
	}
	s.Font, s.breadth = cmp.Or(oneLine(notInFontName.ReplaceAllString(brand.Font, "")), "Arial"), 1.16
	if slices.Contains(narrowFonts, strings.ToLower(s.Font)) {
		s.breadth = 1
	}
	accent := 0x3B5BDB
	_, _ = fmt.Sscanf(brand.Accent, "#%06x", &accent) // a brand without an accent keeps ours
	s.Accent = rgb(accent & 0xFFFFFF)
	s.OnAccent, s.Strong = s.Accent.ink(), s.Accent.against(s.Panel, 4.5)
	s.Series = []colour{s.Accent.against(s.Paper, 2.2)}
	for _, n := range palette {
		s.Series = append(s.Series, rgb(n).against(s.Paper, 2.2))
	}
	// The accent takes the place of the colour that is most like it.
	twin := slices.MinFunc(s.Series[1:], func(a, b colour) int { return cmp.Compare(a.distance(s.Series[0]), b.distance(s.Series[0])) })
	at := slices.Index(s.Series[1:], twin) + 1
	s.Series = slices.Delete(s.Series, at, at+1)
	return s
}
