package httptools

import (
	"encoding/json"
	"encoding/json/jsontext"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"deskhand/app/core/audit"
	"deskhand/app/core/egress"
	"deskhand/app/core/fault"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
)

const keyPlaceholder = "{key}"

var placeholder = regexp.MustCompile(`\{([^{}/]*)\}`)

func (f *feature) define(e *Endpoint) (*tool.Tool, error) {
	base, err := egress.ParseURL("url", e.URL)
	if err != nil {
		return nil, err
	}
	if strings.Contains(e.URL, "secret://") || strings.Contains(base.RawQuery, "{") || base.Fragment != "" {
		return nil, fault.Invalid("url", "can hold {arguments} only in its path, secrets only in headers, and no #fragment")
	}
	var schema struct{ Required []string }
	_ = json.Unmarshal(e.Parameters, &schema) // tool.New reports a schema that is not one
	for _, match := range placeholder.FindAllStringSubmatch(e.URL, -1) {
		if !slices.Contains(schema.Required, match[1]) {
			return nil, fault.Invalid("url", "%s is not a required parameter", match[0])
		}
	}
	c := caller{feature: f, Endpoint: e, host: egress.HostOf(base), files: fileParameters(e.Parameters)}
	if len(c.files) > 0 && e.Method == http.MethodGet {
		return nil, fault.Invalid("parameters", "%s is a file, which GET cannot send", c.files[0])
	}
	definition := tool.Definition[json.RawMessage]{
		Name: e.Name, Description: e.Description, Group: group, Action: e.Action, Teams: e.Teams, Source: group + ":" + e.Name, Schema: e.Parameters,
		Describe: c.describe, Run: c.run,
	}
	if e.LookupURL != "" {
		definition.Reconcile = c.lookUp
	}
	return tool.New(definition)
}

// describe is the one place where a request is made of arguments, so what runs is what was shown.
func (c caller) describe(arguments json.RawMessage) (task.Effect, error) {
	var named map[string]jsontext.Value
	if err := json.Unmarshal(arguments, &named); err != nil {
		return task.Effect{}, err
	}
	var failure error
	address := placeholder.ReplaceAllStringFunc(c.URL, func(match string) string {
		name := strings.Trim(match, "{}")
		value := plain(named[name])
		if strings.Trim(value, ".") == "" || slices.Contains(strings.FieldsFunc(value, func(r rune) bool { return r == '/' || r == '\\' }), "..") {
			failure = fault.Invalid("arguments", "%s cannot be empty or lead to another path", name)
		}
		return url.PathEscape(value)
	})
	effect := task.Effect{Action: c.Action, Connection: c.host, Binding: audit.Digest(c.ID, fmt.Appendf(nil, "%q", c.Headers))}
	if c.Method != http.MethodGet {
		effect.Target, effect.Content = c.Method+" "+address, arguments
		effect.Attachments, _ = c.attached(arguments)
		return effect, failure
	}
	u, err := url.Parse(address)
	if err != nil {
		return effect, err
	}
	query := u.Query()
	for name, value := range named {
		if query.Has(name) {
			return effect, fault.Invalid("arguments", "%s is fixed in the tool's address", name)
		}
		items := []jsontext.Value{value}
		if strings.Contains(c.URL, "{"+name+"}") || value.Kind() == 'n' || value.Kind() == '[' && json.Unmarshal(value.Clone(), &items) != nil {
			continue
		}
		for _, item := range items {
			query.Add(name, plain(item))
		}
	}
	u.RawQuery = query.Encode()
	effect.Target = c.Method + " " + u.String()
	return effect, failure
}

// plain is a string's own text, and any other value's JSON.
func plain(value jsontext.Value) string {
	if text, err := jsontext.AppendUnquote(nil, value); err == nil {
		return string(text)
	}
	return string(value)
}
