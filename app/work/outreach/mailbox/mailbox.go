// Package mailbox is e-mail as a channel of conversations: out through the site's mail server, and in through each employee's mailbox.
package mailbox

import (
	"context"
	"net/mail"
	"strings"
	"sync"
	"time"

	"deskhand/app/connectors/smtp"
	"deskhand/app/core/config"
	"deskhand/app/core/egress"
	"deskhand/app/core/fault"
	"deskhand/app/core/vault"
	"deskhand/app/oversight/mailnotices"
	"deskhand/app/work/outreach/conversations"
	"deskhand/app/work/standing"
)

// Services are what mailboxes stand on.
type Services struct {
	*conversations.Conversations
	Base     config.Base
	Mail     *mailnotices.Mailer
	Standing standing.Post
	Egress   *egress.Guard
	Vault    *vault.Vault
}

// Mailboxes reads and writes employees' mail.
type Mailboxes struct {
	Services
	set     *config.Set[Mailbox]
	readers sync.Map // by mailbox: *reader
	wake    chan struct{}
}

// Register adds the channel, the settings and the routes. Mailboxes are read while [Mailboxes.Run] runs.
func Register(services Services) (*Mailboxes, error) {
	s := &Mailboxes{Services: services, wake: make(chan struct{}, 1)}
	if err := s.bind(); err != nil {
		return nil, err
	}
	s.AddChannel(conversations.Email, s)
	s.Timers.Handle(pollTimer, s.whenDue)
	s.Tasks.Tasks.FollowEnd(s.tellOfEnd)
	s.routes()
	s.registerContent()
	return s, nil
}

func (s *Mailboxes) of(employee string) *Mailbox {
	if found := s.set.Where(func(b *Mailbox) bool { return b.Employee == employee }); len(found) > 0 {
		return found[0]
	}
	return nil
}

// Host implements [conversations.Channel].
func (s *Mailboxes) Host() string { return s.Mail.Host() }

// Address implements [conversations.Channel]. It drops a name, which could pass for another address.
func (*Mailboxes) Address(typed string) (string, error) { return plainAddress("to", typed) }

func plainAddress(field, typed string) (string, error) {
	const longest = 254
	parsed, err := mail.ParseAddress(strings.TrimPrefix(strings.TrimSpace(typed), "mailto:"))
	odd := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"<>()[]\,;:`, r) }
	if err != nil || len(parsed.Address) > longest || strings.ContainsFunc(parsed.Address, odd) || strings.Count(parsed.Address, "@") != 1 {
		return "", fault.Invalid(field, "expected one address with no accents, such as ana@example.com")
	}
	return strings.ToLower(parsed.Address), nil
}

// Vet implements [conversations.Channel].
func (s *Mailboxes) Vet(employee string, d *conversations.Draft) error {
	switch {
	case d.Subject == "":
		return fault.Invalid("subject", "a first e-mail needs one")
	case d.Waits != nil && s.of(employee) == nil:
		return fault.Invalid("wait_reply", "you have no mailbox, so no reply can reach you. Send without waiting, or say that an admin must connect one")
	}
	return nil
}

// Send implements [conversations.Channel].
func (s *Mailboxes) Send(ctx context.Context, out *conversations.Outgoing) (string, error) {
	message := smtp.Message{
		Key: out.Key, From: mail.Address{Name: out.From.Name}, To: []mail.Address{{Address: out.To}}, References: out.Thread, Answers: out.Answers,
		Subject: out.Subject + " [#H-" + out.Code + "]", Text: out.Text + "\n", Attachments: out.Attachments,
	}
	if b := s.of(out.From.ID); b != nil {
		message.ReplyTo = mail.Address{Name: out.From.Name, Address: b.Address}
	}
	sender := s.Mail.Sender()
	return out.Key + "@" + sender[strings.LastIndex(sender, "@")+1:], s.Mail.Send(ctx, message)
}

// Current implements [conversations.Channel].
func (s *Mailboxes) Current(employee, _ string, at time.Time) bool {
	b := s.of(employee)
	if b == nil || s.isDeleted(b.ID) || !s.readerOf(b).status().LastRead.Before(at) {
		return true
	}
	s.rouse(b)
	return false
}

// CatchUp implements [conversations.Channel].
func (s *Mailboxes) CatchUp(ctx context.Context, employee, _ string) bool {
	b, now := s.of(employee), s.Now()
	if b == nil {
		return true
	}
	r := s.readerOf(b)
	s.look(ctx, b.ID, r)
	return !r.status().LastRead.Before(now)
}
