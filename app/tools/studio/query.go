package studio

import (
	"encoding/json/v2"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/tool"
	"deskhand/app/formats/report"
	"deskhand/app/formats/table"
	"deskhand/app/formats/text"
	"deskhand/sandboxes/python"
)

const (
	shownRows = 50
	// savedRows is what a sheet holds below its header.
	savedRows = 1<<20 - 1
)

type queryArguments struct {
	SQL    string `json:"sql"`
	SaveAs string `json:"save_as,omitempty" jsonschema:"a .csv or .xlsx file for the whole answer"`
}

type analyzeArguments struct {
	Code string `json:"code"`
}

// queryError is a query's own failure, after which the kernel lives on.
type queryError string

func (e queryError) Error() string { return string(e) }

// answer runs a query, and returns its first rows.
func (s *session) answer(sql string, rows int) (*table.Result, error) {
	answer, err := s.ask(python.Request{SQL: sql, Rows: rows})
	if err != nil {
		return nil, err
	}
	if answer.Error != "" {
		return nil, queryError(strings.TrimPrefix(answer.Error, "Invalid Input Error: "))
	}
	var result table.Result
	if err := json.Unmarshal(answer.Result, &result); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(result.Rows, func(row []string) bool { return len(row) != len(result.Columns) }) {
		return nil, errors.New("the kernel's answer is not a table")
	}
	return &result, nil
}

func markdown(result *table.Result) string {
	const cellBytes = 200
	rows := [][]string{nil}
	for _, column := range result.Columns {
		rows[0] = append(rows[0], column.Name)
	}
	for _, row := range result.Rows {
		row = slices.Clone(row)
		for i, cell := range row {
			if len(cell) > cellBytes && len(result.Rows) > 1 {
				row[i] = text.Head(cell, cellBytes) + "…"
			}
		}
		rows = append(rows, row)
	}
	return table.Markdown(rows)
}

// failed reports the failure of some code, with what usually lies behind one.
func (s *session) failed(source, output string, err error) (tool.Result, error) {
	result := s.Printed(output, err)
	if s.remark(source); strings.Contains(err.Error(), "__postfix") {
		s.Note("Put a name in double quotes, not in backticks.")
	}
	if strings.Contains(err.Error(), "type View") || strings.Contains(err.Error(), "base table") || strings.Contains(err.Error(), "already exists") {
		s.Note("A file's table cannot be changed. Make a copy under a new name, with CREATE TABLE … AS.")
	}
	if said := err.Error(); strings.Contains(said, "Catalog Error") || strings.Contains(said, "NameError") || strings.Contains(said, "No files found") {
		s.guide()
	}
	return result, nil
}

func (s *session) query(arguments queryArguments) (tool.Result, error) {
	if arguments.SQL = unfenced(arguments.SQL); arguments.SQL == "" {
		return tool.Result{}, fault.Invalid("sql", "is empty")
	}
	name, rows := strings.TrimSpace(arguments.SaveAs), shownRows
	if name != "" {
		var err error
		if name, err = exportName(name); err != nil {
			return tool.Result{}, err
		}
		rows = savedRows
	}
	if err := s.load(); err != nil {
		return tool.Result{}, err
	}
	result, err := s.answer(arguments.SQL, rows)
	if err != nil {
		return s.failed(arguments.SQL, "", err)
	}
	if s.remark(arguments.SQL); len(result.Columns) == 0 {
		s.Keep()
		return tool.Result{Text: "Done. The statement gives no rows."}, nil
	}
	if err := s.load(func(c *catalogue) { c.LastQuery = arguments.SQL }); err != nil {
		return tool.Result{}, err
	}
	shown := tool.Result{Text: s.shown(*result)}
	if name != "" {
		saved, err := s.export(name, result)
		if err != nil {
			return tool.Result{}, err
		}
		s.Note("Saved all %d rows as %s.", result.Total, name)
		for _, t := range s.catalogue.tables() {
			if own := identifier(stem(name)); t.file != name && slices.Contains(t.Names, own) {
				s.Note("The table %s is still %s. list_data_tables gives the new file's.", own, t.file)
			}
		}
		shown.Files = []file.Content{saved}
	}
	return shown, nil
}

// shown is as many first rows as the model has room for, and says so when there are more.
func (s *session) shown(result table.Result) string {
	result.Rows = result.Rows[:min(len(result.Rows), shownRows)]
	for len(result.Rows) > 1 && len(markdown(&result)) > s.Call.Room*3/4 {
		result.Rows = result.Rows[:len(result.Rows)-1]
	}
	if result.Total > len(result.Rows) || result.Total == 0 {
		return fmt.Sprintf("%sThese are the first %d of %d rows.", markdown(&result), len(result.Rows), result.Total)
	}
	return markdown(&result)
}

func exportName(name string) (string, error) {
	switch strings.ToLower(path.Ext(name)) {
	case "":
		name += ".csv"
	case ".csv", ".xlsx":
	default:
		return "", fault.Invalid("save_as", "must end in .csv or .xlsx; create_deliverable makes decks and documents")
	}
	return file.CleanName(name)
}

func (s *session) export(name string, result *table.Result) (content file.Content, err error) {
	if result.Total > savedRows {
		return content, fault.TooLarge("save_as", "the answer has %d rows and a sheet holds %d; narrow it, or use COPY (…) TO 'name.parquet'", result.Total, savedRows)
	}
	content.Name = name
	if strings.EqualFold(path.Ext(name), ".xlsx") {
		content.Data, err = report.Workbook(strings.TrimSuffix(name, path.Ext(name)), result, s.look(), s.locale())
	} else {
		content.Data = report.CSV(result)
		// We know how this one is written, so 1.234 in it is not a question.
		err = s.load(func(c *catalogue) { c.Choices[file.Sum(content.Data)] = table.Choices{Decimal: "point"} })
	}
	if err == nil {
		_, err = content.Check()
	}
	return content, err
}

func (s *session) analyze(arguments analyzeArguments) (tool.Result, error) {
	code := unfenced(arguments.Code)
	if code == "" {
		return tool.Result{}, fault.Invalid("code", "is empty")
	}
	if err := s.load(); err != nil {
		return tool.Result{}, err
	}
	if err := s.Once(); err != nil {
		return tool.Result{}, err
	}
	answer, err := s.ask(python.Request{Code: code})
	if err == nil && answer.Error != "" {
		err = queryError(answer.Error)
	}
	if err != nil {
		return s.failed(code, answer.Output, err)
	}
	s.remark(code)
	for _, name := range answer.Changed {
		s.Note("The variable %s is now your own. In SQL and deliverables that name is still the file's table: to use yours there, give it a new name.", name)
	}
	return s.Printed(answer.Output, nil), nil
}

// unfenced takes code out of the Markdown fence that models like to put it in.
func unfenced(code string) string {
	if trimmed := strings.TrimSpace(code); strings.HasPrefix(trimmed, "```") || trimmed == "" {
		_, code, _ = strings.Cut(strings.TrimSuffix(trimmed, "```"), "\n")
	}
	return code
}
