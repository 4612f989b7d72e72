package report

import "slices"

// In points.
const (
	bodySize   = 18
	noteSize   = 11
	gap        = 16
	listIndent = 22
	sideWidth  = 340 // of what stands beside a chart
	minFigure  = 240 // the least height of a chart or a picture
	tallFigure = 300 // and of a chart of many bars
)

// slideBars is the most labels that can be read down one slide.
const slideBars = 22

type slide struct {
	layout
	Number    int
	Title     text
	TitleSize float64 // 0 keeps the layout's
	Shapes    []*shape
}

// Alone reports whether the slide has only its body, which then keeps the layout's place.
func (s *slide) Alone() bool { return len(s.Shapes) == 1 }

// shape holds one of Lines, Table, Chart and Picture.
type shape struct {
	Box         box
	Lines       []line
	Placeholder bool
	Table       *fitted
	Heights     []float64 // of the table's header, and then of its rows
	Chart       *chart
	Picture     *picture
}

// deck lays sections out on slides, from the top down.
type deck struct {
	*document
	slides  []*slide
	heading text
	y       float64
}

func paginate(d *document) ([]*slide, error) {
	k := &deck{document: d, heading: plain(d.Title)}
	k.open(coverLayout, k.heading)
	for _, s := range d.Sections {
		if s.Heading != nil {
			k.heading = s.Heading
		}
		if len(s.Blocks) == 0 {
			k.open(dividerLayout, k.heading)
			continue
		}
		k.open(figureLayout, k.heading)
		for rest := s.Blocks; len(rest) > 0 && len(k.slides) <= maxSlides; {
			used, err := k.place(rest)
			if err != nil {
				return nil, err
			}
			rest = rest[used:]
		}
	}
	return k.slides, nil
}

func (k *deck) open(l layout, title text) {
	size, place := 26.0, titleBox
	switch l {
	case coverLayout:
		size, place = 40, coverBox
	case dividerLayout:
		size, place = 34, dividerBox
	}
	s := &slide{layout: l, Number: len(k.slides) + 1, Title: title}
	if fitting := k.Style.shrink(title, size, place); fitting < size {
		s.TitleSize = fitting
	}
	k.slides, k.y = append(k.slides, s), bodyBox.Y
}

func (k *deck) current() *slide { return k.slides[len(k.slides)-1] }

// free is the part of the slide that is still empty.
func (k *deck) free() box { return box{bodyBox.X, k.y, bodyBox.W, bodyBox.Y + bodyBox.H - k.y} }

// need goes on to a further slide unless this one has the room, or is empty.
func (k *deck) need(height float64) {
	if k.free().H < height && k.current().Shapes != nil {
		k.open(figureLayout, slices.Concat(k.heading, plain(" "+k.Locale.Words.Continued)))
	}
}

func (k *deck) put(s *shape) {
	k.current().Shapes = append(k.current().Shapes, s)
	k.y = max(k.y, s.Box.Y+s.Box.H+gap)
}

// place lays out the first block, perhaps with the next, and tells how many it took.
func (k *deck) place(blocks []block) (int, error) {
	first := blocks[0]
	if first.Paragraph != nil {
		k.write(*first.Paragraph)
		return 1, nil
	}
	if len(blocks) > 1 && k.pair(first, blocks[1], blocks[2:]) {
		return 2, nil
	}
	if first.Grid != nil {
		return 1, k.table(first.Grid)
	}
	if c := first.Chart; c != nil && c.Horizontal && len(c.Labels) > slideBars {
		for _, part := range c.split(slideBars) {
			k.put(&shape{Box: k.reserve(tallFigure, nil), Chart: part})
		}
		return 1, nil
	}
	least := float64(minFigure)
	if first.Chart != nil {
		least = min(first.Chart.height(), tallFigure)
	}
	place, beside := k.besideText(least)
	if !beside {
		place = k.reserve(least, blocks[1:])
	}
	if first.Chart != nil {
		k.put(&shape{Box: place, Chart: first.Chart})
		return 1, nil
	}
	caption := k.noteHeight(first.Picture.Caption, place.W)
	b := first.Picture.within(box{place.X, place.Y, place.W, max(place.H-caption, place.H/2)})
	b.X += (place.W - b.W) / 2
	k.put(&shape{Box: b, Picture: first.Picture})
	k.note(first.Picture.Caption, box{b.X, b.Y + b.H, place.X + place.W - b.X, caption})
	return 1, nil
}

// reserve finds a figure's place, and leaves room under it for the text that follows if that is short.
func (k *deck) reserve(least float64, following []block) box {
	k.need(least)
	place, after := k.free(), float64(gap)
	for _, b := range following {
		if b.Paragraph == nil {
			return place
		}
		after += k.lineHeight(newLine(*b.Paragraph), place.W)
	}
	if len(following) > 0 && place.H-after >= least {
		place.H -= after + 1
	}
	return place
}

// besideText narrows a slide's text, if that leaves no room under it but would leave room beside it.
func (k *deck) besideText(least float64) (box, bool) {
	shapes := k.current().Shapes
	if len(shapes) != 1 || shapes[0].Lines == nil || k.free().H >= least {
		return box{}, false
	}
	var height float64
	for _, l := range shapes[0].Lines {
		height += k.lineHeight(l, sideWidth)
	}
	if height > bodyBox.H {
		return box{}, false
	}
	shapes[0].Box.W, shapes[0].Box.H = sideWidth, bodyBox.H
	return box{bodyBox.X + sideWidth + 2*gap, bodyBox.Y, bodyBox.W - sideWidth - 2*gap, bodyBox.H}, true
}
