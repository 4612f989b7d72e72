package studio

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"deskhand/app/core/tool"
	"deskhand/app/formats/table"
)

const (
	sampleRows = 3
	// A small model takes its cue from the last thing that it read.
	nextStep = "If the person wants slides or a report, call create_deliverable now. " +
		"Its sql is a query such as SELECT …, sum(…) FROM … GROUP BY …. If they want only figures, call query_data with such a query."
)

type inspectArguments struct {
	Name string `json:"name"`
	OCR  bool   `json:"ocr"`
	table.Choices
}

var inspectSchema = json.RawMessage(`{"type":"object","required":["name"],"properties":{
	"name":{"type":"string"},
	"ocr":{"type":"boolean","description":"read a scan's pictures"},
	"decimal":{"type":"string","enum":["point","comma"],"description":"only when told to choose"},
	"dates":{"type":"string","enum":["day_first","month_first"],"description":"only when told to choose"}}}`)

func (s *session) list(struct{}) (tool.Result, error) {
	if err := s.load(); err != nil {
		return tool.Result{}, err
	}
	described, err := s.describe("", 0)
	return tool.Result{Text: cmp.Or(described, "This task's files hold no tables.")}, err
}

func (s *session) inspect(arguments inspectArguments) (tool.Result, error) {
	f, err := s.Texts.Find(s.Call, arguments.Name)
	if err != nil {
		return tool.Result{}, err
	}
	err = s.load(func(c *catalogue) {
		before := c.Choices[f.SHA256]
		c.Choices[f.SHA256] = table.Choices{Decimal: cmp.Or(arguments.Decimal, before.Decimal), Dates: cmp.Or(arguments.Dates, before.Dates)}
	})
	if err != nil {
		return tool.Result{}, err
	}
	if known := s.catalogue.Sources[f.Name]; known == nil || len(known.Tables) == 0 && known.Problem == "" {
		return s.Texts.Page(s.ctx, s.Call, f, arguments.OCR, 0)
	}
	described, err := s.describe(f.Name, sampleRows)
	return tool.Result{Text: described, Failed: len(s.catalogue.Sources[f.Name].Tables) == 0}, err
}

func quoted(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// inSQL returns a function that writes a name as a query must.
func (s *session) inSQL() (func(name string) string, error) {
	reserved, err := s.answer(`SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category IN ('reserved', 'type_function')`, 1000)
	return func(name string) string {
		if strings.EqualFold(identifier(name), name) && !slices.ContainsFunc(reserved.Rows, func(row []string) bool { return strings.EqualFold(row[0], name) }) {
			return name
		}
		return quoted(name)
	}, err
}

// describe tells of the tables of one file, or of all, with the first rows of each.
func (s *session) describe(only string, rows int) (string, error) {
	inSQL, err := s.inSQL()
	if err != nil {
		return "", err
	}
	var blocks []string
	for _, t := range s.catalogue.tables() {
		if only != "" && t.file != only {
			continue
		}
		doubts, selection, hidden := t.doubts(), "*", []string{}
		for column := range doubts {
			hidden = append(hidden, "'?' AS "+quoted(column))
			selection = "* REPLACE (" + strings.Join(hidden, ", ") + ")"
		}
		result, err := s.answer(fmt.Sprintf("SELECT %s FROM %s", selection, quoted(t.Names[0])), rows)
		if _, refused := errors.AsType[queryError](err); refused {
			blocks = append(blocks, err.Error())
			continue
		} else if err != nil {
			return "", err
		}
		columns := make([]string, len(result.Columns))
		for i, column := range result.Columns {
			if doubts[column.Name] != "" {
				column.Kind = "unclear"
			}
			columns[i] = inSQL(column.Name) + " " + string(column.Kind)
		}
		lines := []string{fmt.Sprintf("Table %s (%s, %d rows): %s", inSQL(t.Names[0]), t.file, result.Total, strings.Join(columns, ", "))}
		if len(result.Rows) > 0 {
			lines = append(lines, "First rows:", strings.TrimSpace(markdown(result)))
		}
		blocks = append(blocks, strings.Join(slices.Concat(lines, t.Notes, slices.Sorted(maps.Values(doubts))), "\n"))
	}
	if len(blocks) > 0 {
		blocks = append(blocks, nextStep)
	}
	return strings.Join(append(blocks, s.catalogue.problems(only)...), "\n\n"), nil
}

// remark passes on the notes of the tables that a query or a cell names, so that nothing is interpreted unseen.
func (s *session) remark(source string) {
	words := strings.FieldsFunc(strings.ToLower(source), func(r rune) bool { return strings.ContainsRune(" \t\r\n,;()[]'\"=:", r) })
	for _, t := range s.catalogue.tables() {
		named := slices.ContainsFunc(t.Names, func(name string) bool {
			name = strings.ToLower(name)
			return slices.ContainsFunc(words, func(word string) bool { return word == name || strings.HasPrefix(word, name+".") })
		})
		if slices.Contains(s.raw, t.file) {
			s.Note("Careful: with those options %s was read as it is saved, so titles, totals and codes may have been misread. "+
				"Its checked table is %s.%s", t.file, t.Names[0], strings.TrimSuffix(" Of that one: "+strings.Join(t.Notes, " "), " Of that one: "))
		} else if named && len(t.Notes) > 0 {
			s.Note("About %s: %s", t.Names[0], strings.Join(t.Notes, " "))
		}
	}
}

// guide follows a failure with the tables there are, since a wrong name is its usual cause.
func (s *session) guide() {
	var names []string
	for _, t := range s.catalogue.tables() {
		names = append(names, t.Names[0])
	}
	s.Note("The tables are: %s.", cmp.Or(strings.Join(names, ", "), "none"))
	for _, problem := range s.catalogue.problems("") {
		s.Note("%s", problem)
	}
}
