// Package apispec lets the fake of a service check the requests that it gets against the vendor's own description.
// It is for tests. The descriptions are in the folder api of DESKHAND_DATA; without it nothing is checked.
package apispec

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

// object is a piece of a description, or of the JSON Schema that it becomes.
type object = map[string]any

type parameter struct {
	name, in string
	required bool
	schema   object
}

type operation struct {
	method     string
	path       *regexp.Regexp
	parameters []parameter
	// bodies holds a schema for each media type. Only JSON is looked into.
	bodies map[string]object
}

// Spec is a description. A nil Spec accepts everything.
type Spec struct {
	operations []operation
	types      object
}

var specs sync.Map

// Load reads a description such as "whatsapp/openapi.json": OpenAPI 3, Google Discovery or OData CSDL.
// It returns nil when DESKHAND_DATA holds no descriptions.
func Load(t testing.TB, name string) *Spec {
	t.Helper()
	folder := filepath.Join(os.Getenv("DESKHAND_DATA"), "api")
	if _, err := os.Stat(folder); err != nil || os.Getenv("DESKHAND_DATA") == "" {
		return nil
	}
	path := filepath.Join(folder, name)
	once, _ := specs.LoadOrStore(path, sync.OnceValues(func() (*Spec, error) { return read(path) }))
	spec, err := once.(func() (*Spec, error))()
	if err != nil {
		t.Fatalf("the description %s: %v", name, err)
	}
	return spec
}

func read(path string) (*Spec, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if filepath.Ext(path) == ".xml" {
		return fromCSDL(data)
	}
	var document object
	if err := json.Unmarshal(data, &document); err != nil {
		return nil, err
	}
	if document["discoveryVersion"] != nil {
		return fromDiscovery(document), nil
	}
	return fromOpenAPI(document), nil
}

// Request checks a request's method, path, query, required headers and body, and leaves the body to be read again.
// The path is the vendor's whole path, such as /calendar/v3/freeBusy. CSDL describes no paths: use Value.
func (s *Spec) Request(r *http.Request) error {
	if s == nil {
		return nil
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return err
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	err = errors.New("the description has no such operation")
	for _, op := range s.operations {
		if op.method == r.Method && op.path.MatchString(r.URL.EscapedPath()) {
			if err = errors.Join(s.checkParameters(op, r), s.checkBody(op, r, body)); err == nil {
				return nil
			}
		}
	}
	return fmt.Errorf("%s %s: %w", r.Method, r.URL.Path, err)
}

// Value checks JSON against a named type, or against the parameters of a CSDL action such as getSchedule.
// A fake checks its own answers with it too.
func (s *Spec) Value(typeName string, data []byte) error {
	if s == nil {
		return nil
	}
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		return err
	}
	return s.validate(reference(typeName), value)
}

func (s *Spec) checkParameters(op operation, r *http.Request) error {
	var problems []error
	query := r.URL.Query()
	for _, p := range op.parameters {
		if p.required && (p.in == "query" && !query.Has(p.name) || p.in == "header" && r.Header.Get(p.name) == "") {
			problems = append(problems, fmt.Errorf("the %s parameter %s is missing", p.in, p.name))
		}
	}
	for name, values := range query {
		at := slices.IndexFunc(op.parameters, func(p parameter) bool { return p.in == "query" && p.name == name })
		if at < 0 {
			problems = append(problems, fmt.Errorf("the query parameter %s is unknown", name))
			continue
		}
		for _, text := range values {
			schema := op.parameters[at].schema
			if err := s.validate(schema, typed(schema, text)); err != nil {
				problems = append(problems, fmt.Errorf("the query parameter %s: %w", name, err))
			}
		}
	}
	return errors.Join(problems...)
}

// typed reads the text of a query as the type that its schema asks for.
func typed(schema object, text string) any {
	switch schema["type"] {
	case "integer", "number":
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			return number
		}
	case "boolean":
		if text == "true" || text == "false" {
			return text == "true"
		}
	case "array":
		var items []any
		for item := range strings.SplitSeq(text, ",") {
			items = append(items, typed(child(schema, "items"), item))
		}
		return items
	}
	return text
}

func (s *Spec) checkBody(op operation, r *http.Request, body []byte) error {
	if len(body) == 0 && len(op.bodies) == 0 {
		return nil
	}
	media, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	schema, ok := op.bodies[media]
	if !ok {
		return fmt.Errorf("the operation takes no body of type %q", media)
	}
	if media != "application/json" {
		return nil
	}
	var value any
	if err := json.Unmarshal(body, &value); err != nil {
		return err
	}
	return s.validate(schema, value)
}

func (s *Spec) validate(schema object, value any) error {
	needed := object{}
	s.gather(schema, needed)
	data, err := json.Marshal(object{"$defs": needed, "allOf": []any{schema}})
	if err != nil {
		return err
	}
	var root jsonschema.Schema
	if err := json.Unmarshal(data, &root); err != nil {
		return err
	}
	resolved, err := root.Resolve(nil)
	if err != nil {
		return err
	}
	return resolved.Validate(value)
}

// gather collects the types that a schema leads to, since resolving a whole description for each request is slow.
func (s *Spec) gather(node any, needed object) {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			s.gather(item, needed)
		}
	case object:
		if target, ok := node["$ref"].(string); ok {
			if name := lastPart(target); needed[name] == nil && s.types[name] != nil {
				needed[name] = s.types[name]
				s.gather(s.types[name], needed)
			}
		}
		for _, item := range node {
			s.gather(item, needed)
		}
	}
}

func reference(name string) object { return object{"$ref": "#/$defs/" + name} }

func lastPart(path string) string { return path[strings.LastIndex(path, "/")+1:] }

func child(parent object, name string) object {
	found, _ := parent[name].(object)
	return found
}

func list(parent object, name string) []any {
	found, _ := parent[name].([]any)
	return found
}

func text(parent object, name string) string {
	found, _ := parent[name].(string)
	return found
}
