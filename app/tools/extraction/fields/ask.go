package fields

import (
	"context"
	_ "embed"
	"encoding/json"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"slices"
	"strings"

	"deskhand/app/core/fault"
	"deskhand/app/core/llm"
	"deskhand/app/core/tool"
	"deskhand/app/formats/text"
)

//go:embed prompt.txt
var instructions string

const (
	// mostBytes of a document go in one question. In more, a model skips rows.
	mostBytes = 6000
	// mostChoices bounds the list of snippets that a field's is chosen from. With more, the model writes its own.
	mostChoices = 80
)

// written is text that a model may also write as a number, a truth or null, where its server holds it to no schema.
type written string

func (w *written) UnmarshalJSON(data []byte) error {
	if kind := jsontext.Value(data).Kind(); kind == '0' || kind == 't' || kind == 'f' {
		*w = written(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(w))
}

// answer is what a model makes of some lines.
type answer struct {
	Fields          map[string]claim `json:"fields"`
	Lines           []row            `json:"lines"`
	LinesConfidence float64          `json:"lines_confidence"`
	of              []*line
}

// Read takes the form's fields from a document, in questions of at most room bytes of it.
func (form *Form) Read(ctx context.Context, source Source, room int, consult tool.Consult) (Reading, error) {
	d := form.open(source)
	var answers []*answer
	for lines := d.lines; len(lines) > 0; {
		n, size := 1, len(lines[0].shown())
		for ; n < len(lines); n++ {
			if size += len(lines[n].shown()); size > min(room, mostBytes) {
				break
			}
		}
		more, err := d.ask(ctx, lines[:n], consult)
		if err != nil {
			return Reading{}, err
		}
		answers, lines = append(answers, more...), lines[n:]
	}
	return d.conclude(answers), nil
}

func (l *line) shown() string {
	cells := make([]string, len(l.cells))
	for i, c := range l.cells {
		cells[i] = c.text()
	}
	return strings.Join(cells, " | ") + "\n"
}

// ask halves what does not fit the model's window with its answer.
func (d *document) ask(ctx context.Context, lines []*line, consult tool.Consult) ([]*answer, error) {
	messages := []llm.Message{{Role: llm.System, Content: instructions}, {Role: llm.User, Content: d.question(lines)}}
	for range 2 {
		reply, err := consult(ctx, messages, d.shape(lines))
		switch {
		case errors.Is(err, llm.ErrOverflow) && len(lines) > 1:
			first, err := d.ask(ctx, lines[:len(lines)/2], consult)
			if err != nil {
				return nil, err
			}
			second, err := d.ask(ctx, lines[len(lines)/2:], consult)
			return append(first, second...), err
		case errors.Is(err, llm.ErrOverflow):
			return nil, fault.Conflict("The schema and one line of the document do not fit the model's window. An admin can raise the connection's context.")
		case err != nil:
			return nil, err
		}
		a := &answer{of: lines}
		if json.Unmarshal([]byte(reply[max(strings.Index(reply, "{"), 0):max(strings.LastIndex(reply, "}")+1, strings.Index(reply, "{"), 0)]), a) == nil && a.Fields != nil {
			return []*answer{a}, nil
		}
		messages = append(messages, llm.Message{Role: llm.Assistant, Content: text.Head(reply, 500)}, llm.Message{Role: llm.User, Content: "Answer with only the JSON object."})
	}
	return nil, fault.Conflict("The model did not answer in the form that was asked for.")
}

func (d *document) question(lines []*line) string {
	var q strings.Builder
	q.WriteString("Document:\n")
	if head := lines[0].head; head != nil && len(d.columns) > 0 {
		q.WriteString(head.shown())
	}
	for _, l := range lines {
		q.WriteString(l.shown())
	}
	describe := func(list []*sought) {
		for _, s := range list {
			fmt.Fprintf(&q, "- %s: %s (%s)\n", s.Name, strings.Join(append([]string{s.Label}, s.PrintedAs...), ", or "),
				strings.Join(append([]string{s.Type}, s.Options...), ", "))
		}
	}
	q.WriteString("\nFields:\n")
	if describe(d.fields); len(d.columns) > 0 {
		q.WriteString("\nThen, in \"lines\", list every item that the document charges or lists, once and in order, without totals. " +
			"Each is an object of these values as printed. End with \"lines_confidence\".\n")
		describe(d.columns)
	}
	return q.String()
}

// shape is the JSON schema of an answer. Its members are in the order in which a model should write them.
func (d *document) shape(lines []*line) json.RawMessage {
	const anyText, confidence = `{"type":"string","maxLength":300}`, `{"enum":[1,0.9,0.7,0.5,0.2]}`
	const someText = `{"type":"string","minLength":1,"maxLength":300}`
	var fields, columns []string
	for _, s := range d.fields {
		snippet, value := anyText, anyText
		if choices, labelled := d.choices(s, lines); len(choices) <= mostChoices && (s.Type != Text || len(choices) > 0) && s.Type != Bool && s.Type != Enum {
			// A small model answers with nothing wherever it may. It can still dissent by its confidence.
			if snippet = oneOf(choices); s.Required && labelled {
				snippet, value = enum(choices), someText
			}
		}
		switch s.Type {
		case Enum:
			value = oneOf(s.Options)
		case Bool:
			value = oneOf([]string{"true", "false"})
		}
		fields = append(fields, s.Name, object("snippet", snippet, "value", value, "confidence", confidence))
	}
	if len(d.columns) == 0 {
		return []byte(object("fields", object(fields...)))
	}
	for _, s := range d.columns {
		value := anyText
		if s.Type != Text {
			if printed := d.printed(s, lines); len(printed) <= 4*mostChoices {
				value = oneOf(printed)
			}
		}
		columns = append(columns, s.Name, value)
	}
	// A small model repeats its last row until something stops it.
	most := len(lines)
	if slices.ContainsFunc(d.columns, func(s *sought) bool { return s.Numeric() }) {
		most = len(slices.DeleteFunc(slices.Clone(lines), func(l *line) bool { return len(l.tokens) == 0 || isTotal(l) }))
	}
	return []byte(object("fields", object(fields...), "lines", fmt.Sprintf(`{"type":"array","maxItems":%d,"items":%s}`, max(most, 1), object(columns...)), "lines_confidence", confidence))
}

// choices lists the snippets that a field's is chosen from. It leaves out what is known to be something else, and keeps
// what has a label that code does not know, so the model can still disagree. Free text has choices only for a number or a party.
// labelled reports whether one of them stands under the field's own label.
func (d *document) choices(s *sought, lines []*line) (quotes []string, labelled bool) {
	for _, c := range d.candidatesOf(s) {
		offered := c.fit >= loose && (s.Type != Text || s.isNumber() || s.party != nobody) || c.fit == unknown && s.Type != Text && !c.line.isRow()
		if offered && c.line.index >= lines[0].index && c.line.index <= lines[len(lines)-1].index && len(quotes) <= mostChoices && !slices.Contains(quotes, c.quote()) {
			quotes, labelled = append(quotes, c.quote()), labelled || c.fit == exact && !c.spare
		}
	}
	return quotes, labelled
}

// printed lists a column's possible values as they stand in some lines.
func (d *document) printed(s *sought, lines []*line) (texts []string) {
	for _, l := range lines {
		for _, c := range d.candidatesIn(s, l) {
			if columnFit(s, &c) != rival || !l.isRow() {
				texts = append(texts, c.text())
			}
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// oneOf also allows for none of them.
func oneOf(choices []string) string { return enum(append([]string{""}, choices...)) }

func enum(choices []string) string {
	list, _ := json.Marshal(choices) // strings always encode
	return `{"enum":` + string(list) + `}`
}

// object takes pairs of a name and its schema. Names need no escapes.
func object(pairs ...string) string {
	var members, names []string
	for pair := range slices.Chunk(pairs, 2) {
		members, names = append(members, `"`+pair[0]+`":`+pair[1]), append(names, `"`+pair[0]+`"`)
	}
	return `{"type":"object","properties":{` + strings.Join(members, ",") + `},"required":[` + strings.Join(names, ",") + `],"additionalProperties":false}`
}

// conclude joins the answers about a document's parts.
func (d *document) conclude(answers []*answer) Reading {
	r, used := Reading{Fields: Values{}}, map[*line]bool{}
	for _, s := range d.fields {
		best, heard := d.judge(s, claim{}), map[claim]bool{}
		for _, a := range answers {
			if said := a.Fields[s.Name]; said.Value != "" && !heard[said] {
				heard[said] = true
				if v := d.judge(s, said); standing(v) > standing(best) {
					best = v
				}
			}
		}
		r.Fields[s.Name] = best
	}
	for _, a := range answers {
		r.Lines = append(r.Lines, d.judgeRows(a, used)...)
	}
	if complete := d.form.crossCheck(&r); !complete && len(d.columns) > 0 && d.missesRows(used) {
		r.Flags = append(r.Flags, RowsMissed)
		// Where the table was not understood, a heading or a sub-line can pass for an item's text.
		for _, values := range r.Lines {
			for _, s := range d.columns {
				values[s.Name].doubt(s.Type == Text && values[s.Name].Value != "", Unlabelled)
			}
		}
	}
	if d.Partial {
		r.Flags = append(r.Flags, Partial)
	}
	return r
}

// standing ranks what the parts of a document say of a field.
func standing(v *Value) int {
	switch {
	case v.Value == "" && v.Snippet == "":
		return 0
	case v.Place == nil:
		return 1
	case v.Doubt == Mislabelled || v.Doubt == Unlabelled:
		return 2
	case v.Doubtful():
		return 3
	}
	return 4
}
