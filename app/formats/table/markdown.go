package table

import "strings"

var cellEscapes = strings.NewReplacer("|", `\|`, "\n", " ")

// Markdown writes rows as a table whose header is the first row. Short rows are filled.
func Markdown(rows [][]string) string {
	width := 0
	for _, row := range rows {
		width = max(width, len(row))
	}
	if width == 0 {
		return ""
	}
	var out strings.Builder
	for i, row := range rows {
		for _, cell := range row {
			out.WriteString("| " + cellEscapes.Replace(strings.TrimSpace(cell)) + " ")
		}
		out.WriteString(strings.Repeat("| ", width-len(row)) + "|\n")
		if i == 0 {
			out.WriteString(strings.Repeat("|---", width) + "|\n")
		}
	}
	return out.String()
}
