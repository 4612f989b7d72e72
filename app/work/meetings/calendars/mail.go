package calendars

import (
	"context"
	"errors"
	"fmt"
	"net/mail"
	"strings"

	"deskhand/app/connectors/caldav"
	"deskhand/app/connectors/rest"
	"deskhand/app/connectors/smtp"
	"deskhand/app/core/fault"
	"deskhand/app/core/tool"
)

// Say picks the site's language.
func (c *Calendars) Say(english, portuguese string) string {
	if c.Site.Only().Language == "pt-BR" {
		return portuguese
	}
	return english
}

var errNoMail = errors.New("no mail server is set up to carry invitations")

// mail sends an invitation, with words for a mail program that does not show one.
func (c *Calendars) mail(ctx context.Context, organizer string, i caldav.Invitation) error {
	if c.Mail.Host() == "" {
		return rest.Later(errNoMail)
	}
	heading := c.Say("Invitation", "Convite")
	if i.Method == caldav.Cancel {
		heading = c.Say("Cancelled", "Cancelada")
	} else if i.Sequence > 0 {
		heading = c.Say("Updated invitation", "Convite atualizado")
	}
	zone := c.Zone()
	day := strings.NewReplacer("YYYY", "2006", "MM", "01", "DD", "02").Replace(c.Site.Only().DateFormat)
	when := fmt.Sprintf("%s–%s (%s)", i.Start.In(zone).Format(day+" 15:04"), i.End.In(zone).Format("15:04"), zone)
	message := smtp.Message{
		Key: fmt.Sprintf("%s.%d.%s", i.Key, i.Sequence, strings.ToLower(i.Method)), ReplyTo: mail.Address{Address: organizer}, Subject: heading + ": " + i.Title,
		Text:     strings.TrimSpace(strings.TrimSpace(i.Title+"\n"+when+"\n"+i.Location)+"\n\n"+i.Description) + "\n",
		Calendar: &smtp.Calendar{Method: i.Method, Data: i.Data},
	}
	for _, address := range i.Attendees {
		message.To = append(message.To, mail.Address{Address: address})
	}
	switch err := c.Mail.Send(ctx, message); {
	case errors.Is(err, tool.ErrNotSent):
		return rest.Later(fmt.Errorf("the mail server: %w", err))
	case fault.Public(err) != nil:
		return rest.Refuse("%v", err)
	default:
		return err
	}
}
