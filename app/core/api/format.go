package api

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/store"
)

func init() {
	huma.NewError = newProblem
	huma.DefaultArrayNullable = false
}

// Problem is an error in PocketBase's shape.
type Problem struct {
	Status  int                     `json:"status"`
	Message string                  `json:"message"`
	Data    map[string]FieldProblem `json:"data" doc:"By the name of the field at fault"`
}

// FieldProblem says what is wrong with one field.
type FieldProblem struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (p *Problem) Error() string { return p.Message }

// GetStatus implements huma.StatusError.
func (p *Problem) GetStatus() int { return p.Status }

func newProblem(status int, message string, causes ...error) huma.StatusError {
	problem := &Problem{Status: status, Message: message, Data: map[string]FieldProblem{}}
	var messages []string
	for _, cause := range causes {
		if refusal := fault.Public(fault.FromValidation(cause)); refusal != nil && len(messages) < 10 {
			problem.Status, messages = refusal.Status, append(messages, refusal.Error())
			if refusal.Field != "" {
				problem.Data[refusal.Field] = FieldProblem{Code: "validation_invalid_value", Message: refusal.Message}
			}
		}
	}
	if messages != nil {
		problem.Message = strings.Join(messages, "; ")
	} else if status >= http.StatusInternalServerError && len(causes) > 0 {
		slog.Error("a request failed", "cause", errors.Join(causes...))
		problem.Message = fault.ErrHidden.Error()
	}
	return problem
}

var jsonFormat = huma.Format{
	Marshal: func(w io.Writer, value any) error {
		return json.MarshalWrite(w, value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	},
	Unmarshal: func(data []byte, value any) error {
		data = bytes.TrimPrefix(data, []byte("\uFEFF")) // as PowerShell and Notepad write it
		if err := checkNesting(data); err != nil {
			return err
		}
		err := json.Unmarshal(data, value)
		if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
			return errors.New("the value at " + string(wrong.JSONPointer) + " has the wrong type or form")
		}
		return err
	},
}

func checkNesting(data []byte) error {
	if bytes.Count(data, []byte("{"))+bytes.Count(data, []byte("[")) <= maxNesting {
		return nil
	}
	for decoder := jsontext.NewDecoder(bytes.NewBuffer(data)); decoder.StackDepth() <= maxNesting; {
		if _, err := decoder.ReadToken(); err != nil {
			return nil //nolint:nilerr // the end, or a fault that decoding reports
		}
	}
	return errors.New("is nested too deeply")
}

// Body is an answer that is just a JSON value.
type Body[T any] struct{ Body T }

// Answer wraps a handler's result.
func Answer[T any](value T, err error) (*Body[T], error) {
	if err != nil {
		return nil, err
	}
	return &Body[T]{value}, nil
}

// None is the input of a route that takes nothing, and the output of one that answers 204.
type None struct{}

// Page is part of a list.
type Page[T any] struct {
	Items []T     `json:"items"`
	Next  *string `json:"next" doc:"Pass it as after to get the next page. Null on the last one"`
}

// Param is an id in a path or a query. It is a struct because huma would validate an integer type as a number.
type Param struct{ store.ID }

// Paging is the query of a list that is ordered by a number.
type Paging struct {
	Limit int   `query:"limit" default:"50" minimum:"1" maximum:"1000"`
	After Param `query:"after"`
}

// PageOf makes a page of items that were fetched with a limit one higher than asked for.
func PageOf[T any](items []T, limit int, key func(T) string) Page[T] {
	if len(items) <= limit {
		return Page[T]{Items: items}
	}
	return Page[T]{Items: items[:limit], Next: new(key(items[limit-1]))}
}

// Names is the query of a list that is ordered by name.
type Names struct {
	Limit int    `query:"limit" default:"1000" minimum:"1" maximum:"1000"`
	After string `query:"after"`
}

// PageByName pages a sorted list.
func PageByName[T any](all []T, q *Names, name func(T) string) Page[T] {
	for len(all) > 0 && q.After != "" && name(all[0]) <= q.After {
		all = all[1:]
	}
	return PageOf(all, q.Limit, name)
}

// Patch is a body that holds some of T's fields. Those that it leaves out stay as they are.
type Patch[T any] struct{ raw []byte }

// UnmarshalJSON implements json.Unmarshaler.
func (p *Patch[T]) UnmarshalJSON(data []byte) error {
	p.raw = bytes.Clone(data)
	return nil
}

// Schema implements huma.SchemaProvider.
func (Patch[T]) Schema(registry huma.Registry) *huma.Schema {
	whole := registry.Schema(reflect.TypeFor[T](), false, "")
	partial := &huma.Schema{Type: huma.TypeObject, Properties: whole.Properties, AdditionalProperties: false}
	partial.PrecomputeMessages()
	return partial
}

// Only reports whether the patch holds this one field and no other.
func (p Patch[T]) Only(field string) bool {
	var fields map[string]jsontext.Value
	return json.Unmarshal(p.raw, &fields) == nil && len(fields) == 1 && fields[field] != nil
}

// Apply merges the patch into a value.
func (p Patch[T]) Apply(value *T) error { return config.Merge(value, p.raw) }

func mapped[A, B any](items []A, convert func(A) B) []B {
	converted := make([]B, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
