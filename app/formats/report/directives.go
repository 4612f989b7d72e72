package report

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"deskhand/app/formats/table"
)

const (
	maxDirectives = 200
	usage         = "write [[table: SELECT …]], [[chart: SELECT …]] (or bar, line, pie) or [[value: SELECT …]]"
)

var (
	directiveNames = []string{"table", "chart", "bar", "line", "pie", "value"}
	// An opening with one bracket is matched too, so that it is refused and not printed.
	opening = regexp.MustCompile(`(?i)\[\[\s*(\pL+)(?:[ _-]chart)?\s*:?|\[\s*\pL+\s*:\s*select\s[^\]]*\bfrom\b`)
	// A mark stands for a directive while the Markdown is parsed. clean keeps its brackets out of all other text.
	mark = regexp.MustCompile(`\x{FDD0}(\d+)\x{FDD1}`)
)

type directive struct{ name, sql string }

func (d directive) failed(err error) error {
	return fmt.Errorf("[[%s: %s]]: %w", d.name, shorten(oneLine(d.sql), 120), err)
}

// lift puts a mark in the place of each directive, since SQL is full of Markdown's punctuation.
func lift(markdown string) (string, []directive, error) {
	var out strings.Builder
	var found []directive
	for {
		at := opening.FindStringSubmatchIndex(markdown)
		if at == nil {
			return out.String() + markdown, found, nil
		}
		quoted, rest := shorten(oneLine(markdown[at[0]:min(at[0]+300, len(markdown))]), 60), markdown[at[1]:]
		name, end := "", closing(rest)
		if at[2] >= 0 {
			name = strings.ToLower(markdown[at[2]:at[3]])
		}
		switch {
		case !slices.Contains(directiveNames, name):
			return "", nil, fmt.Errorf("%q is no directive: %s", quoted, usage)
		case end < 0:
			return "", nil, fmt.Errorf("%q is not closed: pair its quotes and brackets, and end it with ]]", quoted)
		case len(found) == maxDirectives:
			return "", nil, fmt.Errorf("there are more than %d directives: put the values in a [[table: …]]", maxDirectives)
		}
		out.WriteString(markdown[:at[0]] + "\uFDD0" + strconv.Itoa(len(found)) + "\uFDD1")
		found = append(found, directive{name, bareSQL(rest[:end])})
		markdown = rest[end+2:]
	}
}

func bareSQL(sql string) string {
	sql = strings.TrimSpace(sql)
	if strings.HasPrefix(sql, "`") {
		sql = strings.TrimPrefix(strings.Trim(sql, "`"), "sql")
	}
	return strings.Trim(sql, "; \n\t")
}

// closing finds the ]] that is outside the SQL's strings, quoted names and lists, or gives -1.
func closing(sql string) int {
	var quote byte
	depth, comment := 0, false
	for i := range len(sql) {
		switch c := sql[i]; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case depth == 0 && strings.HasPrefix(sql[i:], "]]"):
			return i
		case comment:
			comment = c != '\n'
		case strings.HasPrefix(sql[i:], "--"):
			comment = true
		case c == '\'' || c == '"':
			quote = c
		case c == '[':
			depth++
		case c == ']':
			depth--
		}
	}
	return -1
}

// ask runs each query once, so that a chart and a table of it agree.
func (b *builder) ask(sql string, maxRows int) (*table.Result, error) {
	key := question{sql, maxRows}
	switch {
	case b.answers[key] != nil:
		return b.answers[key], nil
	case b.request.Query == nil:
		return nil, errors.New("there is no data to query here: write the figures out")
	case sql == "":
		return nil, errors.New("the query is missing: " + usage)
	}
	result, err := b.request.Query(sql, maxRows)
	if err == nil && len(result.Columns) == 0 {
		err = errors.New("the query gives no columns: use a SELECT")
	}
	b.answers[key] = result
	return result, err
}

type question struct {
	sql     string
	maxRows int
}

func (b *builder) value(sql string) (string, error) {
	result, err := b.ask(sql, 1)
	switch {
	case err != nil:
		return "", err
	case len(result.Columns) != 1 || len(result.Rows) != 1 || result.Total > 1:
		return "", fmt.Errorf("a value needs one row and one column, and this gives %d and %d: aggregate, or use [[table: …]]",
			result.Total, len(result.Columns))
	case result.Rows[0][0] == "":
		return "", errors.New("the value is NULL: check the conditions, or use coalesce")
	}
	return b.Locale.column(result, 0).show(result.Rows[0][0]), nil
}

// figure answers a directive that is a table or a chart.
func (b *builder) figure(d directive) (answer block, err error) {
	result, err := b.ask(d.sql, max(b.rows, maxPoints))
	switch {
	case err != nil:
	case d.name == "table":
		answer.Grid, err = b.queryGrid(result)
	case len(result.Rows) == 0:
		answer.Paragraph = &paragraph{Text: text{{Text: b.Locale.Words.NoRows, Italic: true}}}
	default:
		answer.Chart, err = newChart(d.name, result, b.Locale)
	}
	return answer, err
}
