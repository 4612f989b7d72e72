package tool

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"strings"

	"deskhand/app/core/llm"
)

// Markable is the tool's description with the argument by which a model says whether a call needs approval.
func (t *Tool) Markable() llm.Spec {
	var schema struct {
		Properties jsontext.Value            `json:"properties"`
		Rest       map[string]jsontext.Value `json:",embed"`
	}
	spec := t.Spec
	if !t.Action.Changes() || json.Unmarshal(spec.Parameters, &schema) != nil {
		return spec
	}
	// The others keep their order, which is the one that a constrained model writes them in.
	properties := `"` + WishArgument + `":{"type":"boolean"}}`
	if schema.Properties.Compact() == nil && len(schema.Properties) > len("{}") {
		properties = strings.TrimSuffix(string(schema.Properties[1:]), "}") + "," + properties
	}
	schema.Properties = jsontext.Value("{" + properties)
	if marked, err := json.Marshal(schema, json.Deterministic(true)); err == nil {
		spec.Parameters = marked
	}
	return spec
}

// Waived reports whether a model marked a call, in so many words, as not needing approval.
func Waived(raw []byte) bool {
	var arguments map[string]jsontext.Value
	return json.Unmarshal(Unwrap(raw), &arguments) == nil && strings.Trim(string(arguments[WishArgument]), `"`) == "false"
}
