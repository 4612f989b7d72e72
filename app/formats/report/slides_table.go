package report

import (
	"fmt"
	"math"
)

// pair sets a chart and a small table side by side, whichever came first.
func (k *deck) pair(a, b block, following []block) bool {
	if a.Grid != nil {
		a, b = b, a
	}
	if a.Chart == nil || b.Grid == nil || b.Grid.Note != "" {
		return false
	}
	for size := 14.0; size >= 11; size-- {
		f, err := b.Grid.fit(k.Style, sideWidth, size, 11)
		heights := k.rowHeights(f)
		if room := k.free().H; err != nil || !f.roomy || sum(heights) > bodyBox.H || sum(heights) > room && room >= minFigure && size > 11 {
			continue
		}
		place := k.reserve(max(minFigure, sum(heights)), following)
		k.put(&shape{Box: box{place.X, place.Y, place.W - sideWidth - 2*gap, place.H}, Chart: a.Chart})
		k.put(&shape{Box: box{place.X + place.W - sideWidth, place.Y, sideWidth, sum(heights)}, Table: &f, Heights: heights})
		return true
	}
	return false
}

func sum(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}

func (k *deck) rowHeights(f fitted) (heights []float64) {
	for r, row := range f.All() {
		var height float64
		for i, width := range f.Widths {
			if width -= 2 * f.Padding(); r == 0 {
				width /= bold
			}
			height = max(height, k.Style.height(row[i], f.Size, width))
		}
		heights = append(heights, height+0.8*f.Size)
	}
	return heights
}

// table goes on over as many slides as it needs, each with the header.
func (k *deck) table(g *grid) error {
	size := 16.0
	if len(g.Rows) > 7 {
		size = 12
	}
	f, err := g.fit(k.Style, bodyBox.W, size, 9)
	if err != nil {
		return err
	}
	heights := k.rowHeights(f)
	head, rest, rows, note := heights[0], heights[1:], g.Rows, k.noteHeight(g.Note, bodyBox.W)
	if whole := sum(heights) + note; whole <= bodyBox.H/2 {
		k.need(whole)
	}
	for first := true; first || len(rows) > 0; first = false {
		k.need(head + sum(rest[:min(len(rest), 3)]) + note)
		place, n := k.free(), 0
		for n < len(rest) && head+sum(rest[:n+1])+note <= place.H {
			n++
		}
		if n == 0 && len(rows) > 0 {
			return fmt.Errorf("a row of the table that starts with the column %q is taller than a slide: shorten its text, or use docx", g.Head[0])
		}
		if len(rows)-n == 1 && n > 3 { // no row is left alone on a slide
			n--
		}
		page := f
		page.grid = &grid{Head: g.Head, Rows: rows[:n], Right: g.Right}
		place.H = head + sum(rest[:n])
		k.put(&shape{Box: place, Table: &page, Heights: append([]float64{head}, rest[:n]...)})
		k.note(g.Note, box{place.X, place.Y + place.H, place.W, note})
		if rows, rest = rows[n:], rest[n:]; len(rows) > 0 {
			k.need(math.Inf(1))
		}
	}
	return nil
}
