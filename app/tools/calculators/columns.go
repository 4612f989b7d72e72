package calculators

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"deskhand/app/core/fault"
	"deskhand/app/core/formula"
	"deskhand/app/formats/table"
)

// feed gives an input its value for a row.
type feed struct {
	input, column string
	read          func(row int) (formula.Value, error)
}

// binding is a table with a column for each input that the model did not type.
type binding struct {
	*table.Table
	// places has each such input's column.
	places  map[string]int
	formats numberFormats
}

func label(t *table.Table) string { return strings.TrimSpace(t.Member + " " + t.Sheet) }

func columnNames(t *table.Table) (names []string) {
	for _, column := range t.Cells.Columns() {
		names = append(names, column.Name)
	}
	return names
}

// choose takes the sheet that was named, or else the only one that has all the columns.
func (c *certified) choose(tables []*table.Table, sheet string, columns map[string]string, given Values) (binding, error) {
	labels := make([]string, len(tables))
	for i, t := range tables {
		labels[i] = label(t)
	}
	if sheet != "" && len(tables) > 1 {
		i := match(labels, sheet)
		if i < 0 {
			return binding{}, fault.Invalid("sheet", "must be one of %q", labels)
		}
		tables = tables[i : i+1]
	}
	var fits []binding
	var unfit []string
	for _, t := range tables {
		if b, err := c.fit(t, columns, given); err == nil {
			fits = append(fits, b)
		} else {
			unfit = append(unfit, strings.TrimPrefix(label(t)+": "+err.Error(), ": "))
		}
	}
	switch {
	case len(fits) == 1:
		return fits[0], nil
	case len(fits) > 1:
		return binding{}, fault.Invalid("sheet", "several have these columns, so name one of %q, and call again for each other that is wanted", labels)
	}
	return binding{}, c.misused(fault.Invalid("file", "%s", cmp.Or(strings.Join(unfit, ".\n"), "holds no table")))
}

func (c *certified) fit(t *table.Table, columns map[string]string, given Values) (binding, error) {
	if t.Cells == nil || t.Cells.Len() == 0 {
		return binding{}, errors.New(cmp.Or(t.Problem, "has no rows"))
	}
	b, names := binding{Table: t, places: map[string]int{}}, columnNames(t)
	for _, input := range c.Inputs {
		wanted, named := columns[input.Name]
		if given[input.Name] != nil {
			continue
		}
		i := match(names, cmp.Or(wanted, input.Name))
		switch {
		case i < 0 && named:
			return b, fmt.Errorf("has no column %.70q. Its columns are %q", wanted, names)
		case i < 0:
			return b, fmt.Errorf("has no column for %s. Name one of %q in columns, or give a value for all rows in inputs", input.Name, names)
		case !named && slices.Contains(names, names[i]+"_2"):
			return b, fmt.Errorf("has two columns for %s. Name %q or %q in columns", input.Name, names[i], names[i]+"_2")
		}
		b.places[input.Name] = i
	}
	return b, nil
}

// feeds returns what reads each input from its column. A list takes a whole column, so it goes into the scope at once.
func (b binding) feeds(inputs []Input, percent string, scope formula.Scope) (feeds []feed, _ error) {
	names := columnNames(b.Table)
	for _, input := range inputs {
		place, bound := b.places[input.Name]
		if !bound {
			continue
		}
		f := feed{input: input.Name, column: names[place]}
		if readings := b.Unclear[f.column]; readings != "" && input.Type != plain {
			return nil, fault.Invalid("file", "the column %q can be read in two ways: %s. If you do not know which is meant, ask. Then call again with that argument", f.column, readings)
		}
		as := input.Type
		if as == list {
			as = b.typeOf(place)
		}
		var err error
		if f.read, err = b.reader(f, as, place, percent); err != nil {
			return nil, err
		}
		if input.Type != list {
			feeds = append(feeds, f)
			continue
		}
		items, err := b.whole(f)
		if err != nil {
			return nil, err
		}
		scope[input.Name] = items
	}
	return feeds, nil
}

// typeOf goes by a column's first value, so that a stray word among amounts is an error and not an item.
func (b binding) typeOf(place int) string {
	if _, _, err := b.Cells.Numbers(place)(0); err == nil || b.Cells.Columns()[place].Kind.Numeric() {
		return number
	}
	if _, err := b.Cells.Dates(place)(0); err == nil {
		return date
	}
	return plain
}

func (b binding) reader(f feed, as string, place int, percent string) (func(int) (formula.Value, error), error) {
	switch as {
	case number:
		return b.numbers(f, place, percent)
	case date:
		read := b.Cells.Dates(place)
		return func(row int) (formula.Value, error) {
			day, err := read(row)
			return formula.DateOf(day), err
		}, nil
	}
	return func(row int) (formula.Value, error) { return read(as, b.Cells.Text(row, place)) }, nil
}

func (b binding) whole(f feed) (items []formula.Value, err error) {
	if b.Cells.Len() > mostItems {
		return nil, fault.TooLarge("file", "the list %s can take %d rows, and the table has %d", f.input, mostItems, b.Cells.Len())
	}
	items = make([]formula.Value, b.Cells.Len())
	for row := range items {
		if items[row], err = f.read(row); err != nil {
			return nil, fault.Invalid("file", "row %d: the column %q %v", b.Cells.Line(row), f.column, err)
		}
	}
	return items, nil
}
