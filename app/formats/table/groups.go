package table

import (
	"slices"

	"github.com/shopspring/decimal"
)

// Reports name a group once, above or beside its rows. A table needs that name in each of them.

// rewritten is a row with other cells, of which at least one is filled.
func (g *grid) rewritten(r row, cells []string) row {
	r.block, r.first, r.width = 0, uint32(len(g.ends)), uint32(len(cells)) //nolint:gosec // input is limited far below 4 GB
	for _, cell := range cells {
		g.add(cell)
	}
	return r
}

func (l *layout) with(r row, column int, cell string) row {
	cells := l.cells(r)
	cells = append(cells, make([]string, max(column+1-len(cells), 0))...)
	cells[column] = cell
	return l.rewritten(r, cells)
}

// addGroups makes a column of the headings among the rows, and removes them.
func (l *layout) addGroups(name string, heading func(row) string, current string) {
	taken := map[string]bool{}
	for _, known := range l.names {
		taken[lower(known)] = true
	}
	l.names = append(l.names, Unique(name, taken))
	kept := l.body[:0]
	for _, r := range l.body {
		if title := heading(r); title != "" {
			current = title
		} else {
			kept = append(kept, l.with(r, len(l.names)-1, current))
		}
	}
	l.body = kept
	l.note("The column %q holds the heading that each row stands under.", l.names[len(l.names)-1])
}

// liftParents recognises a compact pivot table, whose rows add up to twice its total since each group's sum stands above it.
func (l *layout) liftParents(total row) bool {
	body, label := l.body[:len(l.body)-1], slices.Index(l.cells(total), l.totalLabel(total))
	for column := 0; column < len(l.names) && len(body) <= reportRows; column++ {
		for _, way := range []ways{first, second} {
			parents := map[row]bool{}
			var open, all decimal.Decimal
			for _, r := range body {
				if amount := l.amount(r, column, way); open.IsZero() && !amount.IsZero() {
					parents[r], open, all = true, amount, all.Add(amount)
				} else {
					open = open.Sub(amount)
				}
			}
			if len(parents) > 0 && open.IsZero() && all.Equal(l.amount(total, column, way)) {
				l.body = body
				l.addGroups("group", func(r row) string {
					if parents[r] {
						return shown(l.cell(r, label))
					}
					return ""
				}, "")
				l.body = append(l.body, total)
				return true
			}
		}
	}
	return false
}

// fillLabels repeats the labels of the first columns down their groups, where the table shows that it is grouped:
// by subtotals, or by labels that stand on rows of their own. Otherwise it points the blanks out.
func (l *layout) fillLabels(grouped bool) {
	for column := 0; column < min(len(l.names), labelWithin) && len(l.body) > 1; column++ {
		if l.names[column] == "" {
			continue
		}
		top := l.cell(l.body[0], column)
		if top == "" || isNumber(top) && !grouped || !slices.ContainsFunc(l.body[:min(len(l.body), reportRows)], func(r row) bool { return l.cell(r, column) == "" }) {
			return
		}
		isHeading := func(r row) bool { return l.cell(r, column) != "" && len(l.filled(r)) == 1 }
		headed := !slices.ContainsFunc(l.body, func(r row) bool { return l.cell(r, column) != "" && !isHeading(r) })
		if !headed && (!grouped || column == len(l.names)-1 || isNumber(top) && column > 0) {
			l.note("Column %q is empty in some rows. If a value there stands for the rows below it too, fill it down before grouping.", l.names[column])
			return
		}
		kept := l.body[:0]
		for _, r := range l.body {
			if label := l.cell(r, column); label == "" {
				kept = append(kept, l.with(r, column, top))
			} else if top = label; !isHeading(r) {
				kept = append(kept, r)
			}
		}
		l.body = kept
		l.note("Each value of column %q was repeated in the empty cells below it.", l.names[column])
	}
}
