package whatsapp

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"regexp"
	"strings"
	"time"

	cloud "deskhand/app/connectors/whatsapp"
	"deskhand/app/core/access"
	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/live"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/work/outreach/conversations"
)

const (
	codeLength = 10
	codeLife   = 15 * time.Minute
)

var linkWords = regexp.MustCompile(`(?i)^\s*(?:link|vincular)\s+([a-z2-7]{10})[\s.]*$`)

// Link is a member's own number.
type Link struct {
	Available bool   `json:"available" doc:"WhatsApp is set up"`
	Number    string `json:"number,omitempty" doc:"Empty until the code has come from it"`
	Employee  string `json:"employee,omitempty" doc:"The slug of the employee that gets the work"`
	Code      string `json:"code,omitempty" doc:"Shown once. Send link CODE to the site's number within 15 minutes"`
	member    string
}

type linking struct {
	Employee string `json:"employee" doc:"The slug of the employee that is to get the work"`
}

func linkWhere(q store.Querier, where string, args ...any) (*Link, error) {
	return store.One(q, func(l *Link) []any { return []any{&l.member, &l.Employee, &l.Number} },
		`SELECT member, employee, ifnull(number, '') FROM whatsapp_links WHERE `+where, args...)
}

func codeMark(code string) string { return audit.Digest("whatsapp", []byte(strings.ToUpper(code))) }

func (s *Line) linkRoutes() {
	const path = "/api/me/whatsapp"
	api.Handle(s.API, api.Route{Pattern: "GET " + path, Summary: "Get the caller's linked WhatsApp number"},
		func(_ context.Context, m *people.Member, _ *api.None) (*api.Body[Link], error) {
			return api.Answer(s.linkOf(m))
		})
	api.Handle(s.API, api.Route{Pattern: "POST " + path, Summary: "Make the code that links the caller's number, in place of any other link", InPerson: true},
		func(_ context.Context, m *people.Member, in *api.Body[linking]) (*api.Body[Link], error) {
			return api.Answer(s.offer(m, in.Body.Employee))
		})
	api.Handle(s.API, api.Route{Pattern: "DELETE " + path, Summary: "Unlink the caller's number"},
		func(_ context.Context, m *people.Member, _ *api.None) (*api.None, error) {
			return nil, s.DB.Write(func(tx *store.Tx) error { return s.unlink(tx, m.ID, m.ID) })
		})
	// A number changes hands, so it does not come back with a member who does.
	s.Access.Directory.Members.Follow(func(c config.Change[people.Member]) error {
		if c.Old == nil || c.New.Present() {
			return nil
		}
		return s.unlink(c.Tx, c.Actor, c.Old.ID)
	})
}

func (s *Line) linkOf(m *people.Member) (Link, error) {
	found, err := linkWhere(s.DB, `member = ?`, m.ID)
	l := *cmp.Or(found, &Link{})
	l.Available, l.Employee = s.Host() != "", strings.Join(s.Access.Employees.Keys(l.Employee), "")
	return l, err
}

func (s *Line) offer(m *people.Member, slug string) (Link, error) {
	e := s.Access.Employees.Find(slug)
	switch {
	case s.Host() == "":
		return Link{}, fault.Conflict("WhatsApp is not set up.")
	case !s.Access.May(m, people.Use, e):
		return Link{}, fault.Invalid("employee", "is no employee that you can give work")
	}
	code := rand.Text()[:codeLength]
	return Link{Available: true, Employee: e.Slug, Code: code}, s.DB.Write(func(tx *store.Tx) error {
		return cmp.Or(tx.Exec(`REPLACE INTO whatsapp_links (member, employee, code, expires) VALUES (?, ?, ?, ?)`, m.ID, e.ID, codeMark(code), s.Now().Add(codeLife).UnixMilli()),
			s.noteLink(tx, m.ID, m.ID, "offered"))
	})
}

func (s *Line) unlink(tx *store.Tx, actor, member string) error {
	if had, err := store.Value[bool](tx, `DELETE FROM whatsapp_links WHERE member = ? RETURNING 1`, member); !had {
		return err
	}
	return s.noteLink(tx, actor, member, "unlinked")
}

func (s *Line) noteLink(tx *store.Tx, actor, member, action string) error {
	tx.OnCommit(func() {
		s.Base.Hub.Publish(live.Event{Kind: "whatsapp_link", Audience: []string{people.Principal(member)}})
	})
	return s.Base.Log.Append(tx, audit.Entry{Actor: actor, Action: "whatsapp." + action, Subject: "member/" + member})
}

// link gives no answer to a code that has expired or was used.
func (s *Line) link(ctx context.Context, e *stored, code string) error {
	var l *Link
	err := s.commit(e, "link", func(tx *store.Tx) (err error) {
		if l, err = linkWhere(tx, `code = ? AND expires > ?`, codeMark(code), e.came.UnixMilli()); l == nil {
			return err
		}
		earlier, err := store.Value[string](tx, `SELECT member FROM whatsapp_links WHERE number = ?`, e.Number)
		return cmp.Or(err, s.unlink(tx, l.member, earlier), tx.Exec(`UPDATE whatsapp_links SET number = ?, expires = 0 WHERE member = ?`, e.Number, l.member),
			s.noteLink(tx, l.member, l.member, "linked"))
	})
	if err == nil && l != nil {
		s.acknowledge(ctx, e, l, "This number is linked. Write what you need, and it becomes a task.", "Este número está vinculado. Escreva o que precisa, e isso vira uma tarefa.")
	}
	return err
}

// ask makes a task of a member's message. It is never a reply to a task, so it approves nothing.
func (s *Line) ask(ctx context.Context, e *stored, l *Link) error {
	m, worker := s.Access.Directory.Members.ByID(l.member), s.Access.Employees.ByID(l.Employee)
	if !s.Access.May(m, people.Use, worker) || s.TakesWork(l.Employee) != nil {
		err := s.commit(e, "refused", func(*store.Tx) error { return nil })
		if err == nil && m.Present() {
			s.acknowledge(ctx, e, l, "No task was started: the employee cannot take your work now. See Deskhand.", "Nenhuma tarefa foi iniciada: o funcionário não pode receber seu trabalho agora. Veja no Deskhand.")
		}
		return err
	}
	a, err := s.arrival(ctx, e, conversations.Request, 0)
	if err != nil {
		return err
	}
	defer a.Close()
	var made *task.Task
	err = s.commit(e, "started", func(tx *store.Tx) (err error) {
		scope := access.Scope{Employee: worker.ID, Requester: m.ID, Workspace: worker.Workspace, Team: worker.Team}
		made, err = s.Tasks.Tasks.CreateIn(tx, task.State{Scope: scope, Title: task.TitleOf(cmp.Or(a.Text, e.FileName, "WhatsApp"))}, func(edit *task.Edit) error {
			_, err := s.Start(edit, conversations.WhatsApp, a)
			edit.Say(m.ID, strings.TrimSpace(a.Text+"\n\n(Sent by WhatsApp from "+e.Number+".)"), a.Files)
			return err
		})
		return err
	})
	if err == nil && made != nil {
		s.acknowledge(ctx, e, l, fmt.Sprintf("Task %s has started. Follow it in Deskhand.", made.ID), fmt.Sprintf("A tarefa %s foi iniciada. Acompanhe no Deskhand.", made.ID))
	}
	return err
}

// acknowledge sends a member fixed words, once. Nothing that a person or a model wrote leaves this way.
func (s *Line) acknowledge(ctx context.Context, e *stored, l *Link, english, portuguese string) {
	const patience = 15 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	message := cloud.Message{To: e.Number, Key: "notice", Text: english}
	if m := s.Access.Directory.Members.ByID(l.member); m != nil && cmp.Or(m.Language, s.Site.Only().Language) == "pt-BR" {
		message.Text = portuguese
	}
	if s.call(func(c cloud.Client) error { _, err := c.Send(ctx, message); return err }) != nil {
		slog.Warn("cannot acknowledge a WhatsApp message", "member", l.member)
	}
}
