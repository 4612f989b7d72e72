package calculators

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/tool"
	"deskhand/app/formats/table"
)

const (
	// mostCells bounds the result: the table's columns and the steps, by its rows.
	mostCells     = 5_000_000
	tablePatience = 5 * time.Minute
)

type tableArguments struct {
	arguments
	table.Choices
	File    string            `json:"file"`
	Sheet   string            `json:"sheet"`
	Columns map[string]string `json:"columns"`
	Percent string            `json:"percent"`
}

const tableSchema = `{"type":"object","properties":{"calculator":{"type":"string"},"file":{"type":"string"},"sheet":{"type":"string"},` +
	`"columns":{"type":"object","additionalProperties":{"type":"string"},"description":"input: column, where their names differ"},` +
	`"inputs":{"type":"object","description":"values for all rows"},` +
	`"decimal":{"type":"string","enum":["point","comma"],"description":"only if asked for"},` +
	`"dates":{"type":"string","enum":["day_first","month_first"],"description":"only if asked for"},` +
	`"percent":{"type":"string","enum":["whole","fraction"],"description":"only if asked for"}},"required":["calculator","file"]}`

// Source is the table that a run took its inputs from.
type Source struct {
	File    string            `json:"file"`
	Version int               `json:"version"`
	SHA256  string            `json:"sha256"`
	Sheet   string            `json:"sheet,omitempty"`
	Columns map[string]string `json:"columns" doc:"By input"`
	ReadAs  []string          `json:"read_as,omitempty" doc:"How the employee said that ambiguous values are to be read"`
	Notes   []string          `json:"notes,omitempty" doc:"What was left out or interpreted"`
	Rows    int               `json:"rows"`
	Failed  int               `json:"failed" doc:"The rows that could not be calculated, which no sum includes"`
	// A run that took only whole columns, as lists, has no result of its own.
	Result       string `json:"result,omitempty" doc:"The task's file with each row's steps"`
	ResultSHA256 string `json:"result_sha256,omitempty"`
}

func (f *feature) calculateTable(ctx context.Context, call tool.Call, a tableArguments) (none tool.Result, _ error) {
	c, given, err := f.prepare(a.arguments)
	if err != nil {
		return none, err
	}
	from, err := f.Texts.Find(call, a.File)
	if err != nil {
		return none, err
	}
	b, err := f.open(ctx, c, from, a, given)
	if err != nil {
		return none, err
	}
	scope, problems := c.bind(given)
	if problems = slices.DeleteFunc(problems, func(p Problem) bool { return given[strings.TrimPrefix(p.Field, "inputs.")] == nil }); len(problems) > 0 {
		return none, c.misused(firstFault(problems))
	}
	feeds, err := b.feeds(c.Inputs, a.Percent, scope)
	if err != nil {
		return none, err
	}
	source := b.source(from, a)
	ctx, cancel := context.WithTimeout(ctx, tablePatience)
	defer cancel()
	if len(feeds) > 0 {
		return f.overRows(ctx, &rows{certified: c, cells: b.Cells, feeds: feeds, shared: scope}, source, call.Room)
	}
	if err := firstFault(c.evaluate(ctx, scope)); err != nil {
		return none, err
	}
	return f.once(c, scope, source, source.remarks())
}

func (f *feature) open(ctx context.Context, c *certified, from *file.File, a tableArguments, given Values) (none binding, _ error) {
	columns, err := byInput(c, "columns", a.Columns)
	if err != nil {
		return none, err
	}
	for name := range columns {
		if given[name] != nil {
			return none, fault.Invalid("inputs", "%s has both a value and a column. Give one of them", name)
		}
	}
	if len(given) == len(c.Inputs) {
		return none, fault.Invalid("inputs", "gives every input a value, so nothing would come from the file. Leave out those that have a column")
	}
	data, err := f.Texts.Files.Bytes(from)
	if err != nil {
		return none, err
	}
	tables, err := table.ReadCells(ctx, f.Texts.Reader.Programs, from.Name, data, a.Choices)
	if err != nil {
		return none, fault.Invalid(from.Name, "%v", err)
	}
	b, err := c.choose(tables, a.Sheet, columns, given)
	if err == nil {
		b.formats, err = formatsOf(ctx, f.Texts.Reader.Programs, from.Name, data, b.Sheet)
	}
	return b, err
}

func (b binding) source(from *file.File, a tableArguments) *Source {
	s := &Source{
		File: from.Name, Version: from.Version, SHA256: from.SHA256, Sheet: label(b.Table), Columns: map[string]string{}, Rows: b.Cells.Len(),
		ReadAs: slices.DeleteFunc([]string{a.Decimal, a.Dates, a.Percent}, func(way string) bool { return way == "" }),
	}
	names, used := columnNames(b.Table), map[string]bool{}
	for input, place := range b.places {
		s.Columns[input], used[fmt.Sprintf("Column %q ", names[place])] = names[place], true
	}
	// Of the notes on columns, only a unit or a sign is news here: a cell that cannot be read fails its row.
	for _, note := range b.Notes {
		for start := range used {
			if strings.HasPrefix(note, start+"is in ") || strings.HasPrefix(note, start+"marks ") {
				s.Notes = append(s.Notes, note)
			}
		}
		if !strings.HasPrefix(note, `Column "`) {
			s.Notes = append(s.Notes, note)
		}
	}
	return s
}

func (s *Source) remarks() string {
	var columns []string
	for _, input := range slices.Sorted(maps.Keys(s.Columns)) {
		columns = append(columns, fmt.Sprintf("%s from %q", input, s.Columns[input]))
	}
	read := fmt.Sprintf("Read %d rows of %s: %s.", s.Rows, strings.TrimSpace(s.File+" "+s.Sheet), strings.Join(columns, ", "))
	return strings.Join(append([]string{read}, s.Notes...), "\n") + "\n"
}

func (f *feature) overRows(ctx context.Context, r *rows, source *Source, room int) (none tool.Result, _ error) {
	r.result.Columns = r.cells.Columns()
	r.own = len(r.result.Columns)
	if width := r.own + len(r.Steps); source.Rows*width > mostCells {
		return none, fault.TooLarge("file", "has %d rows, and with these columns and steps one run takes %d. Split it", source.Rows, mostCells/width)
	}
	t := r.calculate(ctx)
	if ctx.Err() != nil {
		return none, fault.Invalid("file", "%v. Split it", errSlow)
	}
	failures := r.failures()
	if source.Failed = len(failures); source.Failed == source.Rows {
		return none, fault.Invalid("file", "no row could be calculated.\n%s", strings.Join(failures[:min(len(failures), shownRows)], "\n"))
	}
	r.addColumns(t, f.word("problem", "problema"), source.Failed > 0)
	saved, err := f.resultFile(r, source)
	if err != nil {
		return none, err
	}
	source.Result, source.ResultSHA256 = saved.Name, file.Sum(saved.Data)
	record := Record{Inputs: pick(r.shared, r.inputNames()), Steps: r.worked(nil), Outputs: pick(t.sums, r.Outputs), Table: source}
	return f.recorded(r.certified, record, r.summary(t, source, failures, room), saved)
}
