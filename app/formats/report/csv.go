package report

import (
	"bytes"
	"encoding/csv"
	"regexp"
	"strings"

	"deskhand/app/formats/table"
)

var (
	// A spreadsheet that splits lines at semicolons starts a cell after each of those too.
	formulaStart = regexp.MustCompile(`(^|;)([\s"]*[=@]|\s*[-+]\S|^\s*[-+]\s+\S)`)
	negative     = regexp.MustCompile(`^-[\d.]+(?:e[-+]\d+)?$`)
)

// CSV writes a result as UTF-8 with a byte order mark. What a spreadsheet would run as a formula
// gets an apostrophe in front, which a negative number does not.
func CSV(result *table.Result) []byte {
	out := bytes.NewBufferString("\uFEFF")
	w := csv.NewWriter(out)
	record := make([]string, len(result.Columns))
	write := func(cells []string) {
		for i, cell := range cells {
			record[i] = Inert(cell)
		}
		if len(record) == 1 && record[0] == "" { // readers skip an empty line
			w.Flush()
			out.WriteString("\"\"\n")
			return
		}
		_ = w.Write(record) // a buffer takes everything
	}
	for i, c := range result.Columns {
		record[i] = c.Name
	}
	write(record)
	for _, row := range result.Rows {
		write(row)
	}
	w.Flush()
	return out.Bytes()
}

// Inert puts an apostrophe before whatever a spreadsheet would run as a formula.
func Inert(cell string) string {
	// Most cells start with a letter or a digit, and are spared the expressions.
	if cell == "" || (cell[0] >= 'A' || cell[0] >= '0' && cell[0] <= '9') && !strings.Contains(cell, ";") || negative.MatchString(cell) {
		return cell
	}
	return formulaStart.ReplaceAllString(cell, "$1'$2")
}
