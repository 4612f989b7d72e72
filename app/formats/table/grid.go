package table

import (
	"fmt"
	"slices"
	"strings"
)

const (
	maxCells   = 40_000_000
	maxColumns = 2000
	// native starts a cell that its file stores as a number, so that its point is known to be a decimal one. No text holds it.
	native = "\x00"
)

var errTooLarge = fmt.Errorf("has more than %d columns or %d million cells; split it, or save it as Parquet", maxColumns, maxCells/1_000_000)

// grid is a sheet's cells as text.
type grid struct {
	name  string
	notes []string
	// headed is set when the first row is known to be the header, and the rest to be data.
	headed bool
	// ragged is set for text, where a row that is longer than the header has been split wrongly.
	ragged bool

	// The first block takes what is added. The others were read beside it.
	block
	more []*block
	rows []row
}

// block keeps cells in one string, since there may be millions.
type block struct {
	text strings.Builder
	ends []uint32
}

// row is a run of a block's cells, of which at least one is filled. Block 0 is the first.
type row struct {
	block, first, width, line uint32
}

// add appends a cell to the row that is being read.
func (b *block) add(cell string) {
	b.text.WriteString(trim(cell))
	b.ends = append(b.ends, uint32(b.text.Len())) //nolint:gosec // input is limited far below 4 GB
}

// join appends the rows of a grid that has one block.
func (g *grid) join(next *grid) {
	g.more, g.rows = append(g.more, &next.block), slices.Grow(g.rows, len(next.rows))
	for _, r := range next.rows {
		r.block = uint32(len(g.more)) //nolint:gosec // there are few
		g.rows = append(g.rows, r)
	}
}

func trim(s string) string {
	if s != "" && s[0] > ' ' && s[0] < 0x80 && s[len(s)-1] > ' ' && s[len(s)-1] < 0x80 {
		return s
	}
	return strings.Trim(s, " \t\n\r\u00a0\u202f\u200b\ufeff")
}

// endRow closes a row, and drops it if it is empty. line is its number in the file, from 1.
func (g *grid) endRow(line int) error {
	first := 0
	if n := len(g.rows); n > 0 {
		first = int(g.rows[n-1].first + g.rows[n-1].width)
	}
	if g.start(first) == uint32(g.text.Len()) { //nolint:gosec // as above
		g.ends = g.ends[:first]
		return nil
	}
	g.rows = append(g.rows, row{0, uint32(first), uint32(len(g.ends) - first), uint32(line)}) //nolint:gosec // as above
	if len(g.ends) > maxCells {
		return errTooLarge
	}
	return nil
}

func (b *block) start(cell int) uint32 {
	if cell == 0 {
		return 0
	}
	return b.ends[cell-1]
}

func (g *grid) cell(r row, column int) string {
	if column >= int(r.width) {
		return ""
	}
	b, i := &g.block, int(r.first)+column
	if r.block > 0 {
		b = g.more[r.block-1]
	}
	return b.text.String()[b.start(i):b.ends[i]]
}

// shown is a cell as a person would see it.
func shown(cell string) string { return strings.TrimPrefix(cell, native) }

func (g *grid) cells(r row) []string {
	cells := make([]string, r.width)
	for i := range cells {
		cells[i] = g.cell(r, i)
	}
	return cells
}

// filled lists a row's cells that are not empty.
func (g *grid) filled(r row) (cells []string) {
	for i := range int(r.width) {
		if cell := g.cell(r, i); cell != "" {
			cells = append(cells, cell)
		}
	}
	return cells
}

// quote names a row by its number and its start.
func (g *grid) quote(r row) string {
	return fmt.Sprintf("%d (%.60q)", r.line, strings.ReplaceAll(strings.Join(g.filled(r), " "), native, ""))
}

var lower = strings.ToLower
