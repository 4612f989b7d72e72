package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/shopspring/decimal"

	"deskhand/app/formats"
)

// ReadCells is [Read] for a caller who takes the values one by one, with every digit, from each table's Cells.
func ReadCells(ctx context.Context, programs formats.Programs, name string, data []byte, choices Choices) ([]*Table, error) {
	choices.cells = true
	return Read(ctx, programs, name, data, choices)
}

// Cells are a table's values, by row and column from 0. Its errors are phrases that follow a column's name.
type Cells struct {
	columns []*column
	choices Choices
}

var errEmpty = errors.New("has no value")

// Len counts the rows.
func (c *Cells) Len() int { return len(c.columns[0].body) }

// Line is a row's number in its file.
func (c *Cells) Line(row int) int { return int(c.columns[0].body[row].line) }

// Text is a cell as it is written.
func (c *Cells) Text(row, column int) string { return shown(c.columns[column].at(row)) }

// Columns gives each column the kind in which [Cells.Spelled] writes it.
func (c *Cells) Columns() []Column {
	all := make([]Column, len(c.columns))
	for i, column := range c.columns {
		all[i] = Column{Name: column.name(), Kind: column.plainKind()}
	}
	return all
}

func (c *column) plainKind() Kind {
	switch {
	case c.kind == Integer && c.ways != either && c.unit != "%":
		if c.places[c.ways.index()] > 0 {
			return Decimal
		}
		return Integer
	case c.kind == Date && c.ways != either:
		return Date
	}
	return Text
}

// Spelled is a cell as a [Result] holds it. Amounts and dates that are clear are written plainly, and the rest stays as it is.
func (c *Cells) Spelled(row, column int) string {
	of := c.columns[column]
	switch cell, kind := of.at(row), of.plainKind(); {
	case kind == Text:
		return shown(cell)
	case isMissing(cell):
		return ""
	case kind == Date:
		return readDate(cell).day(of.ways).Format(time.DateOnly)
	default:
		exact := readNumber(cell).exact(of.ways)
		return exact.StringFixed(-exact.Exponent())
	}
}

func (d date) day(way ways) time.Time {
	return time.Unix(0, 0).UTC().AddDate(0, 0, int(d.days[way.index()]))
}

// reading settles a column even if a stray word has made it text. It is either when there is nothing to go by.
func (c *column) reading(kinds func(Kind) bool, chosen string, allows func(cell string) ways) ways {
	if kinds(c.kind) {
		return c.ways
	}
	allowed := either
	for row := range c.body {
		allowed &= cmp.Or(allows(c.at(row)), either)
	}
	if allowed == first || allowed == second {
		return allowed
	}
	return cmp.Or(choiceNames[chosen], either)
}

// Numbers returns what reads a column's cells as numbers. 15% is 0.15, with percent set.
func (c *Cells) Numbers(column int) func(row int) (value decimal.Decimal, percent bool, err error) {
	of, units := c.columns[column], map[string]bool{}
	way := of.reading(Kind.Numeric, c.choices.Decimal, func(cell string) ways {
		n := readNumber(cell)
		if n.unit != "" {
			units[n.unit] = true
		}
		return n.ways
	})
	return func(row int) (none decimal.Decimal, _ bool, _ error) {
		cell := of.at(row)
		n := readNumber(cell)
		switch read := cmp.Or(n.ways&way, n.ways); {
		case cell == "":
			return none, false, errEmpty
		case n.ways == 0:
			return none, false, fmt.Errorf("has %.40q, which is not a number", shown(cell))
		case n.unit != "" && (len(units) > 1 || units[marked]):
			return none, false, fmt.Errorf("has %.40q among amounts that are marked in other ways", shown(cell))
		case read == either && n.places[0] != n.places[1]:
			return none, false, errors.New(numberReadings(cell))
		default:
			return n.exact(read), n.unit == "%", nil
		}
	}
}

// Dates returns what reads a column's cells as days.
func (c *Cells) Dates(column int) func(row int) (time.Time, error) {
	of := c.columns[column]
	way := of.reading(func(k Kind) bool { return k == Date || k == Moment }, c.choices.Dates, func(cell string) ways { return readDate(cell).ways })
	return func(row int) (none time.Time, _ error) {
		cell := of.at(row)
		d := readDate(cell)
		switch read := cmp.Or(d.ways&way, d.ways); {
		case cell == "":
			return none, errEmpty
		case d.ways == 0 && isNumber(cell):
			return none, fmt.Errorf("has the number %.40s; format the column as dates and save it again", shown(cell))
		case d.ways == 0:
			return none, fmt.Errorf("has %.40q, which is not a date", shown(cell))
		case read == either && d.days[0] != d.days[1]:
			return none, errors.New(dateReadings(cell))
		default:
			return d.day(read), nil
		}
	}
}

func numberReadings(cell string) string {
	n := readNumber(cell)
	return fmt.Sprintf(`%q is %s with decimal "point", and %s with decimal "comma"`, cell, n.exact(first), n.exact(second))
}

func dateReadings(cell string) string {
	d := readDate(cell)
	return fmt.Sprintf(`%q is %s with dates "day_first", and %s with dates "month_first"`, cell, d.spelled(first), d.spelled(second))
}
