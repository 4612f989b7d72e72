package table

import (
	"runtime"
	"slices"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"golang.org/x/sync/errgroup"
)

var choiceNames = map[string]ways{"point": first, "comma": second, "day_first": first, "month_first": second}

// typed makes a file's grids into tables. They are read together, since one column may show how all are written.
func typed(grids []*grid, choices Choices) ([]*Table, error) {
	grids = slices.DeleteFunc(grids, func(g *grid) bool { return len(g.rows) == 0 })
	tables, columns := make([]*Table, len(grids)), make([][]*column, len(grids))
	for i, g := range grids {
		l, err := layOut(g)
		if tables[i] = (&Table{Sheet: g.name}); err != nil && len(grids) == 1 {
			return nil, err
		} else if err != nil {
			tables[i].Problem = err.Error()
			continue
		}
		if !g.headed {
			l.dropTotals()
		}
		for index, name := range l.names {
			if name != "" {
				columns[i] = append(columns[i], &column{layout: l, index: index})
			}
		}
	}
	all := slices.Concat(columns...)
	inParallel(len(all), func(i int) { all[i].survey() })
	numbers, dates := evidence(all)
	for i, t := range tables {
		for _, c := range columns[i] {
			chosen, elsewhere := choiceNames[choices.Dates], dates
			if c.kind == Integer {
				chosen, elsewhere = choiceNames[choices.Decimal], numbers
			}
			if c.kind == Text {
				continue
			} else if readings := c.settle(chosen, elsewhere); readings != "" {
				if t.Unclear == nil {
					t.Unclear = map[string]string{}
				}
				t.Unclear[c.name()] = readings
			}
		}
		t.fill(grids[i], columns[i])
	}
	return tables, nil
}

func inParallel(count int, work func(int)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range count {
		group.Go(func() error { work(i); return nil })
	}
	_ = group.Wait() // none fails
}

// evidence gathers the readings that columns have shown. Where they disagree, it is both, and so no help.
func evidence(columns []*column) (numbers, dates ways) {
	for _, c := range columns {
		switch {
		case c.kind == Text || !c.told || c.ways == either:
		case c.kind == Integer:
			numbers |= c.ways
		default:
			dates |= c.ways
		}
	}
	if dates == 0 && numbers == second {
		dates = first // no place that writes a decimal comma puts the month first
	}
	return numbers, dates
}

func (t *Table) fill(g *grid, columns []*column) {
	fields, arrays, rows := make([]arrow.Field, len(columns)), make([]arrow.Array, len(columns)), 0
	inParallel(len(columns), func(i int) { arrays[i] = columns[i].values() })
	t.Notes = g.notes
	for i, c := range columns {
		fields[i], rows = arrow.Field{Name: c.name(), Type: arrays[i].DataType(), Nullable: true}, len(c.body)
		t.Notes = append(t.Notes, c.notes...)
	}
	t.record = array.NewRecordBatch(arrow.NewSchema(fields, nil), arrays, int64(rows))
}

type builder[T any] interface {
	Reserve(int)
	Append(T)
	AppendNull()
	NewArray() arrow.Array
}

func build[T any](c *column, b builder[T], value func(cell string) T) arrow.Array {
	b.Reserve(len(c.body))
	for _, r := range c.body {
		if cell := c.cell(r, c.index); cell == "" || c.kind != Text && (c.ways == either || isMissing(cell)) {
			b.AppendNull()
		} else {
			b.Append(value(cell))
		}
	}
	return b.NewArray()
}

var heap = memory.NewGoAllocator()

func (c *column) values() arrow.Array {
	way := c.ways.index()
	switch c.kind {
	case Integer:
		return c.numbers()
	case Bool:
		return build(c, array.NewBooleanBuilder(heap), func(cell string) bool { return truths[lower(cell)] })
	case Date:
		return build(c, array.NewDate32Builder(heap), func(cell string) arrow.Date32 { return arrow.Date32(readDate(cell).days[way]) })
	case Moment:
		if c.zones {
			c.note("has times in several zones, so all are given in UTC.")
		}
		return build(c, array.NewTimestampBuilder(heap, &arrow.TimestampType{Unit: arrow.Microsecond}), func(cell string) arrow.Timestamp {
			d := readDate(cell)
			if c.zones {
				d.clock -= d.offset
			}
			return arrow.Timestamp(int64(d.days[way])*day.Microseconds() + int64(d.clock/time.Microsecond))
		})
	}
	texts, bytes := array.NewStringBuilder(heap), 0
	for _, r := range c.body {
		bytes += len(c.cell(r, c.index))
	}
	texts.ReserveData(bytes)
	return build(c, texts, shown)
}

// mostPlaces is where exactness ends: a value with more is the outcome of a division, not an amount that someone set.
const mostPlaces = 12

func (c *column) numbers() arrow.Array {
	way := c.ways.index()
	places := c.places[way]
	digits := c.whole[way] + places
	if c.unit == "%" {
		c.note("holds percentages as fractions: 15%% is 0.15.")
	} else if c.unit != "" {
		c.note("is in %s.", c.unit)
	}
	if digits > mostDigits || places > mostPlaces && digits <= 2*shortDigits-mostPlaces {
		return build(c, array.NewFloat64Builder(heap), func(cell string) float64 { return readNumber(cell).exact(c.ways).InexactFloat64() })
	}
	scaled := func(cell string) int64 {
		n := readNumber(cell)
		value := int64(n.digits) //nolint:gosec // it has at most 18 digits
		for range places - n.places[way] {
			value *= 10
		}
		if n.negative {
			return -value
		}
		return value
	}
	scale := int32(places) //nolint:gosec // at most mostDigits
	switch {
	case digits > shortDigits:
		return build(c, array.NewDecimal128Builder(heap, &arrow.Decimal128Type{Precision: mostDigits, Scale: scale}), func(cell string) decimal128.Num {
			return decimal128.FromBigInt(readNumber(cell).exact(c.ways).Shift(scale).BigInt())
		})
	case places == 0:
		return build(c, array.NewInt64Builder(heap), scaled)
	}
	return build(c, array.NewDecimal128Builder(heap, &arrow.Decimal128Type{Precision: shortDigits, Scale: scale}), func(cell string) decimal128.Num {
		return decimal128.FromI64(scaled(cell))
	})
}
