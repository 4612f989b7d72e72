package api

import (
	"context"
	"errors"
	"strconv"

	"deskhand/app/core/audit"
	"deskhand/app/core/people"
)

// Audit is the routes of the audit log.
type Audit struct{ *audit.Log }

// Verification is the result of checking the whole log.
type Verification struct {
	audit.Report
	Intact    bool   `json:"intact"`
	Problem   string `json:"problem,omitempty"`
	PublicKey string `json:"public_key" doc:"Checks this site's checkpoints"`
}

// Text is a plain-text answer.
type Text struct {
	Type string `header:"Content-Type"`
	Body []byte
}

// Register adds the routes.
func (s Audit) Register(a *API) {
	route := func(pattern, summary string) Route {
		return Route{Pattern: pattern, Summary: summary, Right: people.Audit}
	}
	Handle(a, route("GET /api/audit", "List the audit log, newest first"), func(_ context.Context, _ *people.Member, in *Paging) (*Body[Page[audit.Entry]], error) {
		entries, err := s.Page(in.After.ID, in.Limit+1)
		return Answer(PageOf(entries, in.Limit, func(e audit.Entry) string { return strconv.FormatInt(e.Position, 10) }), err)
	})
	Handle(a, route("GET /api/audit/checkpoint", "Get a signed checkpoint: origin, size and base64 root, then the signature"),
		func(context.Context, *people.Member, *None) (*Text, error) {
			signed, err := s.Checkpoint()
			return &Text{Type: "text/plain; charset=utf-8", Body: signed}, err
		})
	Handle(a, route("GET /api/audit/verify", "Check the whole log against its checkpoint"), func(context.Context, *people.Member, *None) (*Body[Verification], error) {
		report, problem := s.Verify()
		key, err := s.PublicKey()
		result := Verification{Report: report, Intact: problem == nil, PublicKey: key}
		if problem = errors.Join(problem, err); problem != nil {
			result.Problem = problem.Error()
		}
		return Answer(result, nil)
	})
}
