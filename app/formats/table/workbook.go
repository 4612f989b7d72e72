package table

import (
	"context"
	_ "embed"
	"errors"
	"strconv"
	"strings"

	"deskhand/app/formats"
)

//go:embed sheets.py
var sheetsProgram string

// Sheet is a sheet's cells as they stand, without its empty rows.
type Sheet struct {
	Name string
	Rows [][]string
}

// Sheets reads a workbook or a Parquet file for its text.
func Sheets(ctx context.Context, programs formats.Programs, format formats.Format, data []byte) (sheets []Sheet, err error) {
	grids, err := workbook(ctx, programs, format, data, false)
	for _, g := range grids {
		sheet, margin, width := Sheet{Name: g.name, Rows: make([][]string, len(g.rows))}, maxColumns, 0
		for _, r := range g.rows {
			for i := range int(r.width) {
				if g.cell(r, i) != "" {
					margin, width = min(margin, i), max(width, i+1)
				}
			}
		}
		for i, r := range g.rows {
			for column := margin; column < width; column++ {
				sheet.Rows[i] = append(sheet.Rows[i], shown(g.cell(r, column)))
			}
		}
		sheets = append(sheets, sheet)
	}
	return sheets, err
}

// workbook gets the cells from the native parser. With spread, a label that is merged over several rows stands in each.
func workbook(ctx context.Context, programs formats.Programs, format formats.Format, data []byte, spread bool) ([]*grid, error) {
	parse := func(ctx context.Context, merges bool) ([]byte, error) {
		return programs.Output(ctx, data, "python", "-I", "-c", sheetsProgram, string(format), strconv.FormatBool(merges))
	}
	// Asking for merged cells has the parser read each sheet twice, so it starts without while we look for any.
	looked := make(chan traits, 1)
	plain, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		found := traits{merges: spread && format == formats.XLS}
		if spread && format == formats.XLSX {
			found = traitsOf(data)
		}
		if looked <- found; found.merges {
			cancel()
		}
	}()
	out, err := parse(plain, false)
	found := <-looked
	if found.merges {
		out, err = parse(ctx, true)
	}
	if failure, failed := errors.AsType[interface {
		error
		Stderr() string
	}](err); failed {
		return nil, refusal(failure)
	} else if err != nil {
		return nil, err
	}
	grids, err := gridsOf(out)
	for _, g := range grids {
		g.notes = append(g.notes, found.notes()...)
	}
	return grids, err
}

func refusal(failure error) error {
	switch said := failure.Error(); {
	case strings.Contains(said, "PasswordError"):
		return formats.ErrEncrypted
	case strings.Contains(said, "MemoryError"), strings.Contains(said, "memory allocation"):
		return errTooLarge
	case strings.Contains(said, "ModuleNotFoundError"), strings.Contains(said, "python: command not found"):
		return errors.New("cannot be read until the sandbox's Python packages are installed; `deskhand doctor` says how")
	}
	return formats.ErrDamaged
}
