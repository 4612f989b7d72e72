package mailnotices

import (
	"context"
	"net/http"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/notify"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// Status is how mail is doing. Only admins get more than its state.
type Status struct {
	State    string     `json:"state" enum:"off,ready,down"`
	Problem  string     `json:"problem,omitempty" doc:"Why it is down"`
	Waiting  int        `json:"waiting" doc:"The notices that wait for the server"`
	Rejected []Rejected `json:"rejected" doc:"The members whose mail the server does not take"`
}

// Rejected is a member whose last message failed.
type Rejected struct {
	Member  string    `json:"member"`
	Problem string    `json:"problem"`
	Retry   time.Time `json:"retry"`
}

func (m *Mailer) routes() {
	api.SingleFor(m.API, "/api/mail", "the mail server's settings", m.server, people.Configure)
	api.Handle(m.API, api.Route{Pattern: "GET /api/mail/status", Summary: "Tell whether mail gets through"}, m.status)
	api.Handle(m.API, api.Route{Pattern: "POST /api/mail/test", Summary: "Mail the caller a test message", Right: people.Configure}, m.test)
	api.Handle(m.API, api.Route{Pattern: "GET /api/me/notices", Summary: "Get how the caller is told of things"},
		func(_ context.Context, caller *people.Member, _ *api.None) (*api.Body[*notify.Preferences], error) {
			return api.Answer(notify.PreferencesOf(m.db, caller.ID))
		})
	api.Handle(m.API, api.Route{Pattern: "PUT /api/me/notices", Summary: "Change how the caller is told of things"}, m.prefer)
	api.Handle(m.API, api.Route{Pattern: "POST /api/notices/{id}/read", Summary: "Mark one of the caller's notices as read"},
		func(_ context.Context, caller *people.Member, in *api.ByID) (*api.None, error) {
			return nil, m.Notices.MarkOneRead(caller.ID, in.Key.ID)
		})
}

func (m *Mailer) prefer(_ context.Context, caller *people.Member, in *api.Change[notify.Preferences]) (*api.Body[*notify.Preferences], error) {
	var saved *notify.Preferences
	err := m.db.Write(func(tx *store.Tx) (err error) {
		if saved, err = m.Notices.Prefer(tx, config.Edit[notify.Preferences]{Actor: caller.ID, IfMatch: in.IfMatch, Apply: in.Body.Apply}); err != nil {
			return err
		}
		return m.reconsider(tx, caller.ID)
	})
	return api.Answer(saved, err)
}

func (m *Mailer) status(_ context.Context, caller *people.Member, _ *api.None) (*api.Body[Status], error) {
	status, outage := Status{State: "ready"}, m.down()
	if !m.server.Only().set() {
		status.State = "off"
	} else if outage != nil {
		status.State = "down"
	}
	if !m.Access.Directory.Holds(caller, people.Configure) {
		return api.Answer(status, nil)
	}
	next := m.Now()
	if outage != nil {
		status.Problem, next = outage.problem, next.Add(retryAfter)
	}
	var err error
	if status.Waiting, err = store.Value[int](m.db, `SELECT count(*) FROM notice_mail WHERE due <= ?`, next.UnixMilli()); err != nil {
		return nil, err
	}
	status.Rejected, err = store.All(m.db, func(r *Rejected) []any { return []any{&r.Member, &r.Problem, store.Millis{To: &r.Retry}} },
		`SELECT member, problem, max(min(due), ?) FROM notice_mail WHERE problem != '' GROUP BY member`, m.Now().UnixMilli())
	return api.Answer(status, err)
}

func (m *Mailer) test(ctx context.Context, caller *people.Member, _ *api.None) (*api.None, error) {
	server := m.server.Only()
	if !server.set() {
		return nil, fault.Conflict("No mail server is set up.")
	}
	if !caller.Mailable() {
		return nil, fault.Conflict("The company directory gives you no e-mail address to send the test to.")
	}
	err := m.db.Write(func(tx *store.Tx) error {
		return m.Notices.Log.Append(tx, audit.Entry{Actor: caller.ID, Action: "mail.tested", Subject: "mail/" + server.ID})
	})
	if err != nil {
		return nil, err
	}
	err = m.tell(ctx, server, caller.Email, m.testLetter(server, caller))
	if ctx.Err() == nil {
		m.note(server, err)
	}
	if err != nil {
		return nil, fault.New(http.StatusBadGateway, "The message was not sent: %v", err)
	}
	return nil, m.db.Write(func(tx *store.Tx) error { return m.reconsider(tx, "") })
}
