package config

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"reflect"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
)

type fields = map[string]jsontext.Value

func encode(value any) []byte {
	data, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		panic(err) // configuration types hold only what JSON can carry
	}
	return data
}

func fieldsOf(value any) (all fields) {
	_ = json.Unmarshal(encode(value), &all) // an object that was just encoded
	return all
}

// MetaOf returns the [Meta] that a value embeds.
func MetaOf[T any](value *T) *Meta {
	return reflect.ValueOf(value).Elem().FieldByName("Meta").Addr().Interface().(*Meta)
}

// Stamp gives a value its id, and a version that follows from its content.
func Stamp[T any](value *T, id string) {
	meta := MetaOf(value)
	*meta = Meta{ID: id}
	meta.Version = audit.Digest(id, encode(value))[:16]
}

// Merge replaces the fields that a JSON object names, and leaves the others as they are.
// A field tagged merge:"fields" is a group of settings, within which the same holds.
func Merge[T any](value *T, patch []byte) error {
	merged := fieldsOf(value)
	before := fieldsOf(value)
	if err := json.Unmarshal(patch, &merged); err != nil {
		return fault.Invalid("body", "expected a JSON object")
	}
	for field := range reflect.TypeFor[T]().Fields() {
		var group fields
		if name := field.Tag.Get("json"); field.Tag.Get("merge") == "fields" && json.Unmarshal(before[name], &group) == nil && json.Unmarshal(merged[name], &group) == nil {
			merged[name] = encode(group)
		}
	}
	var next T
	err := json.Unmarshal(encode(merged), &next, json.RejectUnknownMembers(true))
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		field := strings.ReplaceAll(strings.TrimPrefix(string(wrong.JSONPointer), "/"), "/", ".")
		if errors.Is(err, json.ErrUnknownName) {
			return fault.Invalid(field, "there is no such field")
		}
		return fault.Invalid(field, "has the wrong type or form")
	}
	*value = next
	return err
}

func (s *Set[T]) decode(record *core.Record) (*T, error) {
	value, stored := new(T), map[string]any{}
	for name := range fieldsOf(value) {
		if name != "version" {
			stored[name] = record.Get(name)
		}
	}
	if err := Merge(value, encode(stored)); err != nil {
		return nil, err
	}
	s.complete(value, record.Id)
	return value, nil
}

func (s *Set[T]) complete(value *T, id string) {
	if s.Defaults != nil {
		s.Defaults(value)
	}
	Stamp(value, id)
}

func fill(record *core.Record, value any) {
	for name, raw := range fieldsOf(value) {
		switch record.Collection().Fields.GetByName(name).(type) {
		case nil:
		case *core.JSONField:
			record.Set(name, []byte(raw)) // as it is, to keep the order of members and the digits of numbers
		default:
			var plain any
			_ = json.Unmarshal(raw, &plain) // just encoded
			if name != core.FieldNameId {
				record.Set(name, plain)
			}
		}
	}
}

// tagRules has a validator for each type, since one cannot tell two packages' types of the same name apart.
var tagRules = struct {
	sync.Mutex
	of map[reflect.Type]*huma.ModelValidator
}{of: map[reflect.Type]*huma.ModelValidator{}}

// Validate holds a value to its struct tags.
func Validate[T any](value *T) error {
	var plain any
	if err := json.Unmarshal(encode(value), &plain); err != nil {
		return fault.Invalid("body", "holds a number that is out of range")
	}
	tagRules.Lock()
	defer tagRules.Unlock()
	typ := reflect.TypeFor[T]()
	if tagRules.of[typ] == nil {
		tagRules.of[typ] = huma.NewModelValidator()
	}
	if problems := tagRules.of[typ].Validate(typ, plain); len(problems) > 0 {
		return fault.FromValidation(problems[0])
	}
	return nil
}
