package mailnotices

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/mail"

	"deskhand/app/connectors/smtp"
	"deskhand/app/core/fault"
	"deskhand/app/core/tool"
)

// Host is the mail server's host:port, or empty while none is set up.
func (m *Mailer) Host() string {
	if s := m.server.Only(); s.set() {
		return s.address()
	}
	return ""
}

// Sender is the address that the site's mail comes from.
func (m *Mailer) Sender() string { return m.server.Only().from().Address }

func (s *Server) from() mail.Address {
	if from, err := mail.ParseAddress(s.Sender); err == nil { // it was checked, if the server is set
		return *from
	}
	return mail.Address{}
}

// Send mails a tool's message, with the site's address and the date filled in. Its error is what the gate expects of Run:
// [tool.ErrNotSent] to try later, a refusal, or any other when nobody can know whether the message went.
func (m *Mailer) Send(ctx context.Context, message smtp.Message) error {
	server := m.server.Only()
	if !server.set() {
		return fault.Conflict("No mail server is set up.")
	}
	err := m.send(ctx, server, message)
	if ctx.Err() == nil {
		m.note(server, err)
	}
	switch fate := smtp.FateOf(err); {
	case err == nil:
		return nil
	case fate == smtp.Refused:
		return fault.Conflict("The mail server refused the message: %v", err)
	case fate == smtp.Unknown:
		return fmt.Errorf("the mail server took the whole message and did not answer: %w", err)
	}
	return fmt.Errorf("%w: %w", tool.ErrNotSent, err)
}

// tell mails one member.
func (m *Mailer) tell(ctx context.Context, s *Server, to string, message smtp.Message) error {
	message.To = []mail.Address{{Address: to}}
	return m.send(ctx, s, message)
}

// send gives an error that never holds the password, whatever the server echoed.
func (m *Mailer) send(ctx context.Context, s *Server, message smtp.Message) error {
	secrets := m.Vault.Use()
	password, err := secrets.Header(s.Password)
	if err != nil {
		return err
	}
	from := s.from()
	from.Name = cmp.Or(message.From.Name, from.Name, "Deskhand")
	message.From, message.Date = from, m.Now().In(m.Site.Only().Location())
	err = smtp.Server{
		Host: s.Host, Port: s.port(), Security: s.Security, CA: s.CA, Username: s.Username, Password: password, Dial: m.Egress.Dial,
	}.Send(ctx, message)
	if err == nil {
		return nil
	}
	hidden := errors.New(secrets.Hide(err.Error()))
	if rejection, ok := errors.AsType[*smtp.Rejection](err); ok {
		rejection.Cause = hidden
		return rejection
	}
	return hidden
}
