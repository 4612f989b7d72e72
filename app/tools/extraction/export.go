package extraction

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/label"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
	"deskhand/app/formats/report"
	"deskhand/app/formats/table"
	"deskhand/app/tools/extraction/fields"
)

// consolidation is extractions as two tables: a row for each document, and one for each line item.
type consolidation struct {
	*feature
	schema           *Schema
	documents, lines table.Result
	label            label.Label
	// counts go by status.
	counts     map[string]int
	duplicates int
}

// export takes a batch's documents in the task that consolidates it, and the task's own in any other.
func (f *feature) export(_ context.Context, call tool.Call, arguments exportArguments) (tool.Result, error) {
	schema, err := f.schemaFor(call, arguments.Schema)
	b, batchErr := batchOf(f.DB, call.Task.ID)
	if err = cmp.Or(err, batchErr); err != nil {
		return tool.Result{}, err
	}
	documents := []Document{{Task: call.Task.ID}}
	if b != nil {
		if documents, err = documentsOf(f.DB, b.task, nil, 0, -1); err != nil {
			return tool.Result{}, err
		}
	}
	readBy := func(members []string, t *task.Task) bool {
		return t.ID == call.Task.ID || !slices.ContainsFunc(members, func(id string) bool { return !f.Access.Reads(f.Access.Directory.Acting(id), &t.Scope) })
	}
	// A batch that was handed over goes on with its successor's access.
	call.Instructors = append(slices.DeleteFunc(call.Instructors, func(id string) bool { return !f.Access.Directory.Acting(id).Present() }), call.Task.Requester)
	// A document's label comes along with its values. A duplicate elsewhere brings none, so it is named only if all who read this task can read that.
	readers := slices.Concat(f.Access.Readers(&call.Task.Scope), call.Instructors)
	c, err := f.gather(schema, documents, func(t *task.Task) bool { return readBy(call.Instructors, t) }, func(t *task.Task) bool {
		return !t.Level.Above(call.Task.Level) && readBy(readers, t)
	})
	if err != nil {
		return tool.Result{}, err
	} else if b == nil && len(c.documents.Rows) == 0 {
		return tool.Result{}, fault.Invalid("schema", "nothing in this task was extracted with it; call %s first", extractTool)
	}
	result, names := tool.Result{Label: c.label}, []string{}
	for _, format := range []string{"csv", "xlsx", "lines"}[:2+min(len(schema.Lines), 1)] {
		made, err := c.file(format)
		if err != nil {
			return tool.Result{}, err
		}
		result.Files, names = append(result.Files, made), append(names, made.Name)
	}
	result.Text = c.summary() + "\n" + f.say("Saved as ", "Salvo como ") + strings.Join(names, ", ") + "."
	return result, nil
}

func (c *consolidation) summary() string {
	told := fmt.Sprintf("%s: %d\n", c.say("Documents", "Documentos"), len(c.documents.Rows))
	for _, status := range []string{accepted, checked, checking, rejected, failed, stopped, reading, withheld} {
		if n := c.counts[status]; n > 0 {
			told += fmt.Sprintf("- %s: %d\n", c.statusName(status), n)
		}
	}
	if c.duplicates > 0 {
		told += fmt.Sprintf("- %s: %d\n", c.say("Likely duplicates", "Provável duplicata"), c.duplicates)
	}
	return told
}

// gather shows nothing of the tasks that cannot be read. Duplicates are sought among the documents, and in the tasks that may be known of.
func (f *feature) gather(schema *Schema, documents []Document, reads, known func(*task.Task) bool) (*consolidation, error) {
	c := &consolidation{feature: f, schema: schema, counts: map[string]int{}}
	first := []string{f.say("File", "Arquivo"), f.say("Pages", "Páginas"), f.say("Status", "Situação"), f.say("Likely duplicate of", "Provável duplicata de")}
	c.documents.Columns = headings(first, schema.Fields, f.say("Doubtful fields", "Campos em dúvida"), f.say("Notes", "Observações"), f.say("Task", "Tarefa"))
	c.lines.Columns = headings(first, schema.Lines, f.say("Task", "Tarefa"))
	included := map[store.ID]bool{}
	for _, d := range documents {
		all, err := extractionsOf(f.DB, d.Task)
		t, taskErr := f.Tasks.Tasks.Get(d.Task)
		if err = cmp.Or(err, taskErr); err != nil {
			return nil, err
		}
		if !reads(t) {
			c.addBlank(withheld, "", "", t)
			continue
		}
		c.label, included[t.ID] = c.label.Join(t.Label), true
		if all = slices.DeleteFunc(all, func(x Extraction) bool { return x.Schema != schema.Name }); len(all) == 0 && d.File != "" {
			c.addBlank(d.State, d.File, t.Error, t)
		}
		for i := range all {
			earlier, err := f.duplicateOf(&all[i], func(other *task.Task) bool { return included[other.ID] || known(other) })
			if err != nil {
				return nil, err
			}
			c.add(&all[i], earlier)
		}
	}
	return c, nil
}

func headings(first []string, list []fields.Field, last ...string) (columns []table.Column) {
	for _, name := range first {
		columns = append(columns, table.Column{Name: name, Kind: table.Text})
	}
	for _, field := range list {
		kinds := map[string]table.Kind{fields.Number: table.Decimal, fields.Money: table.Decimal, fields.Date: table.Date, fields.Bool: table.Bool}
		columns = append(columns, table.Column{Name: field.Label, Kind: cmp.Or(kinds[field.Type], table.Text)})
	}
	for _, name := range last {
		columns = append(columns, table.Column{Name: name, Kind: table.Text})
	}
	return columns
}

// withheld is the status of a document that the table's reader may not read.
const withheld = "withheld"

func (c *consolidation) addBlank(status, name, note string, t *task.Task) {
	c.counts[status]++
	c.documents.Rows = append(c.documents.Rows, slices.Concat([]string{name, "", c.statusName(status), ""}, make([]string, len(c.schema.Fields)), []string{"", note, t.ID.String()}))
}

// add leaves empty what is still doubtful and what was rejected, so that no sum counts it.
func (c *consolidation) add(x *Extraction, earlier *Extraction) {
	first := []string{x.File.Name, x.pages(), c.statusName(x.Status), ""}
	if c.counts[x.Status]++; earlier != nil {
		first[3] = fmt.Sprintf("%s (%s %s)", earlier.File.Name, c.say("task", "tarefa"), earlier.Task)
		c.duplicates++
	}
	cells := func(list []fields.Field, values fields.Values) []string {
		row := make([]string, len(list))
		for i, field := range list {
			if v := values[field.Name]; v != nil && (x.stands() || x.Status == checking && !v.Doubtful()) {
				row[i] = v.Value
			}
		}
		return row
	}
	var doubtful, notes []string
	for _, field := range x.doubtful() {
		if x.Status == checking {
			doubtful = append(doubtful, field.Label)
		}
	}
	for _, check := range x.Failed {
		notes = append(notes, c.say("Check failed: ", "Verificação falhou: ")+check)
	}
	if x.Documents > 1 {
		notes = append(notes, fmt.Sprintf(c.say("One of %d documents in the file", "Um de %d documentos do arquivo"), x.Documents))
	}
	c.documents.Rows = append(c.documents.Rows, slices.Concat(first, cells(c.schema.Fields, x.Fields), []string{strings.Join(doubtful, ", "), strings.Join(notes, ". "), x.Task.String()}))
	for i := 0; x.Status != rejected && i < len(x.Lines); i++ {
		c.lines.Rows = append(c.lines.Rows, slices.Concat(first, cells(c.schema.Lines, x.Lines[i]), []string{x.Task.String()}))
	}
}

func (c *consolidation) file(format string) (made file.Content, err error) {
	made.Name = c.schema.Name + c.say("-consolidated.", "-consolidado.") + format
	switch format {
	case "csv":
		made.Data = report.CSV(&c.documents)
	case "lines":
		made.Name, made.Data = c.schema.Name+c.say("-lines.csv", "-itens.csv"), report.CSV(&c.lines)
	default:
		sheets := []report.Sheet{{Name: c.say("Documents", "Documentos"), Result: &c.documents}, {Name: c.say("Line items", "Itens"), Result: &c.lines}}
		l := c.Site.Only().Locale
		made.Data, err = report.Sheets(c.schema.Title, report.Brand{}, report.Locale{Language: l.Language, DateFormat: l.DateFormat, NumberFormat: l.NumberFormat},
			sheets[:1+min(len(c.schema.Lines), 1)]...)
	}
	return made, err
}
