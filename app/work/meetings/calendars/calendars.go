// Package calendars connects the company's calendars, and finds times at which people are free.
package calendars

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"deskhand/app/connectors/booking"
	"deskhand/app/connectors/caldav"
	"deskhand/app/connectors/google"
	"deskhand/app/connectors/microsoft"
	"deskhand/app/connectors/rest"
	"deskhand/app/connectors/smtp"
	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/calendar"
	"deskhand/app/core/config"
	"deskhand/app/core/egress"
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/site"
	"deskhand/app/core/tool"
	"deskhand/app/core/vault"
)

// Group is that of the calendar's tools.
const Group = "calendar"

// Mailer is the site's mail server.
type Mailer interface {
	Host() string
	Send(context.Context, smtp.Message) error
}

// Services are what the calendars stand on.
type Services struct {
	config.Base
	Directory *people.Directory
	Site      *site.Settings
	Business  *calendar.Settings
	Egress    *egress.Guard
	Vault     *vault.Vault
	Mail      Mailer
	Registry  *tool.Registry
	API       *api.API
	Now       func() time.Time
}

// Calendars is the company's calendar service.
type Calendars struct {
	Services
	settings *config.Set[Service]
	kept     atomic.Pointer[Connection]
}

// Register adds the settings, their routes, and the tool find_meeting_times.
func Register(services Services) (c *Calendars, err error) {
	c = &Calendars{Services: services}
	if c.settings, err = config.Bind(c.Base, serviceKind); err != nil {
		return nil, err
	}
	c.settings.Follow(func(change config.Change[Service]) error {
		return c.Egress.AllowSaved(change.Tx, change.Actor, change.New.addresses()...)
	})
	api.SingleFor(c.API, "/api/calendar/service", "where the company's calendars are", c.settings, people.Configure)
	api.Handle(c.API, api.Route{Pattern: "POST /api/calendar/service/test", Summary: "Sign in to the calendars, and look at the caller's", Right: people.Configure}, c.test)
	return c, c.registerTimes()
}

// Kind is that of the service.
func (c *Calendars) Kind() string { return c.settings.Only().Kind }

// Ready says why the calendars cannot be read, or is nil.
func (c *Calendars) Ready() error {
	if c.Kind() == None {
		return errors.New("no company calendar is connected")
	}
	return nil
}

// Serves keeps the tools from employees until a calendar is connected. To have none is no fault of the site.
func (c *Calendars) Serves(*employee.Employee) bool { return c.Kind() != None }

// ReadyToMail says why a calendar that invites by mail cannot, or is nil.
func (c *Calendars) ReadyToMail() error {
	if c.Kind() == CalDAV && c.Mail.Host() == "" {
		return errNoMail
	}
	return nil
}

// ReadyToInvite says why nothing can be booked, or is nil.
func (c *Calendars) ReadyToInvite() error { return errors.Join(c.Ready(), c.ReadyToMail()) }

// Zone is that of the company's business hours.
func (c *Calendars) Zone() *time.Location {
	if zone := booking.Zone(c.Business.Timezone()); zone != nil {
		return zone
	}
	return time.UTC
}

// Host is the service's host:port, or empty.
func (c *Calendars) Host() string {
	for _, address := range c.settings.Only().addresses() {
		return hostOf(address)
	}
	return ""
}

func hostOf(address string) string {
	u, _ := url.Parse(address) // it was checked
	return egress.HostOf(u)
}

// Place names the calendar that meetings are booked in. It stays the same when only credentials change.
func (c *Calendars) Place() string { return c.settings.Only().place() }

func (s *Service) place() string {
	return audit.Digest(s.Kind, []byte(s.Organizer+" "+strings.TrimRight(s.URL, "/")))[:16]
}

// Connection is the service under one version of its settings. It keeps the token, and the service's wish for quiet.
type Connection struct {
	booking.Calendar
	Place    string
	settings *Service
}

// Connect returns the service. Its errors, like the connection's, are those of package rest.
func (c *Calendars) Connect() (*Connection, error) {
	s := c.settings.Only()
	if s.Kind == None {
		return nil, rest.Refuse("no company calendar is connected")
	}
	for _, address := range s.addresses() {
		if err := c.Egress.Permit(hostOf(address)); err != nil {
			return nil, rest.Refuse("%v", err)
		}
	}
	kept := c.kept.Load()
	if kept == nil || kept.settings != s {
		kept = &Connection{Calendar: c.open(s), Place: s.place(), settings: s}
		c.kept.Store(kept)
	}
	return kept, nil
}

func (c *Calendars) open(s *Service) booking.Calendar {
	roots, _ := smtp.Roots(s.CA) // it was checked
	trust := &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
	link := rest.Link{Reads: c.Egress.Client(egress.Options{TLS: trust}), Writes: c.Egress.Client(egress.Options{TLS: trust, Fresh: true}), Now: c.Now}
	secret := func() (string, error) { return c.Vault.Resolve(s.Secret) }
	switch s.Kind {
	case Microsoft:
		app := microsoft.App{Tenant: s.Tenant, ClientID: s.ClientID, Secret: secret, GraphURL: s.URL, LoginURL: s.LoginURL}
		return microsoft.Calendar{Client: microsoft.Connect(link, app), Organizer: s.Organizer}
	case Google:
		return google.Calendar{Client: google.Connect(link, google.Account{Key: secret, Subject: s.Organizer, Scopes: google.CalendarScopes, APIURL: s.URL, TokenURL: s.LoginURL})}
	}
	return caldav.Connect(link, caldav.Account{
		URL: s.URL, Homes: s.Homes, Domains: append(slices.Clone(s.Domains), domainOf(s.Organizer)), Username: s.Username, Password: secret,
		Organizer: s.Organizer, Zone: c.Zone, Mail: func(ctx context.Context, i caldav.Invitation) error { return c.mail(ctx, s.Organizer, i) },
	})
}

// ForGate gives a connection's error as the gate expects it of a tool.
func ForGate(err error) error {
	if refusal, ok := errors.AsType[*rest.Refusal](err); ok {
		return fault.New(http.StatusBadGateway, "The calendar refused: %v", refusal)
	}
	if errors.Is(err, rest.ErrLater) {
		return fmt.Errorf("%w to the calendar: %w", tool.ErrNotSent, err)
	}
	return err
}

// forPerson is ForGate for somebody who waits for the answer.
func forPerson(err error) error {
	if errors.Is(err, rest.ErrLater) {
		return fault.New(http.StatusBadGateway, "The calendar did not answer: %v", err)
	}
	return ForGate(err)
}

// Trial is what a test of the connection found.
type Trial struct {
	Problem     string `json:"problem,omitempty" doc:"Signing in worked, but this is why the caller's own calendar cannot be read"`
	Invitations bool   `json:"invitations" doc:"False while caldav has no mail server to carry them"`
}

func (c *Calendars) test(ctx context.Context, m *people.Member, _ *api.None) (*api.Body[Trial], error) {
	if c.Ready() != nil {
		return nil, errNone
	}
	service, err := c.Connect()
	if err != nil {
		return nil, forPerson(err)
	}
	found, err := service.Busy(ctx, []string{m.Email}, booking.Span{Start: c.Now(), End: c.Now().Add(24 * time.Hour)})
	return api.Answer(Trial{Problem: problemOf(found[m.Email]), Invitations: c.ReadyToInvite() == nil}, forPerson(err))
}

var errNone = fault.Conflict("No company calendar is connected. An admin can connect one.")
