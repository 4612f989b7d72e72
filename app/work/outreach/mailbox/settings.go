package mailbox

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"deskhand/app/connectors/imap"
	"deskhand/app/connectors/smtp"
	"deskhand/app/core/audit"
	"deskhand/app/core/config"
	"deskhand/app/core/content"
	"deskhand/app/core/egress"
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/portable"
	"deskhand/app/core/vault"
	"deskhand/app/work/outreach/conversations"
)

// Mailbox is where an employee's mail comes in.
type Mailbox struct {
	config.Meta
	Name         string        `json:"name" readOnly:"true" pattern:"^[a-z0-9][a-z0-9_-]{0,79}$" patternDescription:"up to 80 small letters, digits and hyphens"`
	Employee     string        `json:"employee" doc:"The id or slug of a team's employee. By default the one whose slug is the mailbox's name. Fixed once saved"`
	Address      string        `json:"address" maxLength:"254" doc:"Where replies go"`
	Host         string        `json:"host" maxLength:"253" doc:"The IMAP server"`
	Port         int           `json:"port" minimum:"0" maximum:"65535" doc:"0 means the usual one: 993, or 143 for starttls"`
	Security     smtp.Security `json:"security" enum:"tls,starttls"`
	CA           string        `json:"ca" maxLength:"65536" doc:"A private CA's certificate, as PEM. Empty means the system's"`
	Username     string        `json:"username" maxLength:"255" doc:"Empty means the address"`
	Password     string        `json:"password" maxLength:"255" doc:"A reference such as secret://name"`
	OAuth        OAuth         `json:"oauth" merge:"fields" doc:"With a token_url, it takes the password's place"`
	Folder       string        `json:"folder" maxLength:"255" doc:"INBOX by default"`
	Allowed      []string      `json:"allowed_senders" maxItems:"1000" doc:"Addresses, or domains as @example.com, whose mail starts work. With none, only replies are read"`
	StandingTask string        `json:"standing_task" maxLength:"64" doc:"The id of the employee's standing task that such mail starts. Empty means a task of its own"`
	PollSeconds  int           `json:"poll_seconds" minimum:"10" maximum:"3600" doc:"60 by default"`
}

// OAuth gets an access token: with a refresh token where there is one, and otherwise as the application itself.
type OAuth struct {
	TokenURL     string `json:"token_url" required:"false" maxLength:"500"`
	ClientID     string `json:"client_id" required:"false" maxLength:"255"`
	ClientSecret string `json:"client_secret" required:"false" maxLength:"255" doc:"A reference such as secret://name"`
	RefreshToken string `json:"refresh_token" required:"false" maxLength:"255" doc:"A reference such as secret://name"`
	Scope        string `json:"scope" required:"false" maxLength:"500"`
}

// clockSlack allows for a mail server whose clock is behind ours.
const clockSlack = 2 * time.Minute

func (b *Mailbox) port() int        { return cmp.Or(b.Port, imap.Port(b.Security)) }
func (b *Mailbox) server() string   { return net.JoinHostPort(b.Host, strconv.Itoa(b.port())) }
func (b *Mailbox) username() string { return cmp.Or(b.Username, b.Address) }

// identity names the folder that a cursor is good for.
func (b *Mailbox) identity() string {
	return audit.Digest(b.ID, portable.Encode([]string{b.Host, strings.ToLower(b.username()), b.Folder}))
}

func (s *Mailboxes) bind() (err error) {
	s.set, err = config.Bind(s.Base, config.Kind[Mailbox]{
		Collection: "mailboxes", Noun: "mailbox", KeyField: "name", Defaults: s.tidy, Check: s.check,
		Audience: func(*Mailbox) []string { return admins }, Export: config.Exporting[Mailbox]("host", "port", "security"),
		Summary: func(b *Mailbox) string {
			return fmt.Sprintf("employee=%s host=%s senders=%d standing_task=%s", b.Employee, b.Host, len(b.Allowed), b.StandingTask)
		},
	})
	if err == nil {
		s.set.Follow(s.follow)
	}
	return err
}

var admins = []string{string(people.Configure)}

func (s *Mailboxes) tidy(b *Mailbox) {
	o := &b.OAuth
	for _, typed := range []*string{&b.Address, &b.Host, &b.CA, &b.Username, &b.Password, &b.Folder, &o.TokenURL, &o.ClientID, &o.ClientSecret, &o.RefreshToken, &o.Scope} {
		*typed = strings.TrimSpace(*typed)
	}
	if e := s.Access.Employees.Find(cmp.Or(b.Employee, b.Name)); e != nil {
		b.Employee = e.ID
	}
	if b.Security == "" && b.Port == imap.Port(smtp.StartTLS) {
		b.Security = smtp.StartTLS
	}
	b.Host, b.Security, b.Folder, b.PollSeconds = strings.ToLower(b.Host), cmp.Or(b.Security, smtp.TLS), cmp.Or(b.Folder, "INBOX"), cmp.Or(b.PollSeconds, 60)
	if address, err := plainAddress("", b.Address); err == nil {
		b.Address = address
	}
	allowed := []string{}
	for _, typed := range b.Allowed {
		sender, err := plainAddress("", typed)
		if typed = strings.ToLower(strings.TrimSpace(typed)); err != nil || strings.HasPrefix(sender, "*@") {
			sender = "@" + strings.TrimLeft(typed, "*@")
		}
		if sender != "@" && !slices.Contains(allowed, sender) {
			allowed = append(allowed, sender)
		}
	}
	b.Allowed = allowed
}

func (s *Mailboxes) check(c config.Change[Mailbox]) error {
	b := c.New
	if b == nil {
		return nil
	}
	_, addressErr := plainAddress("address", b.Address)
	taken := s.set.Where(func(other *Mailbox) bool {
		return other.Name != b.Name && (other.Employee == b.Employee || other.Address == b.Address)
	})
	switch e := s.Access.Employees.ByID(b.Employee); {
	case !e.Exists() || e.Access != employee.Team:
		return fault.Invalid("employee", "is no employee of a team")
	case c.Old != nil && c.Old.Employee != b.Employee:
		return fault.Invalid("employee", "is fixed; delete the mailbox and connect it anew")
	case addressErr != nil:
		return addressErr
	case len(taken) > 0 && taken[0].Employee == b.Employee:
		return fault.Invalid("employee", "has a mailbox already")
	case len(taken) > 0:
		return fault.Invalid("address", "is another employee's")
	case b.StandingTask != "" && (c.Old == nil || c.Old.StandingTask != b.StandingTask) && !s.Standing.TakesMail(b.StandingTask, b.Employee):
		return fault.Invalid("standing_task", "is no standing task of this employee whose variables all have defaults")
	}
	for _, sender := range b.Allowed {
		if _, err := plainAddress("", "a"+sender); err != nil || !strings.Contains(sender, ".") || strings.Contains(sender, "*") {
			return fault.Invalid("allowed_senders", "%.80s is neither an address nor a domain such as @example.com", strings.TrimPrefix(sender, "@"))
		}
	}
	return cmp.Or(egress.CheckHost("host", b.Host), b.checkSignIn())
}

func (b *Mailbox) checkSignIn() error {
	if err := smtp.CheckCA(b.CA); err != nil {
		return fault.Invalid("ca", "%v", err)
	}
	o := b.OAuth
	if err := cmp.Or(vault.CheckReference("password", b.Password), vault.CheckReference("oauth.client_secret", o.ClientSecret),
		vault.CheckReference("oauth.refresh_token", o.RefreshToken)); err != nil {
		return err
	}
	switch {
	case o.TokenURL == "" && b.Password == "":
		return fault.Invalid("password", "is needed, unless the mailbox signs in with OAuth2")
	case o.TokenURL == "":
		return nil
	case o.ClientID == "":
		return fault.Invalid("oauth.client_id", "is needed")
	case o.ClientSecret == "" && o.RefreshToken == "":
		return fault.Invalid("oauth.client_secret", "is needed, unless there is a refresh token")
	}
	return egress.CheckSecureURL("oauth.token_url", o.TokenURL)
}

// follow starts a new folder at the present, so that years of old mail start no work.
// The same folder on another server, or under another sign-in, is read again, so that what came meanwhile is not lost.
func (s *Mailboxes) follow(c config.Change[Mailbox]) error {
	b := c.New
	if b == nil {
		c.Tx.OnCommit(func() { s.readers.Delete(c.Old.ID) })
		return cmp.Or(c.Tx.Exec(`DELETE FROM mailbox_cursors WHERE mailbox = ?`, c.Old.ID), s.ResumeIn(c.Tx, conversations.Email, c.Old.Employee))
	}
	moved := c.Old != nil && c.Old.Address == b.Address && c.Old.Folder == b.Folder
	return cmp.Or(
		c.Tx.Exec(`INSERT INTO mailbox_cursors (mailbox, identity, since) VALUES (?1, ?2, ?3)
			ON CONFLICT DO UPDATE SET identity = ?2, since = iif(?4, since, ?3), validity = 0, uid = 0 WHERE identity != ?2`,
			b.ID, b.identity(), s.Now().Add(-clockSlack).UnixMilli(), moved),
		s.Timers.Set(c.Tx, pollTimer, b.ID, s.Now().Add(time.Second)), // by when the change is in force
		s.Egress.AllowSaved(c.Tx, c.Actor, "imap://"+b.server(), b.OAuth.TokenURL),
	)
}

func (s *Mailboxes) registerContent() {
	s.Content.FreeTables("mailbox_cursors", "mail_seen")
	s.Content.Add(content.Kind{
		Name: "mailbox", Tables: []string{"mailboxes"},
		Find: content.InKeys(s.DB, `SELECT id, address || ' ' || username || ' ' || ifnull(allowed_senders, '') FROM mailboxes`),
		Look: func(m *people.Member, id string) (*content.Look, error) {
			if b := s.set.ByID(id); b != nil {
				return &content.Look{Open: m.Administers(), Title: b.Name, Link: "/admin/mailboxes", Manual: content.EditIt}, nil
			}
			return nil, nil
		},
		Extract: func(_ context.Context, person *content.Person, id string, put content.Put) error {
			b := s.set.ByID(id)
			if b == nil {
				return nil
			}
			return put("addresses.json", portable.Encode(slices.DeleteFunc(append([]string{b.Address}, b.Allowed...), func(a string) bool { return !person.InAny(a) })))
		},
	})
}
