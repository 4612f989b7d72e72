package tool

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

var drafts = []string{"", "https://json-schema.org/draft/2020-12/schema", "http://json-schema.org/draft-07/schema#"}

var schemaTypes = []string{"", "string", "number", "integer", "boolean", "array", "object", "null"}

// checkUsable refuses what resolves but would fail on every call: an unknown type, another draft,
// and references, which model servers drop and which can loop without end.
func checkUsable(s *jsonschema.Schema) error {
	if s == nil {
		return nil
	}
	if s.Ref != "" || s.DynamicRef != "" {
		return errors.New("write each part out in place of $ref, which models are not shown")
	}
	if !slices.Contains(drafts, s.Schema) {
		return errors.New("leave out $schema, or name draft 2020-12 or draft-07")
	}
	for _, name := range append([]string{s.Type}, s.Types...) {
		if !slices.Contains(schemaTypes, name) {
			return fmt.Errorf("%q is not a type", name)
		}
	}
	parts := slices.Concat(s.AllOf, s.AnyOf, s.OneOf, s.PrefixItems, s.ItemsArray, []*jsonschema.Schema{
		s.Items, s.AdditionalItems, s.Contains, s.UnevaluatedItems, s.AdditionalProperties, s.PropertyNames,
		s.UnevaluatedProperties, s.Not, s.If, s.Then, s.Else,
	})
	for _, named := range []map[string]*jsonschema.Schema{s.Properties, s.PatternProperties, s.DependentSchemas} {
		parts = slices.AppendSeq(parts, maps.Values(named))
	}
	for _, part := range parts {
		if err := checkUsable(part); err != nil {
			return err
		}
	}
	return nil
}

// refuseUndeclared closes a schema that lists its properties and says nothing of others.
// Rules read arguments, so a model must not be able to add one that a looser rule matches.
func refuseUndeclared(s *jsonschema.Schema) {
	if len(s.Properties) == 0 || s.AdditionalProperties != nil || s.UnevaluatedProperties != nil {
		return
	}
	for _, name := range s.Required {
		s.Properties[name] = cmp.Or(s.Properties[name], &jsonschema.Schema{})
	}
	nothing := &jsonschema.Schema{Not: &jsonschema.Schema{}}
	if len(s.AllOf)+len(s.AnyOf)+len(s.OneOf) > 0 || s.If != nil {
		s.UnevaluatedProperties = nothing // those parts may declare more
	} else {
		s.AdditionalProperties = nothing
	}
}
