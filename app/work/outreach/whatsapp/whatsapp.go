// Package whatsapp is WhatsApp as a channel of conversations, and as a way for members to ask for work. A site has one number.
package whatsapp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	cloud "deskhand/app/connectors/whatsapp"
	"deskhand/app/core/config"
	"deskhand/app/core/egress"
	"deskhand/app/core/fault"
	"deskhand/app/core/store"
	"deskhand/app/core/tool"
	"deskhand/app/core/vault"
	"deskhand/app/work/outreach/conversations"
)

// Settings connect the site's number.
type Settings struct {
	config.Meta
	NumberID    string `json:"phone_number_id" pattern:"^[0-9]{0,32}$" patternDescription:"the digits of the phone number ID" doc:"Empty turns WhatsApp off"`
	AccessToken string `json:"access_token" maxLength:"255" doc:"A reference such as secret://name"`
	AppSecret   string `json:"app_secret" maxLength:"255" doc:"A reference such as secret://name. It signs the webhook's calls"`
	VerifyToken string `json:"verify_token" maxLength:"255" doc:"A reference such as secret://name"`
	API         string `json:"api_url" maxLength:"255" doc:"By default Meta's own, with its version"`
}

// Services are what WhatsApp stands on.
type Services struct {
	*conversations.Conversations
	Base   config.Base
	Egress *egress.Guard
	Vault  *vault.Vault
}

// Line is the site's number.
type Line struct {
	Services
	settings *config.Set[Settings]
	wake     chan struct{}
}

// Register adds the channel, the settings and the routes. What the webhook stores is worked on while [Line.Run] runs.
func Register(services Services) (s *Line, err error) {
	s = &Line{Services: services, wake: make(chan struct{}, 1)}
	s.settings, err = config.Bind(s.Base, config.Kind[Settings]{
		Collection: "whatsapp", Noun: "whatsapp", Defaults: tidy, Check: check, Export: config.Exporting[Settings]("api_url"),
		Summary: func(c *Settings) string { return fmt.Sprintf("on=%t api=%s", c.NumberID != "", c.API) },
	})
	if err != nil {
		return nil, err
	}
	s.settings.Follow(func(c config.Change[Settings]) error {
		if c.New.NumberID == "" {
			return nil
		} else if strings.HasPrefix(c.New.API, "https://graph.facebook.com/") {
			return s.Egress.AllowSaved(c.Tx, c.Actor, c.New.API, cloud.MediaHost)
		}
		return s.Egress.AllowSaved(c.Tx, c.Actor, c.New.API)
	})
	s.AddChannel(conversations.WhatsApp, s)
	s.Timers.Handle(retryTimer, func(context.Context, string) error {
		s.rouse()
		return nil
	})
	s.routes()
	s.linkRoutes()
	s.registerContent()
	return s, nil
}

func tidy(c *Settings) {
	for _, typed := range []*string{&c.NumberID, &c.AccessToken, &c.AppSecret, &c.VerifyToken, &c.API} {
		*typed = strings.TrimSpace(*typed)
	}
	c.API = cmp.Or(strings.TrimRight(c.API, "/"), cloud.API)
}

func check(c config.Change[Settings]) error {
	for _, secret := range [][2]string{{"access_token", c.New.AccessToken}, {"app_secret", c.New.AppSecret}, {"verify_token", c.New.VerifyToken}} {
		if secret[1] == "" && c.New.NumberID != "" {
			return fault.Invalid(secret[0], "is needed")
		}
		if err := vault.CheckReference(secret[0], secret[1]); err != nil {
			return err
		}
	}
	return egress.CheckSecureURL("api_url", c.New.API)
}

// call gives an error that never holds the token, whatever the server echoed.
func (s *Line) call(fn func(cloud.Client) error) error {
	c, secrets := s.settings.Only(), s.Vault.Use()
	token, err := secrets.Header(c.AccessToken)
	if err != nil {
		return fmt.Errorf("%w: %s", tool.ErrNotSent, err.Error())
	}
	err = fn(cloud.Client{HTTP: s.Egress.Client(egress.Options{Fresh: true}), API: c.API, NumberID: c.NumberID, Token: token})
	switch _, refused := errors.AsType[*cloud.Refusal](err); {
	case err == nil:
		return nil
	case refused:
		return fault.Conflict("WhatsApp refused it: %s", secrets.Hide(err.Error()))
	case errors.Is(err, cloud.ErrNotSent):
		return fmt.Errorf("%w: %s", tool.ErrNotSent, secrets.Hide(err.Error()))
	}
	return errors.New(secrets.Hide(err.Error()))
}

// Host implements [conversations.Channel].
func (s *Line) Host() string {
	c := s.settings.Only()
	if u, err := egress.ParseURL("", c.API); err == nil && c.NumberID != "" {
		return egress.HostOf(u)
	}
	return ""
}

var (
	punctuation = regexp.MustCompile(`[\s\p{Zs}\p{Cf}\p{Pd}().]`)
	// Without a plus, only a number that is too long to be a national one is taken to start with its country's code.
	international = regexp.MustCompile(`^(?:(?:\+|00)[1-9]\d{7,14}|[1-9]\d{11,14})$`)
)

// Address implements [conversations.Channel].
func (*Line) Address(typed string) (string, error) {
	typed = strings.Replace(typed, "(0)", "", 1) // which is dialled only inside the country
	if !international.MatchString(punctuation.ReplaceAllString(typed, "")) {
		return "", fault.Invalid("to", "expected one number with its country code, such as +55 11 98765-4321, or an e-mail address")
	}
	return cloud.Canonical(typed), nil
}

// Vet implements [conversations.Channel].
func (s *Line) Vet(_ string, d *conversations.Draft) error {
	longest := cloud.LongestText
	if len(d.Files) > 0 {
		longest = cloud.LongestCaption
	}
	switch {
	case len(d.Files) > 1:
		return fault.Invalid("attachments", "a WhatsApp message carries one file; send each in its own")
	case d.WhatsApp != nil:
		return nil
	case utf8.RuneCountInString(d.Text) > longest:
		return fault.Invalid("body", "can be at most %d characters long here", longest)
	}
	open, err := store.Value[bool](s.DB, `SELECT wrote > ? FROM whatsapp_contacts WHERE number = ?`, s.Now().Add(-cloud.Window).UnixMilli(), d.To)
	if err == nil && !open {
		return fault.Invalid("template", "%s has not written in the last 24 hours, so only a template that WhatsApp has approved can be sent", d.To)
	}
	if err == nil && d.Waits != nil && d.Waits.Reminders > 0 {
		return fault.Invalid("follow_up_days", "a reminder would fall outside WhatsApp's 24 hours for free text, so nothing was sent. "+
			"Use a template that WhatsApp has approved, or set max_follow_ups to 0 to wait without reminders")
	}
	return err
}

// Send implements [conversations.Channel].
func (s *Line) Send(ctx context.Context, out *conversations.Outgoing) (id string, _ error) {
	message := cloud.Message{To: out.To, Key: out.Key, Text: out.Text, Template: (*cloud.Template)(out.WhatsApp)}
	if len(out.Attachments) > 0 {
		message.File = &out.Attachments[0]
	}
	err := s.call(func(c cloud.Client) (err error) {
		id, err = c.Send(ctx, message)
		return err
	})
	return id, err
}

// Current implements [conversations.Channel].
func (s *Line) Current(_, address string, at time.Time) bool {
	behind, _ := store.Value[bool](s.DB, `SELECT 1 FROM whatsapp_events WHERE at <= ?1 AND ifnull(event ->> 'number' = ?2,
		event ->> 'user_id' IN (SELECT user_id FROM whatsapp_contacts WHERE number = ?2)) LIMIT 1`, at.UnixMilli(), address) // at worst a reminder goes early
	return !behind
}

// CatchUp implements [conversations.Channel]. Nothing can be asked for: WhatsApp calls the webhook.
func (s *Line) CatchUp(_ context.Context, employee, address string) bool {
	return s.Current(employee, address, s.Now())
}
