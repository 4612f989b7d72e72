package studio

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"strings"

	"deskhand/app/core/config"
	"deskhand/app/core/file"
	"deskhand/app/core/tool"
	"deskhand/app/formats/report"
	"deskhand/app/formats/table"
)

type deliverableArguments struct {
	Kind     report.Kind `json:"kind"`
	Title    string      `json:"title"`
	SQL      string      `json:"sql"`
	Markdown string      `json:"markdown"`
	Name     string      `json:"name"`
}

var deliverableSchema = json.RawMessage(`{"type":"object","required":["kind","title"],"properties":{
	"kind":{"type":"string","enum":["pptx","docx","xlsx","html"],"description":"pptx for slides, docx for a document, xlsx for a workbook, html for a dashboard"},
	"title":{"type":"string","minLength":1,"maxLength":200},
	"sql":{"type":"string","description":"the SELECT statement to chart"},
	"markdown":{"type":"string","description":"a heading starts a slide; never type figures, write [[table: SELECT …]], [[chart: SELECT …]] or [[value: SELECT …]]"},
	"name":{"type":"string","description":"the file's name"}}}`)

// echoedRows is how much of each query's answer the model is shown, so that it can speak of the figures.
const echoedRows = 12

func (s *session) locale() report.Locale {
	l := s.Desks.Site.Only().Locale
	return report.Locale{Language: l.Language, DateFormat: l.DateFormat, NumberFormat: l.NumberFormat}
}

var (
	aggregate = regexp.MustCompile(`^(?:round\()?(sum|avg|min|max|count|count_star)\((?:\w+\.)?(?:"([^"]+)"|([\pL\pN_]*))\)(?:, \d+\))?$`)
	// In English and in Portuguese.
	aggregateWords = map[string][2]string{
		"sum": {"Total", "Total de"}, "avg": {"Average", "Média de"}, "min": {"Lowest", "Mínimo de"}, "max": {"Highest", "Máximo de"},
		"count": {"Count of", "Contagem de"}, "count_star": {"Count", "Contagem"},
	}
)

// nameAggregates puts words in place of DuckDB's names for columns that the query did not name, such as sum(amount).
func nameAggregates(columns []table.Column, language string) {
	for i, column := range columns {
		if parts := aggregate.FindStringSubmatch(column.Name); parts != nil {
			word := aggregateWords[parts[1]][0]
			if language == "pt-BR" {
				word = aggregateWords[parts[1]][1]
			}
			columns[i].Name = strings.TrimSpace(word + " " + strings.ReplaceAll(parts[2]+parts[3], "_", " "))
		}
	}
}

func (s *session) deliver(arguments deliverableArguments) (tool.Result, error) {
	name, extension := cmp.Or(strings.TrimSpace(arguments.Name), config.Slug(arguments.Title, "deliverable")), "."+string(arguments.Kind)
	if !strings.EqualFold(path.Ext(name), extension) {
		name += extension
	}
	name, err := file.CleanName(name)
	if err == nil {
		err = s.load()
	}
	if err != nil {
		return tool.Result{}, err
	}
	if strings.TrimSpace(arguments.SQL+arguments.Markdown) == "" {
		arguments.SQL = s.catalogue.LastQuery
	}
	script, err := s.Script()
	if err != nil {
		return tool.Result{}, err
	}
	var echoed []string
	content := file.Content{Name: name}
	content.Data, err = report.Write(arguments.Kind, report.Request{
		Title: arguments.Title, Markdown: arguments.Markdown, SQL: arguments.SQL, Script: script,
		Brand: s.look(), Locale: s.locale(), Date: s.Now().In(s.Desks.Site.Only().Location()),
		Picture: func(name string) ([]byte, error) { return s.Desks.Files().Read(s.Call.Task.ID, name, 0) },
		Query: func(sql string, rows int) (*table.Result, error) {
			result, err := s.answer(sql, rows)
			if err != nil {
				return nil, err
			}
			if nameAggregates(result.Columns, s.locale().Language); result.Total <= echoedRows {
				echoed = append(echoed, markdown(result))
			}
			return result, nil
		},
	})
	if err == nil {
		_, err = content.Check()
	}
	if err != nil {
		if last := s.catalogue.LastQuery; last != "" && strings.HasPrefix(err.Error(), "sql: Parser Error") {
			err = fmt.Errorf("sql must be a SELECT statement, not its answer. Call again with this sql: %s", last)
		}
		return s.failed(arguments.SQL+" "+arguments.Markdown, "", err)
	}
	s.remark(arguments.SQL + " " + arguments.Markdown)
	said := fmt.Sprintf("Saved %s.", name)
	if arguments.SQL != "" && arguments.SQL == s.catalogue.LastQuery {
		said += " Its query is: " + arguments.SQL
	}
	for i, figures := range echoed {
		if !strings.Contains(said, figures) && len(said)+len(figures) < s.Call.Room/2 {
			if said += "\n"; i == 0 {
				said += "It shows:\n"
			}
			said += figures
		}
	}
	said = strings.TrimSpace(said) + "\nThe person has the file. If they asked for nothing else, give your answer now."
	return tool.Result{Text: said, Files: []file.Content{content}}, nil
}
