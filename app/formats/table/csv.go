package table

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"deskhand/app/formats/text"
)

const (
	sampleBytes = 64 << 10
	pieceBytes  = 256 << 10
	// noDelimiter reads each line as one value.
	noDelimiter = '\x1f'
)

// Excel's line that names the delimiter.
var declaration = regexp.MustCompile(`(?i)^"?sep=([,;|\t])"?[,;]*\n`)

func newCSV(s string, delimiter rune) *csv.Reader {
	r := csv.NewReader(strings.NewReader(s))
	r.Comma, r.FieldsPerRecord, r.ReuseRecord, r.TrimLeadingSpace = delimiter, -1, true, delimiter != '\t'
	return r
}

// delimiterOf is the one that splits the most lines alike. A comma comes last, since amounts hold it too.
func delimiterOf(sample string) rune {
	best, bestLines := rune(noDelimiter), 0
	for _, delimiter := range "\t;|," {
		r, widths, lines := newCSV(sample, delimiter), map[int]int{}, 0
		r.LazyQuotes = true
		for record, err := r.Read(); err == nil; record, err = r.Read() {
			if widths[len(record)]++; len(record) > 1 {
				lines = max(lines, widths[len(record)])
			}
		}
		if lines > bestLines && !isOneColumn(sample, delimiter, widths[1] > 3*lines+5) {
			best, bestLines = delimiter, lines
		}
	}
	return best
}

// isOneColumn recognises a header with no delimiter in it, above amounts such as 1,5 or above text that seldom has one.
func isOneColumn(sample string, delimiter rune, seldom bool) bool {
	header, rest, _ := strings.Cut(strings.TrimSpace(sample), "\n")
	if strings.ContainsRune(header, delimiter) {
		return false
	}
	return seldom || !slices.ContainsFunc(strings.Split(rest, "\n"), func(line string) bool {
		return strings.ContainsRune(line, delimiter) && readNumber(trim(line)).ways == 0
	})
}

// sampleOf is the first whole lines of a text.
func sampleOf(s string) string {
	sample := text.Prefix(s, sampleBytes)
	if lineEnd := strings.LastIndexByte(sample, '\n'); len(sample) < len(s) && lineEnd > 0 {
		return sample[:lineEnd]
	}
	return sample
}

// delimitedText reads a .txt file if it is a table, as Excel saves one, and not prose that has commas.
func delimitedText(s string) ([]*grid, error) {
	start := sampleOf(s)
	sample, _ := delimited(start) // then it is no table
	if len(sample) == 0 || sample[0] == nil || len(sample[0].rows) < 2 {
		return nil, nil
	}
	rows, alike := sample[0].rows, 0
	for _, r := range rows {
		if r.width > 1 && r.width == rows[len(rows)/2].width {
			alike++
		}
	}
	if alike < len(rows)*9/10 || alike < 3 && !strings.Contains(start, "\t") {
		return nil, nil
	}
	return delimited(s)
}

func delimited(s string) ([]*grid, error) {
	if strings.TrimSpace(s) == "" {
		return nil, errors.New("is empty; export it again and attach that")
	}
	skipped, delimiter := 0, delimiterOf(sampleOf(s))
	if declared := declaration.FindStringSubmatch(s); declared != nil {
		delimiter, s, skipped = rune(declared[1][0]), s[len(declared[0]):], 1
	}
	if strings.Count(s, string(delimiter)) > maxCells {
		return nil, errTooLarge
	}
	g, err := inPieces(s, delimiter, skipped)
	return []*grid{g}, err
}

// inPieces reads a large text on every core. A cut inside a quoted value leaves the piece before it unclosed,
// so when all of them read, they were cut between rows.
func inPieces(s string, delimiter rune, skipped int) (*grid, error) {
	var pieces []string
	before := []int{skipped} // how many lines precede each piece
	for rest, length := s, max(len(s)/runtime.GOMAXPROCS(0), pieceBytes); rest != ""; {
		end := len(rest)
		for at, quotes := min(length, end), strings.Count(rest[:min(length, end)], `"`); at < end; at++ {
			if rest[at] == '"' {
				quotes++
			} else if rest[at] == '\n' && quotes%2 == 0 {
				end = at + 1
			}
		}
		pieces, before, rest = append(pieces, rest[:end]), append(before, before[len(pieces)]+strings.Count(rest[:end], "\n")), rest[end:]
	}
	grids, errs := make([]*grid, len(pieces)), make([]error, len(pieces))
	inParallel(len(pieces), func(i int) { grids[i], errs[i] = readPiece(pieces[i], delimiter, before[i]) })
	if errors.Join(errs...) != nil {
		return readPiece(s, delimiter, skipped)
	}
	for _, next := range grids[1:] {
		grids[0].join(next)
	}
	return grids[0], nil
}

func readPiece(s string, delimiter rune, skipped int) (*grid, error) {
	g, lines := &grid{ragged: true}, strings.Count(s, "\n")+1
	g.text.Grow(len(s))
	g.rows, g.ends = make([]row, 0, min(lines, len(s)/8)), make([]uint32, 0, min(strings.Count(s, string(delimiter))+lines, maxCells))
	if !strings.Contains(s, `"`) {
		return g, g.addUnquoted(s, byte(delimiter), skipped) //nolint:gosec // every delimiter is ASCII
	}
	for r := newCSV(s, delimiter); ; {
		start := r.InputOffset()
		record, err := r.Read()
		if errors.Is(err, io.EOF) {
			return g, nil
		}
		var line int
		if err == nil {
			line, _ = r.FieldPos(0)
		} else if record, line, err = mend(s[start:r.InputOffset()], delimiter, err); err != nil {
			return nil, fmt.Errorf("has a quotation mark on line %d that is never closed, or is followed by more text; "+
				"inside a quoted value, a quotation mark must be doubled", line+skipped)
		}
		for _, cell := range record {
			g.add(cell)
		}
		if err := g.endRow(line + skipped); err != nil {
			return nil, err
		}
	}
}

// addUnquoted splits text that has no quotation mark, in half the time that a CSV reader takes.
func (g *grid) addUnquoted(s string, delimiter byte, line int) error {
	start := 0
	for at := range len(s) + 1 {
		if at < len(s) && s[at] != delimiter && s[at] != '\n' {
			continue
		}
		g.add(s[start:at])
		if start = at + 1; at == len(s) || s[at] == '\n' {
			line++
			if err := g.endRow(line); err != nil {
				return err
			}
		}
	}
	return nil
}

var spaceAfterQuote = regexp.MustCompile(`" +([,;|\t]|\n?$)`)

// mend reads one line that the strict rules refuse, such as 5" nails. Leniency for the whole file would let
// an unclosed quotation mark swallow the rows after it.
func mend(source string, delimiter rune, cause error) ([]string, int, error) {
	failure, _ := errors.AsType[*csv.ParseError](cause) // a string has no other errors
	r := newCSV(spaceAfterQuote.ReplaceAllString(source, `"$1`), delimiter)
	r.LazyQuotes = errors.Is(cause, csv.ErrBareQuote)
	record, err := r.Read()
	for i, cell := range record {
		// ="007" is how exports keep a spreadsheet from dropping zeros.
		if inner, formula := strings.CutPrefix(cell, `="`); formula && strings.Count(inner, `"`) == 1 {
			record[i] = strings.TrimSuffix(inner, `"`)
		} else if strings.Contains(cell, "\n") && failure.Line == failure.StartLine {
			err = cause
		}
	}
	return record, failure.StartLine, err
}
