package mailbox

import (
	"context"

	"deskhand/app/core/api"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// Status is how a mailbox is doing.
type Status struct {
	Health
	Letters map[outcome]int `json:"letters" doc:"How many came to each end: started, reply, bounce, automatic, not_allowed, forged or unreadable"`
}

func (s *Mailboxes) routes() {
	const path = "/api/mailboxes"
	api.Resource(s.API, path, "mailbox connection", s.set, people.Configure)
	api.Handle(s.API, api.Route{Pattern: "GET " + path + "/{name}/status", Summary: "Tell how a mailbox is doing", Right: people.Configure},
		func(_ context.Context, _ *people.Member, in *api.Named) (*api.Body[Status], error) {
			return api.Answer(s.statusOf(in.Name))
		})
	api.Handle(s.API, api.Route{Pattern: "POST " + path + "/{name}/check", Summary: "Read a mailbox now, and tell how that went", Right: people.Configure},
		func(ctx context.Context, _ *people.Member, in *api.Named) (*api.Body[Status], error) {
			if b := s.set.ByKey(in.Name); b != nil {
				s.look(ctx, b.ID, s.readerOf(b))
			}
			return api.Answer(s.statusOf(in.Name))
		})
}

func (s *Mailboxes) statusOf(name string) (Status, error) {
	b := s.set.ByKey(name)
	if b == nil {
		return Status{}, fault.NotFound("mailbox connection")
	}
	status := Status{Health: s.readerOf(b).status()}
	_, err := store.One(s.DB, func(*struct{}) []any { return []any{store.JSON{To: &status.Letters}} },
		`SELECT json_group_object(outcome, n) FROM (SELECT outcome, count(*) n FROM mail_seen WHERE employee = ? GROUP BY outcome)`, b.Employee)
	return status, err
}
