package scim

import (
	"encoding/json"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	protocol "github.com/elimity-com/scim"
	scimerrors "github.com/elimity-com/scim/errors"
	"github.com/elimity-com/scim/schema"
	"github.com/scim2/filter-parser/v2"
)

// Entra's older dialect writes false as "False".
func init() { schema.SetAllowStringValues(true) }

// The parser backtracks, so its time doubles with each level of brackets.
const longestFilter, mostBrackets = 4000, 8

var (
	// Entra looks a user up by emails[type eq "work"].value eq "…", and marks a role by [primary eq "True"].
	comparisonAfterBrackets = regexp.MustCompile(`\[(\w+ eq "[^"]*")\]\.(\w+ \w\w "(?:[^"\\]|\\.)*")`)
	quotedPrimary           = regexp.MustCompile(`(?i)\[primary eq "true"\]`)
	escape                  = regexp.MustCompile(`\\(u[0-9a-fA-F]{4}|.)`)
	quoted                  = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
)

func checkFilter(text string) error {
	depth, deepest := 0, 0
	for _, letter := range quoted.ReplaceAllString(text[:min(len(text), longestFilter)], "") {
		switch letter {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		}
		deepest = max(deepest, depth)
	}
	if len(text) > longestFilter || deepest > mostBrackets {
		return explain(scimerrors.ScimErrorInvalidFilter, "A filter can have at most %d characters and %d levels of brackets.", longestFilter, mostBrackets)
	}
	return nil
}

func standardFilter(text string) string {
	text = comparisonAfterBrackets.ReplaceAllString(quotedPrimary.ReplaceAllString(text, "[primary eq true]"), "[$1 and $2]")
	// The parser takes hexadecimal digits only as capitals.
	return escape.ReplaceAllStringFunc(text, func(e string) string { return e[:2] + strings.ToUpper(e[2:]) })
}

// standardise rewrites what Entra and Okta send into the one form that the library and the handlers take, and returns the body.
func standardise(r *http.Request, endpoint string, body []byte) ([]byte, error) {
	query := r.URL.Query()
	if err := checkFilter(query.Get("filter")); err != nil {
		return nil, err
	}
	query.Set("filter", standardFilter(query.Get("filter")))
	r.URL.RawQuery = query.Encode()

	k := map[string]*kind{"Users": users, "Groups": groups, ".search": users}[endpoint]
	switch {
	case k == nil || r.Method == http.MethodGet || r.Method == http.MethodDelete:
		return body, nil
	case r.Method == http.MethodPatch:
		return k.standardPatch(body)
	}
	var resource object
	if json.Unmarshal(body, &resource) != nil {
		return nil, scimerrors.ScimErrorInvalidSyntax
	}
	for _, extension := range k.extensions {
		attributes := complexOf(resource[extension.ID])
		for name, value := range attributes {
			attribute, _, _ := k.attribute(extension.ID, name)
			attributes[name] = standardValue(attribute, value)
		}
	}
	if search := text(resource["filter"]); search != "" {
		if err := checkFilter(search); err != nil {
			return nil, err
		}
		resource["filter"] = standardFilter(search)
	}
	return json.Marshal(resource)
}

// standardValue takes Entra's manager, which is a bare id.
func standardValue(attribute schema.CoreAttribute, value any) any {
	if id, bare := value.(string); bare && attribute.Name() == "manager" {
		return object{"value": id}
	}
	return value
}

type step struct {
	Op    string `json:"op"`
	Path  string `json:"path,omitempty"`
	Value any    `json:"value,omitempty"`
}

func (k *kind) standardPatch(body []byte) ([]byte, error) {
	var request struct {
		Schemas    []string `json:"schemas"`
		Operations []step
	}
	if json.Unmarshal(body, &request) != nil {
		return nil, scimerrors.ScimErrorInvalidSyntax
	}
	var steps []step
	for _, s := range request.Operations {
		s.Op = strings.ToLower(s.Op)
		more, err := k.standardSteps(s, true)
		if err != nil {
			return nil, err
		}
		steps = append(steps, more...)
	}
	if steps == nil && len(request.Operations) > 0 {
		// The library takes no empty list, and this changes nothing.
		steps = []step{{Op: protocol.PatchOperationAdd, Path: map[*kind]string{users: "emails", groups: members}[k], Value: []any{}}}
	}
	request.Operations = steps
	return json.Marshal(request)
}

// standardSteps gives each attribute a step with its own path. What the schemas lack is dropped, as it is from a whole resource,
// unless it is the step's own path. A password is always dropped.
func (k *kind) standardSteps(s step, ownPath bool) (steps []step, err error) {
	if err := checkFilter(s.Path); err != nil {
		return nil, err
	}
	if parts, prefix := k.parts(s); parts != nil {
		for _, name := range slices.Sorted(maps.Keys(parts)) {
			more, err := k.standardSteps(step{Op: s.Op, Path: prefix + name, Value: parts[name]}, false)
			if err != nil {
				return nil, err
			}
			steps = append(steps, more...)
		}
		return steps, nil
	}
	s.Path = standardFilter(s.Path)
	path, _ := filter.ParsePath([]byte(s.Path)) // the library refuses one that does not parse
	attribute, _, known := k.attribute(path.AttributePath.URI(), path.AttributePath.AttributeName)
	_, isCommon := common.ContainsAttribute(attribute.Name())
	writable := known && attribute.Name() != "groups" && (!isCommon || attribute.Name() == externalID)
	if strings.EqualFold(s.Path, "password") || !ownPath && !writable {
		return nil, nil
	}
	if s.Value == nil && s.Op == protocol.PatchOperationReplace {
		s.Op = protocol.PatchOperationRemove
	}
	if path.AttributePath.SubAttribute == nil {
		s.Value = standardValue(attribute, s.Value)
	}
	return []step{s}, nil
}

// parts returns the attributes of a step that is about the whole resource or a whole extension, and what their paths start with.
func (k *kind) parts(s step) (parts object, prefix string) {
	remove := s.Op == protocol.PatchOperationRemove
	if !remove && (s.Path == "" || s.Path == k.schema.ID) {
		return complexOf(s.Value), ""
	}
	for _, extension := range k.extensions {
		if s.Path != extension.ID {
			continue
		}
		if parts = complexOf(s.Value); remove {
			parts = object{}
			for _, attribute := range extension.Attributes {
				parts[attribute.Name()] = nil
			}
		}
		return parts, extension.ID + ":"
	}
	return nil, ""
}
