package report

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"deskhand/app/formats/table"
)

// grid is a table: as it is shown, and as data for the kinds that sort and compute.
type grid struct {
	Head  []text
	Rows  [][]text
	Right []bool
	Note  string // says so when rows are missing
	Data  *table.Result
}

// All is the header and then the rows.
func (g *grid) All() [][]text { return append([][]text{g.Head}, g.Rows...) }

// Short reports whether a row of All is sure to fit on a page, and so need never be split.
func (g *grid) Short(row int) bool {
	return row == 0 || !slices.ContainsFunc(g.Rows[row-1], func(cell text) bool { return len(cell.String()) > 200 })
}

func (b *builder) queryGrid(result *table.Result) (*grid, error) {
	if b.kind == XLSX {
		return &grid{Data: result}, fitsSheet(result)
	}
	shown := *result
	shown.Rows = shown.Rows[:min(len(shown.Rows), b.rows)]
	if b.cells += len(shown.Rows) * len(shown.Columns); b.cells > maxCells {
		return nil, fmt.Errorf("the tables come to more than %d cells: select less, or use xlsx", maxCells)
	}
	return newGrid(&shown, b.Locale), nil
}

func newGrid(result *table.Result, l locale) *grid {
	g := &grid{Data: result, Rows: make([][]text, len(result.Rows))}
	for i := range result.Columns {
		c := l.column(result, i)
		g.Head, g.Right = append(g.Head, plain(caption(c.Name))), append(g.Right, !c.label)
		for r, row := range result.Rows {
			g.Rows[r] = append(g.Rows[r], plain(c.show(row[i])))
		}
	}
	if n := len(result.Rows); n < result.Total {
		g.Note = fmt.Sprintf(l.Words.FirstRows, l.number(strconv.Itoa(n)), l.number(strconv.Itoa(result.Total)))
	} else if n == 0 {
		g.Note = l.Words.NoRows
	}
	return g
}

var (
	amount          = regexp.MustCompile(`^(?:[-+(−]?(?:\p{Lu}{0,3}\p{Sc}\s?)?[-−]?\d[\d.,\s\x{a0}]*[%\p{Sc}kKM]?\)?|[-–—]?)$`)
	canonicalNumber = regexp.MustCompile(`^(?:-?(?:0|[1-9]\d*)(?:\.\d+)?)?$`)
)

// typedGrid is a table written in Markdown. It is shown as it was typed, and a column of it is data
// of a numeric kind when all of it reads as numbers in the site's format.
func typedGrid(head []text, rows [][]text, l locale) *grid {
	data := &table.Result{Rows: make([][]string, len(rows)), Total: len(rows)}
	g := &grid{Head: head, Rows: rows, Data: data}
	respell := strings.NewReplacer(l.group, "", " ", "", l.point, ".")
	isNumber := func(typed string) bool {
		digits := respell.Replace(typed)
		return canonicalNumber.MatchString(digits) && (strings.ReplaceAll(typed, " ", "\u00a0") == l.number(digits) ||
			typed == strings.Replace(digits, ".", l.point, 1))
	}
	for i, name := range head {
		for r, row := range rows {
			data.Rows[r] = append(data.Rows[r], row[i].String())
		}
		kind := table.Text
		g.Right = append(g.Right, i > 0 && every(data, i, amount.MatchString))
		if every(data, i, isNumber) {
			kind = table.Integer
			for _, row := range data.Rows {
				if row[i] = respell.Replace(row[i]); strings.Contains(row[i], ".") {
					kind = table.Decimal
				}
			}
		}
		data.Columns = append(data.Columns, table.Column{Name: name.String(), Kind: kind})
	}
	return g
}

// fitted is a grid with a type size and the widths of its columns, in points.
type fitted struct {
	*grid
	Size, Width float64
	Widths      []float64
	roomy       bool // no short cell wraps
}

// Padding is the room on each side of a cell's text.
func (f fitted) Padding() float64 { return f.Size / 2 }

// fit finds the largest type in which the grid is roomy. It fails if even the smallest would break a number.
func (g *grid) fit(s style, width, largest, smallest float64) (fitted, error) {
	// In ems: what each column must have, what it needs to be roomy, and what keeps it on one line.
	least, most := make([]float64, len(g.Head)), make([]float64, len(g.Head))
	all := g.All()
	var sumLeast, sumRoomy, sumMost float64
	for i := range g.Head {
		for r, row := range all {
			cell, weight := row[i].String(), 1.0
			if r == 0 || len(row[i]) > 0 && row[i][0].Bold {
				weight = bold
			}
			most[i] = max(most[i], s.ems(cell)*weight)
			if r > 0 && g.Right[i] {
				least[i] = max(least[i], s.ems(cell)*weight)
			}
			for word := range strings.FieldsSeq(cell) {
				least[i] = max(least[i], min(s.ems(word)*weight, 11))
			}
		}
		least[i], most[i] = least[i]+1.2, min(most[i], 45)+1.2
		most[i] = max(most[i], least[i])
		sumLeast, sumRoomy, sumMost = sumLeast+least[i], sumRoomy+max(least[i], min(most[i], 13)), sumMost+most[i]
	}
	f := fitted{grid: g, Size: min(largest, max(smallest, float64(int(width/sumRoomy))))}
	room := width / f.Size
	if f.roomy = sumRoomy <= room; sumLeast > room {
		return f, fmt.Errorf("the table that starts with the column %q is too wide for the page with its %d columns: "+
			"select fewer, or use xlsx or html", g.Head[0], len(g.Head))
	}
	for i := range g.Head {
		ems := most[i] * room / sumMost
		if sumMost > room {
			ems = least[i] + (most[i]-least[i])*(room-sumLeast)/(sumMost-sumLeast)
		}
		f.Widths = append(f.Widths, ems*f.Size)
	}
	f.Width = width
	return f, nil
}
