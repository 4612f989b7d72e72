package calculators

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/formats/report"
	"deskhand/app/formats/table"
)

const shownRows = 10

func (r *rows) failures() (lines []string) {
	for row, cells := range r.result.Rows {
		if problem := cells[len(cells)-1]; problem != "" {
			lines = append(lines, fmt.Sprintf("Row %d. %s.", r.cells.Line(row), problem))
		}
	}
	return lines
}

// addColumns names the steps' columns, and that of the problems if there are any.
func (r *rows) addColumns(t *tally, problems string, anyFailed bool) {
	taken := map[string]bool{}
	for _, column := range r.result.Columns {
		table.Unique(column.Name, taken)
	}
	for i, step := range r.Steps {
		r.result.Columns = append(r.result.Columns, table.Column{Name: table.Unique(step.Name, taken), Kind: t.kinds[i]})
	}
	if anyFailed {
		r.result.Columns = append(r.result.Columns, table.Column{Name: table.Unique(problems, taken), Kind: table.Text})
	}
	for i, cells := range r.result.Rows {
		r.result.Rows[i] = cells[:len(r.result.Columns)]
	}
}

// resultFile is a workbook for a workbook, and CSV for the rest.
func (f *feature) resultFile(r *rows, source *Source) (saved file.Content, err error) {
	extension := path.Ext(source.File)
	of := config.Slug(strings.TrimSuffix(source.File, extension)+" "+source.Sheet, source.SHA256[:8])
	saved.Name = fmt.Sprintf("%s-%s-%s", f.word("calculation", "calculo"), r.name, of)
	if slices.Contains([]string{".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}, strings.ToLower(extension)) {
		l := f.Site.Only().Locale
		saved.Name += ".xlsx"
		saved.Data, err = report.Workbook(r.name, &r.result, report.Brand{}, report.Locale{Language: l.Language, DateFormat: l.DateFormat, NumberFormat: l.NumberFormat})
	} else {
		saved.Name, saved.Data = saved.Name+".csv", report.CSV(&r.result)
	}
	if err == nil {
		_, err = saved.Check()
	}
	if err != nil {
		return saved, fault.Invalid("file", "its result cannot be saved: %v", err)
	}
	return saved, nil
}

// summary tells the model all that it needs to answer, so that it adds nothing up itself.
func (r *rows) summary(t *tally, source *Source, failures []string, room int) string {
	var said strings.Builder
	said.WriteString(source.remarks())
	if len(failures) > 0 {
		fmt.Fprintf(&said, "%d of the %d rows could NOT be calculated, and are in no sum. Say so in your answer.\n%s\n",
			len(failures), source.Rows, strings.Join(failures[:min(len(failures), shownRows)], "\n"))
	}
	for _, name := range r.Outputs {
		if sum := t.sums[name]; sum != nil {
			fmt.Fprintf(&said, "Sum of %s over %d rows = %s\n", name, source.Rows-source.Failed, spell(sum))
		}
	}
	fmt.Fprintf(&said, "Every row, with its steps, is in %s.\n", source.Result)
	if first := r.firstRows(); said.Len()+len(first) < room*3/4 {
		said.WriteString(first)
	}
	return said.String()
}

// firstRows shows the first column, which usually says what a row is, beside the outputs.
func (r *rows) firstRows() string {
	columns := []int{0}
	for i, step := range r.Steps {
		if slices.Contains(r.Outputs, step.Name) {
			columns = append(columns, r.own+i)
		}
	}
	shown := make([][]string, 1+min(len(r.result.Rows), shownRows))
	for _, column := range columns {
		shown[0] = append(shown[0], r.result.Columns[column].Name)
		for row := range len(shown) - 1 {
			shown[row+1] = append(shown[row+1], r.result.Rows[row][column])
		}
	}
	return fmt.Sprintf("The first %d:\n%s", len(shown)-1, table.Markdown(shown))
}
