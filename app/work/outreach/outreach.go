// Package outreach is employees' talk with people outside the company: templates, conversations, and the channels that carry them.
package outreach

import (
	"context"
	"errors"
	"sync"

	"deskhand/app/core/config"
	"deskhand/app/core/egress"
	"deskhand/app/core/revision"
	"deskhand/app/core/vault"
	"deskhand/app/oversight/mailnotices"
	"deskhand/app/work/outreach/conversations"
	"deskhand/app/work/outreach/mailbox"
	"deskhand/app/work/outreach/templates"
	"deskhand/app/work/outreach/whatsapp"
	"deskhand/app/work/standing"
)

// Services are what outreach stands on. Register makes the templates itself.
type Services struct {
	conversations.Services
	Base     config.Base
	Mail     *mailnotices.Mailer
	Standing standing.Post
	Egress   *egress.Guard
	Vault    *vault.Vault
}

// Register adds all of it. Messages are taken in while the function that it returns runs.
func Register(s Services) (run func(context.Context), err error) {
	if s.Templates, err = templates.Register(revision.Services{Base: s.Base, Directory: s.Access.Directory, Now: s.Now}, s.Content, s.API); err != nil {
		return nil, err
	}
	talks, err := conversations.Register(s.Services)
	mailboxes, mailErr := mailbox.Register(mailbox.Services{Conversations: talks, Base: s.Base, Mail: s.Mail, Standing: s.Standing, Egress: s.Egress, Vault: s.Vault})
	line, lineErr := whatsapp.Register(whatsapp.Services{Conversations: talks, Base: s.Base, Egress: s.Egress, Vault: s.Vault})
	return func(ctx context.Context) {
		var reading sync.WaitGroup
		reading.Go(func() { mailboxes.Run(ctx) })
		line.Run(ctx)
		reading.Wait()
	}, errors.Join(err, mailErr, lineErr)
}
