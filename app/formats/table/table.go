// Package table reads spreadsheets, CSV and JSON as typed tables, the same however they were saved.
// Amounts are exact, and a column that has two readings is never guessed.
package table

import (
	"context"
	"fmt"
	"io"
	"path"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"deskhand/app/formats"
	"deskhand/app/formats/text"
)

// Choices settle the columns that a file leaves ambiguous.
type Choices struct {
	// Decimal is "point" or "comma".
	Decimal string `json:"decimal,omitempty"`
	// Dates is "day_first" or "month_first".
	Dates string `json:"dates,omitempty"`

	// cells is set by [ReadCells].
	cells bool
}

// Table is one table of a file.
type Table struct {
	// Member is the file inside an archive, and Sheet the sheet of a workbook.
	Member string `json:"member,omitempty"`
	Sheet  string `json:"sheet,omitempty"`
	// Notes say what was left out or interpreted.
	Notes []string `json:"notes,omitempty"`
	// Unclear gives, by column, the two readings of its values. Such a column has no values.
	Unclear map[string]string `json:"unclear,omitempty"`
	// Problem is why a sheet or a member could not be read, when others could.
	Problem string `json:"problem,omitempty"`
	// Parquet is set for a file that is typed already, and is stored as it is.
	Parquet bool `json:"parquet,omitzero"`

	// Cells is set by [ReadCells], unless the table has a Problem.
	Cells *Cells `json:"-"`

	record arrow.RecordBatch
	stored []byte
}

// Store writes the table as an Arrow file, or as the Parquet file that it is.
func (t *Table) Store(w io.Writer) error {
	if t.Parquet {
		_, err := w.Write(t.stored)
		return err
	}
	file, err := ipc.NewFileWriter(w, ipc.WithSchema(t.record.Schema()))
	if err == nil {
		err = file.Write(t.record)
	}
	if err != nil {
		return err
	}
	return file.Close()
}

var extensions = []string{".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".parquet", ".json", ".jsonl", ".ndjson", ".zip"}

// IsData reports whether a file of this name usually holds tables.
func IsData(name string) bool { return slices.Contains(extensions, lower(path.Ext(name))) }

// MayHold reports whether a file of this name is one to look for tables in.
func MayHold(name string) bool { return IsData(name) || lower(path.Ext(name)) == ".txt" }

// Read returns a file's tables. Its errors are phrases that follow the file's name.
func Read(ctx context.Context, programs formats.Programs, name string, data []byte, choices Choices) ([]*Table, error) {
	return (&reader{programs: programs, choices: choices}).read(ctx, name, data, 0)
}

type reader struct {
	programs formats.Programs
	choices  Choices
	unpacker formats.Unpacker
}

const deepestArchive = 3

func (r *reader) read(ctx context.Context, name string, data []byte, depth int) ([]*Table, error) {
	format, err := formats.Detect(name, data)
	if err != nil {
		return nil, err
	}
	var grids []*grid
	switch format {
	case formats.Parquet:
		if !r.choices.cells {
			return []*Table{{Parquet: true, stored: data}}, nil
		}
		if grids, err = workbook(ctx, r.programs, format, data, false); err == nil && len(grids) == 1 {
			grids[0].headed = true
			return typed(grids, Choices{Decimal: "point", cells: true})
		}
	case formats.ZIP:
		return r.archive(ctx, data, depth)
	case formats.XLSX, formats.XLS, formats.ODS:
		grids, err = workbook(ctx, r.programs, format, data, true)
	case formats.CSV:
		grids, err = fromText(data, delimited)
	case formats.Text:
		grids, _ = fromText(data, delimitedText) // what is wrong with it shows when it is read as text
	case formats.JSON:
		grids, err = fromText(data, records)
	case formats.HTML:
		grids, err = webTables(data)
	default:
		return nil, fmt.Errorf("holds %s, not a table; save it as XLSX or CSV and attach that", format)
	}
	if err != nil {
		return nil, err
	}
	return typed(grids, r.choices)
}

func fromText(data []byte, parse func(string) ([]*grid, error)) ([]*grid, error) {
	decoded, err := text.Decode(data)
	if err != nil {
		return nil, err
	}
	return parse(decoded)
}

func (r *reader) archive(ctx context.Context, data []byte, depth int) (tables []*Table, err error) {
	if depth == deepestArchive {
		return nil, fmt.Errorf("is an archive inside %d others; unpack it first", depth)
	}
	members, err := r.unpacker.Unzip(data)
	for _, member := range members {
		if !MayHold(member.Name) {
			continue
		}
		inside, err := r.read(ctx, member.Name, member.Data, depth+1)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			inside = []*Table{{Problem: err.Error()}}
		}
		for _, t := range inside {
			t.Member = path.Join(member.Name, t.Member)
		}
		tables = append(tables, inside...)
	}
	return tables, err
}
