// Package httptools lets admins turn an HTTP endpoint of the company's systems into a tool.
package httptools

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/http/httpguts"

	"deskhand/app/core/api"
	"deskhand/app/core/authority"
	"deskhand/app/core/config"
	"deskhand/app/core/egress"
	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
	"deskhand/app/core/portable"
	"deskhand/app/core/tool"
	"deskhand/app/core/vault"
)

const group = "http"

// Endpoint is an admin's definition of a tool.
type Endpoint struct {
	config.Meta
	Name        string            `json:"name" readOnly:"true" pattern:"^[A-Za-z][A-Za-z0-9_-]{0,63}$" patternDescription:"up to 64 letters, digits, hyphens and underscores"`
	Description string            `json:"description" maxLength:"2000" doc:"Tells the model when to use the tool"`
	Method      string            `json:"method" pattern:"(?i)^(GET|POST|PUT|PATCH|DELETE|)$" patternDescription:"GET, POST, PUT, PATCH or DELETE" doc:"By default GET for a read, else POST"`
	URL         string            `json:"url" maxLength:"2000" doc:"Its path may hold a required argument, as in /suppliers/{id}"`
	Parameters  json.RawMessage   `json:"parameters" doc:"A JSON schema of the arguments, which are sent as the body, or as the query of a GET"`
	Headers     map[string]string `json:"headers" maxProperties:"50" doc:"A value may hold secret://name"`
	Action      authority.Action  `json:"action_type" enum:"read,delegate,write_internal,send_external,publish,delete,financial"`
	Teams       []string          `json:"teams" maxItems:"1000" doc:"Slugs or ids. Empty means every employee"`
	Level       label.Level       `json:"classification" enum:"public,internal,confidential,restricted" doc:"Of what it returns; internal by default"`
	LookupURL   string            `json:"lookup_url" maxLength:"2000" doc:"Where a GET answers 200 if the write with the idempotency key {key} happened"`
	Timeout     int               `json:"timeout_seconds" minimum:"1" maximum:"300" doc:"60 by default"`
}

// Services are what HTTP tools stand on.
type Services struct {
	Base     config.Base
	Teams    *config.Set[people.Team]
	Floor    *config.Set[authority.Floor]
	Registry *tool.Registry
	Egress   *egress.Guard
	Files    *file.Files
	Vault    *vault.Vault
	API      *api.API
}

type feature struct {
	Services
	endpoints     *config.Set[Endpoint]
	reads, writes *http.Client
	built         sync.Map // by id: build
}

type build struct {
	version string
	tool    *tool.Tool
}

// Register adds the endpoints' collection, routes and tools.
func Register(services Services) (err error) {
	f := &feature{Services: services, reads: services.Egress.Client(egress.Options{}), writes: services.Egress.Client(egress.Options{Fresh: true})}
	f.endpoints, err = config.Bind(f.Base, config.Kind[Endpoint]{
		Collection: "http_tools", Noun: "http_tool", KeyField: "name", Defaults: f.defaults, Check: f.check,
		Summary: func(e *Endpoint) string { return fmt.Sprintf("name=%s action_type=%s", e.Name, e.Action) },
		Export: func(e *Endpoint) portable.Item {
			return portable.Pick(e, "method", "action_type", "classification", "timeout_seconds").With("servers", portable.Servers(e.URL, e.LookupURL)).
				With("header_names", slices.Sorted(maps.Keys(e.Headers))).With("teams", f.Teams.Keys(e.Teams...))
		},
	})
	if err != nil {
		return err
	}
	f.endpoints.Follow(func(c config.Change[Endpoint]) error {
		if c.New == nil {
			return nil
		}
		return f.Egress.AllowSaved(c.Tx, c.Actor, c.New.URL, c.New.LookupURL)
	})
	f.Teams.Follow(f.keepTeamsInUse)
	f.Registry.AddSource(group, f.tools)
	api.Resource(f.API, "/api/http-tools", "HTTP tool", f.endpoints, people.Configure)
	return nil
}

func (f *feature) defaults(e *Endpoint) {
	if e.Method = strings.ToUpper(e.Method); e.Method == "" && e.Action == authority.Read {
		e.Method = http.MethodGet
	}
	e.Method = cmp.Or(e.Method, http.MethodPost)
	e.URL = strings.TrimSpace(e.URL)
	e.Level, e.Timeout = cmp.Or(e.Level, label.Internal), cmp.Or(e.Timeout, 60)
	if len(e.Parameters) == 0 || string(e.Parameters) == "null" || string(e.Parameters) == "{}" {
		e.Parameters = []byte(`{"type":"object","properties":{}}`)
	}
	for i, name := range e.Teams {
		if team := f.Teams.Find(name); team != nil {
			e.Teams[i] = team.ID
		}
	}
}

var reservedHeaders = []string{"Host", "Content-Length", "Transfer-Encoding", "Connection", "Idempotency-Key"}

func (f *feature) check(c config.Change[Endpoint]) error {
	e := c.New
	if e == nil {
		return nil
	}
	if f.Registry.IsFixed(e.Name) {
		return fault.Invalid("name", "is the name of a built-in tool")
	}
	if c.Old != nil && f.Floor.Only().HubDemandsLess(e.Action, c.Old.Action) {
		return fault.Invalid("action_type", "cannot become one of which the hub's policy demands less")
	}
	if !e.Action.Changes() && e.Method != http.MethodGet && e.Method != http.MethodPost {
		return fault.Invalid("method", "%s changes something, so the tool's type of action cannot be read", e.Method)
	}
	for i, team := range e.Teams {
		if f.Teams.ByID(team) == nil {
			return fault.Invalid(fmt.Sprintf("teams[%d]", i), "is not a team")
		}
	}
	for name, value := range e.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) || slices.Contains(reservedHeaders, http.CanonicalHeaderKey(name)) {
			return fault.Invalid("headers", "%.80q cannot be sent: it is not a valid header, or Deskhand sets it", name)
		}
	}
	if e.LookupURL != "" {
		if _, err := egress.ParseURL("lookup_url", e.LookupURL); err != nil {
			return err
		}
		if !strings.Contains(e.LookupURL, keyPlaceholder) {
			return fault.Invalid("lookup_url", "must hold %s, where the write's idempotency key goes", keyPlaceholder)
		}
	}
	_, err := f.define(e)
	return err
}

// keepTeamsInUse stops PocketBase from dropping a deleted team from a tool, which could open the tool to everyone.
func (f *feature) keepTeamsInUse(c config.Change[people.Team]) error {
	for _, e := range f.endpoints.All() {
		if c.New == nil && slices.Contains(e.Teams, c.Old.ID) {
			return fault.Conflict("The tool %s is kept for this team. Change that first.", e.Name)
		}
	}
	return nil
}

func (f *feature) tools() (tools []*tool.Tool) {
	for _, e := range f.endpoints.All() {
		known, _ := f.built.Load(e.ID)
		b, _ := known.(build)
		if b.version != e.Version {
			t, err := f.define(e)
			if err != nil {
				slog.Error("an HTTP tool is unusable", "tool", e.Name, "cause", err)
				continue
			}
			b = build{version: e.Version, tool: t}
			f.built.Store(e.ID, b)
		}
		tools = append(tools, b.tool)
	}
	return tools
}
