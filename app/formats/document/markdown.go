package document

import (
	"regexp"
	"slices"
	"strings"

	"deskhand/app/formats/table"
	"deskhand/app/formats/text"
)

// maxGridCells keeps one very long row from being multiplied by many short ones.
const maxGridCells = 10_000_000

var exponent = regexp.MustCompile(`^[-−+]?\d`)

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }

func joinWith(separator string, pieces []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(pieces), isBlank), separator)
}

func join(blocks ...string) string { return joinWith("\n\n", blocks) }

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

func heading(level int, title string) string {
	if isBlank(title) {
		return ""
	}
	return strings.Repeat("#", min(level, 6)) + " " + oneLine(title)
}

func listItem(level int, label, item string) string {
	return strings.Repeat("  ", level) + label + " " + item
}

func link(label, address string) string {
	if address == "" || isBlank(label) || strings.TrimSpace(label) == strings.TrimPrefix(address, "mailto:") {
		return label
	}
	return "[" + label + "](" + address + ")"
}

func comment(author, said string) string {
	if isBlank(said) {
		return ""
	}
	return strings.TrimSuffix("Comment by "+text.Prefix(author, maxLabelBytes), " by ") + ": " + said
}

// struck and raised keep the only two styles that change meaning: a revoked clause, and 10³ against 103.
func struck(s string) string {
	if isBlank(s) {
		return s
	}
	return "~~" + strings.ReplaceAll(s, "~~", "") + "~~"
}

func raised(s string) string {
	if exponent.MatchString(s) {
		return "^" + s
	}
	return s
}

// tableText writes the rows that hold anything as a table. A lone cell is only a frame around text.
func tableText(rows [][]string) string {
	width := 0
	rows = slices.DeleteFunc(rows, func(row []string) bool {
		width = max(width, len(row))
		return !slices.ContainsFunc(row, func(cell string) bool { return !isBlank(cell) })
	})
	if cells := width * len(rows); cells == 1 || cells > maxGridCells {
		return flatTable(rows, "\n")
	}
	return strings.TrimSuffix(table.Markdown(rows), "\n")
}

// flatTable writes rows where a table cannot stand, such as in another table's cell.
func flatTable(rows [][]string, separator string) string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = joinWith(" / ", row)
	}
	return joinWith(separator, lines)
}
