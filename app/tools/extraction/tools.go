package extraction

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"deskhand/app/core/authority"
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
	"deskhand/app/formats/document"
	"deskhand/app/formats/text"
	"deskhand/app/tools/extraction/fields"
)

const (
	group                   = "extraction"
	extractTool, exportTool = "extract_fields", "export_extractions"
	// mostText is about a thousand pages.
	mostText = 4 << 20
)

type extractArguments struct {
	File   string `json:"file"`
	Schema string `json:"schema"`
}

type exportArguments struct {
	Schema string `json:"schema"`
}

func (f *feature) registerTools() error {
	serves := func(*employee.Employee) bool { return len(f.schemas.All()) > 0 }
	cue := regexp.MustCompile(`(?i)extract|extra[iíç]|schema|esquema`)
	return errors.Join(
		tool.Add(f.Registry, tool.Definition[extractArguments]{
			Name: extractTool, Description: "Take a named schema's fields from a file, checked. A wrong name lists the schemas.",
			Group: group, Action: authority.Sandbox, Serves: serves, Cue: cue, Run: concluding(f, f.extract),
		}),
		tool.Add(f.Registry, tool.Definition[exportArguments]{
			Name: exportTool, Description: "Save all that was extracted with a schema as CSV and XLSX.",
			Group: group, Action: authority.Sandbox, Serves: serves, Cue: cue, Run: concluding(f, f.export),
		}),
	)
}

// schemaFor lets a batch finish with a schema that was archived meanwhile.
func (f *feature) schemaFor(call tool.Call, name string) (*Schema, error) {
	given, err := givenByBatch(f.DB, call.Task.ID, call.Ref)
	if s := f.schemas.ByKey(name); s != nil && given || err != nil {
		return s, err
	}
	return f.usable(name)
}

// extract runs again after each wait, and goes on from what is stored.
func (f *feature) extract(ctx context.Context, call tool.Call, arguments extractArguments) (tool.Result, error) {
	schema, err := f.schemaFor(call, arguments.Schema)
	if err != nil {
		return tool.Result{}, err
	}
	original, err := f.Texts.Find(call, arguments.File)
	if err != nil {
		return tool.Result{}, err
	}
	all, err := extractionsOf(f.DB, call.Task.ID)
	all = slices.DeleteFunc(all, func(x Extraction) bool {
		// What a person has just checked stands, whatever changed while they did.
		changed := x.SchemaVersion != schema.Version || x.File.SHA256 != original.SHA256
		return x.Schema != schema.Name || x.File.Name != original.Name || changed && call.Decided == nil
	})
	if err == nil && len(all) == 0 {
		all, err = f.read(ctx, call, schema, original)
	}
	if err != nil {
		return tool.Result{}, err
	}
	if i := slices.IndexFunc(all, func(x Extraction) bool { return x.Status == checking }); i >= 0 {
		return tool.Result{Wait: func(e *task.Edit) error {
			if err := replace(e.Tx, all); err != nil {
				return err
			}
			return f.ask(e, call.Ref, &all[i])
		}}, nil
	}
	result, err := f.outcome(all)
	result.Keep = func(e *task.Edit) error { return replace(e.Tx, all) }
	return result, err
}

func (f *feature) read(ctx context.Context, call tool.Call, schema *Schema, original *file.File) (all []Extraction, err error) {
	key := fmt.Sprint(call.Task.ID, "/", original.ID)
	whole, known := f.texts.Get(key)
	if !known {
		if whole, err = f.textOf(ctx, original); err != nil {
			return nil, err
		}
		f.texts.Add(key, whole)
	}
	parts := schema.Split(whole)
	for _, part := range parts {
		x := Extraction{
			Task: call.Task.ID, Status: accepted, Schema: schema.Name, Form: schema.Form, SchemaVersion: schema.Version, Notes: whole.Notes,
			File:      task.Attachment{Name: original.Name, Version: original.Version, SHA256: original.SHA256},
			FirstPage: part.FirstPage, LastPage: part.FirstPage + len(part.Pages) - 1, Documents: len(parts), source: part,
		}
		if x.Reading, err = schema.Read(ctx, part, call.Room, call.Consult); err != nil {
			return nil, err
		}
		if x.Doubtful() || x.Count(func(v *fields.Value) bool { return v.Value != "" }) == 0 {
			x.Status = checking
		}
		all = append(all, x)
	}
	f.texts.Remove(key)
	return all, nil
}

func (f *feature) textOf(ctx context.Context, original *file.File) (source fields.Source, err error) {
	select {
	case f.readers <- struct{}{}:
		defer func() { <-f.readers }()
	case <-ctx.Done():
		return source, ctx.Err()
	}
	data, err := f.Files.Bytes(original)
	if err != nil {
		return source, err
	}
	doc, err := f.Texts.Reader.Read(ctx, original.Name, data, document.Options{})
	switch {
	case err != nil:
		return source, fault.Invalid(original.Name, "%v", err)
	case strings.TrimSpace(doc.Text) == "":
		return source, fault.Invalid(original.Name, "has no text that could be read")
	case len(doc.Text) > mostText:
		return source, fault.Invalid(original.Name, "has more than %d MB of text; split it", mostText>>20)
	case len(doc.Pages) == 0:
		doc.Pages = strings.Split(strings.TrimRight(doc.Text, "\f\n"), "\f")
	}
	for i, page := range doc.Pages {
		doc.Pages[i] = fields.Tidy(page)
	}
	return fields.Source{Pages: doc.Pages, FirstPage: 1, Blurred: doc.Blurred, Partial: doc.Partial, Notes: doc.Notes}, nil
}

// saved is one document in the file that keeps an extraction.
type saved struct {
	Pages     string `json:"pages"`
	Status    string `json:"status"`
	CheckedBy string `json:"checked_by,omitempty"`
	fields.Reading
}

// outcome tells the model the values, and saves them with their evidence.
func (f *feature) outcome(all []Extraction) (tool.Result, error) {
	var told strings.Builder
	record := struct {
		File      string  `json:"file"`
		Schema    string  `json:"schema"`
		Documents []saved `json:"documents"`
	}{File: all[0].File.Name, Schema: all[0].Schema}
	for _, x := range all {
		record.Documents = append(record.Documents, saved{x.pages(), x.Status, f.nameOf(x.CheckedBy), x.Reading})
		if len(all) > 1 {
			fmt.Fprintf(&told, "%s %s: ", f.say("Pages", "Páginas"), x.pages())
		}
		if told.WriteString(f.statusName(x.Status) + ".\n"); !x.stands() {
			continue
		}
		for _, field := range x.Form.Fields {
			fmt.Fprintf(&told, "- %s: %s\n", field.Label, cmp.Or(x.Fields[field.Name].Value, "—"))
		}
		if len(x.Form.Lines) > 0 {
			fmt.Fprintf(&told, "- %s: %d\n", f.say("Line items", "Itens"), len(x.Lines))
		}
		if len(x.Failed) > 0 {
			fmt.Fprintf(&told, "- %s: %s\n", f.say("Failed checks", "Verificações que falharam"), strings.Join(x.Failed, "; "))
		}
		told.WriteString("\n")
	}
	name := f.say("extraction-", "extracao-") + text.Prefix(strings.TrimSuffix(record.File, path.Ext(record.File)), 200) + ".json"
	data, err := json.Marshal(record, json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	return tool.Result{Text: told.String() + f.say("Saved as ", "Salvo como ") + name + ".", Files: []file.Content{{Name: name, Data: data}}}, err
}

func (f *feature) nameOf(member string) string {
	if m := f.Access.Directory.Members.ByID(member); m != nil {
		return m.Name
	}
	return member
}

func (f *feature) statusName(status string) string {
	return map[string]string{
		accepted: f.say("Passed every check", "Passou em todas as verificações"), checked: f.say("Checked by a person", "Conferido por uma pessoa"),
		checking: f.say("Still being checked", "Ainda em conferência"), rejected: f.say("Rejected by a person", "Rejeitado por uma pessoa"),
		reading: f.say("Not read yet", "Ainda não lido"), failed: f.say("Failed", "Falhou"), stopped: f.say("Stopped", "Interrompido"),
		done: f.say("Done", "Concluído"), withheld: f.say("Not yours to read", "Sem acesso"),
	}[status]
}
