package table

import (
	"regexp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
)

const (
	totalWords = `(grand |sub-? ?)?(totals?|totais)( geral| general)?|soma|sum`
	// labelWithin is how many columns a total's label is looked for in.
	labelWithin = 4
	mostTotals  = 20_000
)

var (
	onlyTotal = regexp.MustCompile(`(?i)^(` + totalWords + `):?$`)
	withTotal = regexp.MustCompile(`(?i)^(` + totalWords + `)($|[ :(])| (` + totalWords + `):?$`)
)

// mayBeTotal spares nearly every cell the pattern.
func mayBeTotal(cell string) bool {
	if len(cell) < 3 {
		return false
	}
	switch [3]byte{cell[0] | ' ', cell[1] | ' ', cell[2] | ' '} { // in lower case
	case [3]byte{'t', 'o', 't'}, [3]byte{'s', 'u', 'b'}, [3]byte{'s', 'u', 'm'}, [3]byte{'s', 'o', 'm'}, [3]byte{'g', 'r', 'a'}:
		return true
	}
	cell = strings.TrimSuffix(cell, ":")
	return cell[len(cell)-1]|' ' == 'l' && cell[len(cell)-2]|' ' == 'a'
}

func (l *layout) totalLabel(r row) string {
	for i := range min(int(r.width), labelWithin) {
		if cell := l.cell(r, i); mayBeTotal(cell) && withTotal.MatchString(cell) {
			return cell
		}
	}
	return ""
}

// dropTotals removes the rows that add up those above them, which any sum would count twice.
// A label is not enough, since a customer may be called Total: the amounts must agree.
func (l *layout) dropTotals() {
	const stretch = 1 << 15
	found := make([][]int, len(l.body)/stretch+1)
	inParallel(len(found), func(n int) {
		for i := n * stretch; i < min((n+1)*stretch, len(l.body)); i++ {
			if l.totalLabel(l.body[i]) != "" {
				found[n] = append(found[n], i)
			}
		}
	})
	labelled := slices.Concat(found...)
	if len(labelled) == 0 || len(labelled) > mostTotals {
		return
	}
	totals := map[row]bool{}
	for column := range l.names {
		for _, way := range []ways{first, second} {
			l.findTotals(labelled, column, way, totals)
		}
	}
	var dropped []row
	for _, i := range labelled {
		if r := l.body[i]; totals[r] {
			dropped = append(dropped, r)
		} else if i == len(l.body)-1 && onlyTotal.MatchString(l.totalLabel(r)) {
			l.note("Row %s looks like a total but is not the sum of the rows above, so it was kept. Leave it out of sums.", l.quote(r))
		}
	}
	l.leaveOut("as totals of other rows", dropped)
	l.body = slices.DeleteFunc(l.body, func(r row) bool { return totals[r] })
}

// findTotals marks the labelled rows whose amount in a column is the sum of all rows since the start or an earlier total.
func (l *layout) findTotals(labelled []int, column int, way ways, totals map[row]bool) {
	if !slices.ContainsFunc(labelled, func(i int) bool { return readNumber(l.cell(l.body[i], column)).ways&way != 0 }) {
		return
	}
	var sum decimal.Decimal
	starts := map[string]int{"0": 0} // the running sum, and the count of rows, at each place where a group may have begun
	counted := 0
	for i, r := range l.body[:labelled[len(labelled)-1]+1] {
		var amount decimal.Decimal
		if n := readNumber(l.cell(r, column)); n.ways&way != 0 {
			amount = n.exact(way)
		}
		if _, has := slices.BinarySearch(labelled, i); has && !totals[r] && !amount.IsZero() {
			// One equal row above proves little, unless the label says nothing but "total" or leaves other cells empty.
			since, found := starts[sum.Sub(amount).Round(2).String()]
			sure := counted-since > 2 || onlyTotal.MatchString(l.totalLabel(r)) || i > 0 && len(l.filled(r)) < len(l.filled(l.body[i-1]))
			totals[r] = found && counted > since && (sure || counted-since == 2 && len(l.filled(r)) == 2)
		}
		if totals[r] {
			starts[sum.Round(2).String()] = counted
		} else {
			sum, counted = sum.Add(amount), counted+1
		}
	}
}
