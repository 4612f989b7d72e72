package api

import (
	"context"
	"time"

	"deskhand/app/core/authority"
	"deskhand/app/core/config"
	"deskhand/app/core/connection"
	"deskhand/app/core/egress"
	"deskhand/app/core/fault"
	"deskhand/app/core/llm"
	"deskhand/app/core/people"
	"deskhand/app/core/site"
	"deskhand/app/core/store"
	"deskhand/app/core/tool"
	"deskhand/app/core/vault"
)

// Admin is the routes of the site's configuration.
type Admin struct {
	DB     *store.Store
	Site   *site.Settings
	Floor  *config.Set[authority.Floor]
	Models *connection.Models
	LLM    *llm.Client
	Egress *egress.Guard
	Vault  *vault.Vault
	Tools  *tool.Registry
	Now    func() time.Time
}

// Traffic is the allow-list, with the connections made and refused since the site started.
type Traffic struct {
	egress.List
	Made    int            `json:"made"`
	Refused int            `json:"refused"`
	Hosts   []egress.Count `json:"hosts"`
}

// ModelStatus is how a connection is doing.
type ModelStatus struct {
	Ready       bool               `json:"ready"`
	Problem     string             `json:"problem,omitempty"`
	Window      int                `json:"window,omitzero" doc:"The context in use, in tokens"`
	Constrained bool               `json:"constrained" doc:"The model is driven by a JSON schema, for want of tool support"`
	Offered     []string           `json:"offered" doc:"The models that the server has"`
	Usage       connection.Metered `json:"usage" doc:"This month's"`
}

// Readiness says whether employees can work.
type Readiness struct {
	Model    string   `json:"model" enum:"ready,down,missing" doc:"The state of the connection named default"`
	Stopped  bool     `json:"stopped"`
	ToolsOff []string `json:"tools_off" doc:"The tools that cannot work on this site just now"`
}

// ToolListing names a tool.
type ToolListing struct {
	Name   string           `json:"name"`
	Group  string           `json:"group"`
	Action authority.Action `json:"action_type"`
}

type secretValue struct {
	Value string `json:"value" minLength:"1" maxLength:"65536"`
}

func admin(pattern, summary string) Route {
	return Route{Pattern: pattern, Summary: summary, Right: people.Configure}
}

// RegisterWork adds the routes that only a site with employees has.
func (s Admin) RegisterWork(a *API) {
	Single(a, "/api/floor", "the company's floor", s.Floor)
	Resource(a, "/api/models", "model connection", s.Models, people.Configure)
	Handle(a, admin("GET /api/models/{name}/status", "Ask a connection's server how it is"), s.modelStatus)
	Handle(a, Route{Pattern: "GET /api/status", Summary: "Tell whether employees can work"}, s.readiness)
	Handle(a, admin("GET /api/tools", "List every tool"), func(context.Context, *people.Member, *None) (*Body[Page[ToolListing]], error) {
		return Answer(Page[ToolListing]{Items: mapped(s.Tools.All(), func(t *tool.Tool) ToolListing { return ToolListing{t.Name, t.Group, t.Action} })}, nil)
	})
}

// Register adds the routes that a hub has too.
func (s Admin) Register(a *API) {
	Single(a, "/api/site", "the site's settings, stop-all among them", s.Site)
	Handle(a, admin("GET /api/egress", "Get the allow-list and its counts"), func(context.Context, *people.Member, *None) (*Versioned[Traffic], error) {
		return s.traffic(s.Egress.Only(), nil)
	})
	Handle(a, admin("PUT /api/egress", "Change the allow-list"), func(_ context.Context, m *people.Member, in *Change[egress.List]) (*Versioned[Traffic], error) {
		return s.traffic(s.Egress.Save(in.edit(m)))
	})
	Handle(a, admin("GET /api/secrets", "List the names of the secrets"), func(_ context.Context, _ *people.Member, in *Names) (*Body[Page[vault.Listing]], error) {
		all, err := s.Vault.List()
		return Answer(PageByName(all, in, func(l vault.Listing) string { return l.Name }), err)
	})
	Handle(a, admin("PUT /api/secrets/{name}", "Set a secret, which can never be read back"), func(_ context.Context, m *people.Member, in *struct {
		Named
		Body secretValue
	}) (*Body[vault.Listing], error) {
		return Answer(vault.Listing{Name: in.Name, Updated: s.Now().UTC()}, s.Vault.Put(m.ID, in.Name, in.Body.Value))
	})
	Handle(a, admin("DELETE /api/secrets/{name}", "Delete a secret"), func(_ context.Context, m *people.Member, in *Named) (*None, error) {
		return nil, s.Vault.Delete(m.ID, in.Name)
	})
}

func (s Admin) traffic(list *egress.List, err error) (*Versioned[Traffic], error) {
	if err != nil {
		return nil, err
	}
	traffic := &Traffic{List: *list, Hosts: s.Egress.Counts()}
	for _, count := range traffic.Hosts {
		traffic.Made += count.Made
		traffic.Refused += count.Refused
	}
	return WithVersion(traffic, nil)
}

func (s Admin) modelStatus(ctx context.Context, _ *people.Member, in *Named) (*Body[ModelStatus], error) {
	m := s.Models.ByKey(in.Name)
	if m == nil {
		return nil, fault.NotFound("model connection")
	}
	facts, err := s.LLM.Probe(ctx, m)
	status := ModelStatus{Ready: err == nil, Window: facts.Window, Constrained: facts.Constrained, Offered: s.LLM.Offered(ctx, m)}
	if err != nil {
		status.Problem = err.Error()
	}
	status.Usage, err = m.Metered(s.DB, s.Now().In(s.Site.Only().Location()))
	return Answer(status, err)
}

func (s Admin) readiness(ctx context.Context, _ *people.Member, _ *None) (*Body[Readiness], error) {
	readiness := Readiness{Model: "missing", Stopped: s.Site.Only().Stopped}
	if m := connection.For(s.Models, ""); m != nil {
		readiness.Model = "ready"
		if _, err := s.LLM.Inspect(ctx, m); err != nil {
			readiness.Model = "down"
		}
	}
	for _, t := range s.Tools.All() {
		if t.Problem() != nil {
			readiness.ToolsOff = append(readiness.ToolsOff, t.Name)
		}
	}
	return Answer(readiness, nil)
}
