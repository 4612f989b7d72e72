package table

import (
	"runtime"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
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
			l.fillLabels(l.dropTotals())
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
		if t.fill(grids[i], columns[i]); choices.cells && len(columns[i]) > 0 {
			t.Cells = &Cells{columns: columns[i], choices: choices}
		}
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
