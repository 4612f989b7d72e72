package auditexport

import (
	"context"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
)

// Status is how forwarding is doing.
type Status struct {
	State     string    `json:"state" enum:"off,on,down"`
	Waiting   int64     `json:"waiting" doc:"The entries that the server has not confirmed"`
	Confirmed time.Time `json:"confirmed,omitzero" doc:"When it last confirmed some, since Deskhand started"`
	Problem   string    `json:"problem,omitempty" doc:"Why it is down"`
	Retry     time.Time `json:"retry,omitzero" doc:"When it is tried again"`
}

// Sites are those whose logs are here.
type Sites struct {
	Names map[string]string `json:"names" doc:"By id"`
}

func (x *Exporter) routes() {
	route := func(pattern, summary string) api.Route {
		return api.Route{Pattern: pattern, Summary: summary, Right: people.Audit}
	}
	api.Handle(x.API, route("GET /api/audit/export", "Download the audit log as CSV or JSON lines, oldest first"), x.download)
	api.Handle(x.API, route("GET /api/audit/export/sites", "Name the sites that an export can be narrowed to"), x.sites)
	api.SingleFor(x.API, "/api/audit/forwarding", "the forwarding of the audit log to a syslog server", x.forwarding, people.Configure)
	api.Handle(x.API, route("GET /api/audit/forwarding/status", "Tell whether the audit log reaches the syslog server"), x.status)
	api.Handle(x.API, api.Route{Pattern: "POST /api/audit/forwarding/retry", Summary: "Try the syslog server again without waiting", Right: people.Configure},
		func(context.Context, *people.Member, *api.None) (*api.None, error) {
			x.rouse()
			return nil, nil
		})
}

func (x *Exporter) sites(context.Context, *people.Member, *api.None) (*api.Body[Sites], error) {
	streams, err := x.streams("")
	names := map[string]string{}
	for _, stream := range streams {
		names[stream.SiteID] = stream.Site
	}
	return api.Answer(Sites{names}, err)
}

func (x *Exporter) status(context.Context, *people.Member, *api.None) (*api.Body[Status], error) {
	f := x.forwarding.Only()
	if f.Address == "" {
		return api.Answer(Status{State: "off"}, nil)
	}
	behind, err := x.backlog(f)
	last := x.lastWith(f)
	status := Status{State: "on", Confirmed: last.at, Problem: last.problem, Retry: last.retry}
	if fault.Public(err) != nil { // the chosen site is gone
		status.Problem, err = err.Error(), nil
	}
	if status.Problem != "" {
		status.State = "down"
	}
	for _, stream := range behind {
		status.Waiting += stream.Size - stream.Start
	}
	return api.Answer(status, err)
}
