package report

import (
	"slices"

	"deskhand/app/formats/table"
)

// shortcut adds what the Markdown does not yet show of the request's own query.
func (b *builder) shortcut(sql string) error {
	result, err := b.ask(sql, max(b.rows, maxPoints))
	if err != nil {
		return err
	}
	tabled := slices.Contains(b.directives, directive{"table", sql})
	charted := slices.ContainsFunc(b.directives, func(d directive) bool { return d.sql == sql && d.name != "table" && d.name != "value" })
	last, heading := b.last(), b.Locale.Words.Data
	// An answer that fits no chart is no mistake here.
	c, err := newChart("chart", comparableColumns(result), b.Locale)
	draw := err == nil && len(c.Labels) > 1 && !charted
	if draw {
		heading = c.Title
	}
	switch {
	case tabled || charted:
	case last.Heading != nil && last.Blocks != nil:
		b.Sections = append(b.Sections, &section{Heading: plain(heading), Level: last.Level})
	case last.Heading == nil && last.Blocks == nil && draw:
		last.Heading, last.Level = plain(heading), 1
	}
	if draw {
		c.Headed = b.last().Heading.String() == c.Title
		b.add(block{Chart: c})
	}
	if tabled {
		return nil
	}
	g, err := b.queryGrid(result)
	b.add(block{Grid: g})
	return err
}

// comparableColumns leaves out the measures that would be flat beside the largest, as a count is beside a total.
func comparableColumns(result *table.Result) *table.Result {
	labels, measures := roles(result)
	var largest float64
	for _, i := range measures {
		largest = max(largest, largestOf(result, i))
	}
	kept := slices.Concat(labels, slices.DeleteFunc(measures, func(i int) bool { return largestOf(result, i) < largest/20 }))
	if len(kept) == len(result.Columns) || len(result.Rows) > maxPoints {
		return result
	}
	out := &table.Result{Columns: pick(result.Columns, kept), Total: result.Total}
	for _, row := range result.Rows {
		out.Rows = append(out.Rows, pick(row, kept))
	}
	return out
}
