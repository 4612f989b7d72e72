package table

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zip"
	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"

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
	grids, err := gridsOf(string(out))
	for _, g := range grids {
		if found.uncalculated {
			g.notes = append(g.notes, "The workbook has formulas that were never calculated, so their cells are empty. "+
				"Work them out from their inputs, or have the file opened in a spreadsheet and saved.")
		}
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

// traits are what the parser does not tell of a workbook, or only slowly.
type traits struct{ merges, uncalculated bool }

var noValue = regexp.MustCompile(`^</f>(<v ?/>|<v></v>)?</c>`)

// traitsOf skims the sheets' XML. Whatever is wrong with it, the parser reports.
func traitsOf(data []byte) (found traits) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return found
	}
	const overlap = 256
	chunk := make([]byte, 1<<20)
	for _, member := range archive.File {
		sheet, err := member.Open()
		for kept := 0; err == nil && strings.Contains(member.Name, "worksheets/"); kept = copy(chunk, chunk[len(chunk)-overlap:]) {
			var n int
			n, err = io.ReadFull(sheet, chunk[kept:])
			found.skim(chunk[:kept+n])
		}
	}
	return found
}

func (t *traits) skim(xml []byte) {
	t.merges = t.merges || bytes.Contains(xml, []byte("mergeCell "))
	for at := 0; !t.uncalculated; at++ {
		next := bytes.Index(xml[at:], []byte("</f>"))
		if next < 0 {
			return
		}
		at += next
		// A formula whose result is empty text has no value either.
		cell := bytes.LastIndex(xml[:at], []byte("<c "))
		t.uncalculated = cell >= 0 && noValue.Match(xml[at:]) && !bytes.Contains(xml[cell:at], []byte(`t="str"`))
	}
}

func gridsOf(out string) (grids []*grid, err error) {
	var g *grid
	var line int
	var ends map[[2]int]int // the last row of each merge, by its first row and column
	var spreading map[int]merged
	for raw := range strings.Lines(out) {
		value := gjson.Parse(raw)
		if value.IsObject() || g == nil {
			g, line, ends, spreading = &grid{name: value.Get("name").Str}, 0, map[[2]int]int{}, map[int]merged{}
			if grids = append(grids, g); value.Get("hidden").Bool() {
				g.notes = append(g.notes, "The sheet is hidden in the workbook.")
			}
			for _, merge := range value.Get("merges").Array() {
				ends[[2]int{int(merge.Get("0.0").Int()), int(merge.Get("0.1").Int())}] = int(merge.Get("1.0").Int())
			}
			continue
		}
		column := 0
		value.ForEach(func(_, value gjson.Result) bool {
			cell := sheetCell(value)
			if len(ends) > 0 {
				// An amount is not repeated, since it would then be added up twice.
				if last := ends[[2]int{line, column}]; last > line && value.Type != gjson.Number {
					spreading[column] = merged{cell, last}
				} else if above, ok := spreading[column]; ok && line <= above.last {
					cell = above.cell
				}
			}
			g.add(cell)
			column++
			return true
		})
		if line++; g.endRow(line) != nil {
			return nil, errTooLarge
		}
	}
	return grids, nil
}

type merged struct {
	cell string
	last int
}

func sheetCell(value gjson.Result) string {
	if value.Type == gjson.Number {
		return native + asShown(value)
	}
	return strings.ReplaceAll(norm.NFC.String(cellOf(value)), "\r\n", "\n")
}
