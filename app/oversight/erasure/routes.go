package erasure

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/content"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

const (
	// patience is how long a call waits for a search or an erasure. After that it answers with the status, and the work goes on.
	patience     = 20 * time.Second
	firstMatches = 200
)

// Summary is a request as a member sees it in a list.
type Summary struct {
	Request
	Query  []string       `json:"query,omitempty" doc:"Whom it is about. Only admins see that, and only until the request closes"`
	Counts map[string]int `json:"counts" doc:"How many matches have each outcome"`
}

// Findings is a request with the first of its matches.
type Findings struct {
	Summary
	Decision store.ID `json:"decision,omitzero" doc:"The decision that it waits for"`
	Matches  []Match  `json:"matches"`
	Next     *string  `json:"next" doc:"Pass it as after to get more matches. Null after the last"`
}

type newRequest struct {
	Query string   `json:"query" maxLength:"300" doc:"A CPF, an e-mail address or a name"`
	Also  []string `json:"also,omitempty" maxItems:"20" maxLength:"300" doc:"More of the same person's"`
	Erase *bool    `json:"erase,omitzero" doc:"Ask another admin to approve the erasure of all that is found. True by default"`
}

type asking struct {
	Keep []store.ID `json:"keep,omitempty" maxItems:"10000" doc:"Ids of the matches to leave alone, such as a namesake's"`
}

type verdict struct {
	Approve bool `json:"approve"`
}

type answer = api.Body[Findings]

func (x *Eraser) registerRequests() {
	route := func(method, suffix, summary string, right people.Right) api.Route {
		return api.Route{Pattern: method + " /api/subject-requests" + suffix, Summary: summary, Right: right}
	}
	api.Handle(x.API, route("GET", "", "List the data subjects' requests, newest first", people.Audit), x.list)
	api.Handle(x.API, route("POST", "", "Find a person in all that is stored", people.Configure), x.create)
	api.Handle(x.API, route("GET", "/{id}", "Get a request with a page of its matches", people.Audit), func(_ context.Context, m *people.Member, in *struct {
		api.ByID
		api.Paging
	}) (*answer, error) {
		return api.Answer(x.findings(m, in.Key.ID, in.After.ID, in.Limit))
	})
	api.Handle(x.API, route("GET", "/{id}/export", "Download the matches that the caller may read", people.Configure), x.export)
	api.Handle(x.API, route("POST", "/{id}/ask", "Ask another admin to approve the erasure", people.Configure), func(ctx context.Context, m *people.Member, in *struct {
		api.ByID
		Body asking
	}) (*answer, error) {
		return x.settled(ctx, m, in.Key.ID, x.ask(in.Key.ID, found, m.ID, in.Body.Keep))
	})
	api.Handle(x.API, route("POST", "/{id}/erase", "Approve or reject another admin's erasure", people.Configure), func(ctx context.Context, m *people.Member, in *struct {
		api.ByID
		Body verdict
	}) (*answer, error) {
		return x.settled(ctx, m, in.Key.ID, x.decide(m, in.Key.ID, in.Body.Approve))
	})
	api.Handle(x.API, route("POST", "/{id}/close", "Close a request without erasing anything", people.Configure),
		func(ctx context.Context, m *people.Member, in *api.ByID) (*answer, error) {
			return x.settled(ctx, m, in.Key.ID, x.withdraw(m, in.Key.ID))
		})
}

func (x *Eraser) create(ctx context.Context, m *people.Member, in *api.Body[newRequest]) (*answer, error) {
	identifiers := append([]string{in.Body.Query}, in.Body.Also...)
	for i := range identifiers {
		identifiers[i] = strings.TrimSpace(identifiers[i])
	}
	if _, err := content.NewPerson(identifiers...); err != nil {
		return nil, err
	}
	text, err := json.Marshal(identifiers)
	if err != nil {
		return nil, err
	}
	r := &Request{Requester: m.ID, sealed: x.Vault.Seal(noun, string(text))}
	err = x.DB.Write(func(tx *store.Tx) (err error) {
		r.ID, err = tx.Insert(`INSERT INTO subject_requests (status, sealed, erase, requester, created) VALUES (?, ?, ?, ?, ?)`,
			searching, r.sealed, in.Body.Erase == nil || *in.Body.Erase, m.ID, x.Now().UnixMilli())
		if err != nil {
			return err
		}
		tx.OnCommit(x.searcher.ring)
		return x.move(tx, r, searching, m.ID)
	})
	return x.settled(ctx, m, r.ID, err)
}

// settled answers once the work that a change began is over, or must wait for somebody.
func (x *Eraser) settled(ctx context.Context, m *people.Member, id store.ID, err error) (*answer, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for busy := true; busy && err == nil && ctx.Err() == nil; {
		if busy, err = x.busy(id); busy {
			time.Sleep(20 * time.Millisecond)
		}
	}
	if err != nil {
		return nil, err
	}
	return api.Answer(x.findings(m, id, 0, firstMatches))
}

func (x *Eraser) busy(id store.ID) (bool, error) {
	r, err := requestOf(x.DB, id)
	if err != nil || r.Status != erasing {
		return err == nil && r.Status == searching, err
	}
	if inDoubt, err := matchesOf(x.DB, id, 0, waiting, 1); len(inDoubt) > 0 || err != nil {
		return false, err
	}
	clock, err := x.Timers.Read()
	return clock.Sure(), err
}

func (x *Eraser) summary(m *people.Member, r *Request) (s Summary, err error) {
	if s.Request = *r; r.sealed != nil && m.Administers() {
		if s.Query, err = x.identifiers(r); err != nil {
			return s, err
		}
	}
	s.Counts, err = countsOf(x.DB, r.ID)
	return s, err
}

func (x *Eraser) list(_ context.Context, m *people.Member, in *api.Paging) (*api.Body[api.Page[Summary]], error) {
	requests, err := store.All(x.DB, requestFields, selectRequest+`WHERE id < ? ORDER BY id DESC LIMIT ?`, in.After.Below(), in.Limit+1)
	summaries := make([]Summary, len(requests))
	for i := 0; err == nil && i < len(requests); i++ {
		summaries[i], err = x.summary(m, &requests[i])
	}
	return api.Answer(api.PageOf(summaries, in.Limit, func(s Summary) string { return s.ID.String() }), err)
}

func (x *Eraser) findings(m *people.Member, id, after store.ID, limit int) (f Findings, err error) {
	r, err := requestOf(x.DB, id)
	if err == nil {
		f.Summary, err = x.summary(m, r)
	}
	if err == nil && r.Status == waiting {
		f.Decision, err = store.Value[store.ID](x.DB, `SELECT id FROM decisions WHERE task = ?`, r.task)
	}
	if err != nil {
		return f, err
	}
	matches, err := matchesOf(x.DB, id, after, "", limit+1)
	page := api.PageOf(matches, limit, func(m match) string { return m.id.String() })
	f.Next, f.Matches = page.Next, make([]Match, len(page.Items))
	for i := 0; err == nil && i < len(page.Items); i++ {
		f.Matches[i], err = x.show(m, &page.Items[i])
	}
	return f, err
}
