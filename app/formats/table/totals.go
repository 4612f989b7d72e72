package table

import (
	"regexp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
)

const (
	totalWords = `(grand |overall |sub-? ?)?(totals?|totais|result)( geral| general)?|soma|sum|summe|gesamt`
	// labelWithin is how many columns a total's label is looked for in.
	labelWithin = 4
	// A table of up to reportRows may be a report, whose totals need not be labelled.
	reportRows = 20_000
)

var (
	onlyTotal = regexp.MustCompile(`(?i)^((` + totalWords + `):?|\*+|all \pL+|(balance )?(carried|brought) forward|a transportar|transporte)$`)
	withTotal = regexp.MustCompile(`(?i)^(` + totalWords + `|\*+)[ :(]| (` + totalWords + `):?$`)
	// plainTotal cannot be a category's name, so the last row is a total even when it does not add up.
	plainTotal = regexp.MustCompile(`(?i)^(grand |overall )?(totals?|totais)( geral| general)?:?$`)
)

// mayBeTotal spares nearly every cell the patterns.
func mayBeTotal(cell string) bool {
	if len(cell) < 3 || cell[0] == '*' {
		return cell != ""
	}
	switch string([]byte{cell[0] | ' ', cell[1] | ' ', cell[2] | ' '}) { // in lower case
	case "tot", "sub", "sum", "som", "gra", "ove", "res", "ges", "all", "bal", "car", "bro", "a t", "tra":
		return true
	}
	cell = strings.TrimSuffix(cell, ":")
	return strings.EqualFold(cell[len(cell)-2:], "al") || strings.EqualFold(cell[len(cell)-2:], "lt")
}

func (l *layout) totalLabel(r row) string {
	for i := range min(int(r.width), labelWithin) {
		if cell := l.cell(r, i); mayBeTotal(cell) && (onlyTotal.MatchString(cell) || withTotal.MatchString(cell)) {
			return cell
		}
	}
	return ""
}

func isNumber(cell string) bool { return readNumber(cell).ways != 0 }
func isDate(cell string) bool   { return readDate(cell).ways != 0 }

// fewestAbove is how many rows a row must be the sum of to count as their total, by how much it looks like one. Zero is never.
func (l *layout) fewestAbove(i int) int {
	label := l.totalLabel(l.body[i])
	if label == "" && (len(l.body) > reportRows || i == 0) {
		return 0
	}
	cells, above := l.filled(l.body[i]), l.filled(l.body[max(i-1, 0)])
	switch {
	case label == "" && len(cells) < len(above) && !slices.ContainsFunc(cells, func(cell string) bool { return !isNumber(cell) }) &&
		l.cell(l.body[i], slices.IndexFunc(l.cells(l.body[0]), func(cell string) bool { return cell != "" })) == "":
		return 2 // amounts alone, as AutoSum leaves them
	case label == "", strings.EqualFold(label, "transporte") && !strings.EqualFold(l.totalLabel(l.body[max(i-1, 0)]), "a transportar"):
		return 0 // by itself, that word is a kind of expense
	case i > 0 && strings.EqualFold(label[:min(len(label), 4)], "all "):
		return 2
	case slices.ContainsFunc(cells, isDate):
		return 3 // more likely a purchase from a firm called Total
	case onlyTotal.MatchString(label) || len(cells) < len(above) || len(cells) == 2 && label[0] == '*':
		return 1
	case len(cells) == 2:
		return 2
	}
	return 3
}

// dropTotals removes the rows that add up others, which any sum would count twice. A label is not enough, since
// a customer may be called Total: the amounts must agree. It reports whether the table had subtotals.
func (l *layout) dropTotals() (grouped bool) {
	if len(l.body) < 2 {
		return false
	}
	const stretch = 1 << 15
	fewest, last := make([]uint8, len(l.body)), len(l.body)-1
	inParallel(last/stretch+1, func(n int) {
		for i := n * stretch; i < min((n+1)*stretch, len(l.body)); i++ {
			fewest[i] = uint8(l.fewestAbove(i)) //nolint:gosec // at most 3
		}
	})
	totals := map[row]bool{}
	for column := range l.names {
		for _, way := range []ways{first, second} {
			l.findTotals(fewest, column, way, totals)
		}
	}
	if end := l.body[last]; !totals[end] && fewest[last] == 1 && plainTotal.MatchString(l.totalLabel(end)) {
		if totals[end] = true; !l.liftParents(end) {
			l.note("The file's own total, row %s, is not the sum of the rows above: some may be rounded, filtered or missing.", l.quote(end))
		}
	}
	var dropped []row
	for i, r := range l.body {
		if len(totals) > 0 && totals[r] {
			dropped, grouped = append(dropped, r), grouped || i > 0 && i < len(l.body)-1
			if beside, found := l.besideGap(r); found {
				l.body[i] = beside
			}
		}
	}
	if l.leaveOut("as totals of other rows", dropped); len(dropped) > 0 {
		l.body = slices.DeleteFunc(l.body, func(r row) bool { return totals[r] })
	}
	return grouped
}

func (l *layout) amount(r row, column int, way ways) decimal.Decimal {
	if n := readNumber(l.cell(r, column)); n.ways&way != 0 {
		return n.exact(way)
	}
	return decimal.Zero
}

// findTotals marks the rows whose amount in a column is the sum of all rows since the start or an earlier total,
// and a first row that is the sum of all the rest.
func (l *layout) findTotals(fewest []uint8, column int, way ways, totals map[row]bool) {
	worthIt := false
	for i, n := range fewest {
		worthIt = worthIt || n > 0 && !totals[l.body[i]] && !l.amount(l.body[i], column, way).IsZero()
	}
	var sum decimal.Decimal
	starts, counted := map[string]int{"0": 0}, 0 // the count of rows, by the running sum, wherever a group may have begun
	for i := 0; worthIt && i < len(l.body); i++ {
		r := l.body[i]
		amount := l.amount(r, column, way)
		if fewest[i] > 0 && !totals[r] && !amount.IsZero() {
			if since, found := starts[sum.Sub(amount).Round(2).String()]; found && counted-since >= int(fewest[i]) {
				totals[r] = true
			}
		}
		if totals[r] {
			starts[sum.Round(2).String()] = counted
		} else if !amount.IsZero() {
			sum, counted = sum.Add(amount), counted+1
		}
	}
	if top := l.amount(l.body[0], column, way); fewest[0] == 1 && counted > 2 && sum.Equal(top.Add(top)) {
		totals[l.body[0]] = true
	}
}

// besideGap keeps the part of a total's row that belongs to another table, beyond an empty column.
func (l *layout) besideGap(r row) (row, bool) {
	cells := l.cells(r)
	label := slices.Index(cells, l.totalLabel(r))
	for gap := label + 1; label >= 0 && gap < min(len(l.names), len(cells)); gap++ {
		if l.names[gap] == "" && slices.ContainsFunc(cells[gap:], func(cell string) bool { return cell != "" && !isNumber(cell) }) {
			clear(cells[:gap])
			return l.rewritten(r, cells), true
		}
	}
	return r, false
}
