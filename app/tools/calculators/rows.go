package calculators

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"sync"

	"github.com/shopspring/decimal"

	"deskhand/app/core/formula"
	"deskhand/app/formats/table"
)

// rows is one run over a table.
type rows struct {
	*certified
	cells  *table.Cells
	feeds  []feed
	shared formula.Scope
	// result has the table's own columns, then the steps, and last what kept a row from being calculated.
	result table.Result
	own    int
}

// tally is what a stretch of rows adds up to.
type tally struct {
	sums formula.Scope
	// kinds has the kind of each step's values, which is text where they differ.
	kinds []table.Kind
}

func kindOf(value formula.Value) table.Kind {
	switch value.(type) {
	case decimal.Decimal, formula.Fraction:
		return table.Decimal
	case formula.Date:
		return table.Date
	case bool:
		return table.Bool
	}
	return table.Text
}

func (t *tally) see(step int, kind table.Kind) {
	if t.kinds[step] = cmp.Or(t.kinds[step], kind); kind != "" && t.kinds[step] != kind {
		t.kinds[step] = table.Text
	}
}

// add leaves an output with no sum once one of its values is not a number, or the sum is out of range.
func (t *tally) add(name string, value formula.Value) {
	if sum := t.sums[name]; sum != nil && kindOf(value) == table.Decimal {
		if sum, err := formula.Compute("+", sum, value); err == nil {
			t.sums[name] = sum
			return
		}
	}
	delete(t.sums, name)
}

func (r *rows) newTally() *tally {
	t := &tally{sums: formula.Scope{}, kinds: make([]table.Kind, len(r.Steps))}
	for _, name := range r.Outputs {
		t.sums[name] = decimal.Zero
	}
	return t
}

// calculate fills the result in, a stretch of rows on each core.
func (r *rows) calculate(ctx context.Context) *tally {
	const fewest = 2000
	count := r.cells.Len()
	r.result.Rows, r.result.Total = make([][]string, count), count
	tallies := make([]*tally, min(runtime.GOMAXPROCS(0), count/fewest+1))
	var working sync.WaitGroup
	for n := range tallies {
		tallies[n] = r.newTally()
		working.Go(func() {
			scope := maps.Clone(r.shared)
			for row := count * n / len(tallies); row < count*(n+1)/len(tallies) && ctx.Err() == nil; row++ {
				r.result.Rows[row] = r.one(ctx, row, scope, tallies[n])
			}
		})
	}
	working.Wait()
	all := r.newTally()
	for _, t := range tallies {
		for _, name := range r.Outputs {
			all.add(name, t.sums[name])
		}
		for step, kind := range t.kinds {
			all.see(step, kind)
		}
	}
	return all
}

func (r *rows) one(ctx context.Context, row int, scope formula.Scope, t *tally) []string {
	cells := make([]string, r.own+len(r.Steps)+1)
	for column := range r.own {
		cells[column] = r.cells.Spelled(row, column)
	}
	for _, f := range r.feeds {
		value, err := f.read(row)
		if scope[f.input] = value; err != nil {
			cells[len(cells)-1] = fmt.Sprintf("The column %q %v", f.column, err)
			return cells
		}
	}
	if problems := r.evaluate(ctx, scope); len(problems) > 0 {
		cells[len(cells)-1] = fmt.Sprintf("In the step %s: %s", problems[0].step, problems[0].Message)
		return cells
	}
	for i, step := range r.Steps {
		value := scope[step.Name]
		cells[r.own+i] = spell(value)
		t.see(i, kindOf(value))
	}
	for _, name := range r.Outputs {
		t.add(name, scope[name])
	}
	return cells
}
