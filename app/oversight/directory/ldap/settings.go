package ldap

import (
	"cmp"
	"crypto/x509"
	"fmt"
	"net"
	"net/url"
	"strings"

	goldap "github.com/go-ldap/ldap/v3"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/portable"
	"deskhand/app/core/vault"
	"deskhand/app/oversight/directory/roster"
)

const (
	openLDAP        = "openldap"
	activeDirectory = "active_directory"
)

// Settings say where the directory is, and how to read it. A filter or an attribute that is empty is the preset's.
type Settings struct {
	config.Meta
	Enabled      bool   `json:"enabled"`
	Preset       string `json:"preset" enum:"openldap,active_directory"`
	URL          string `json:"url" maxLength:"300" doc:"ldaps://host, or ldap://host for StartTLS. Only ldap:// to this machine, with no certificate, is plain text"`
	CA           string `json:"ca_certificate" maxLength:"65536" doc:"The certificates to trust, in PEM. Empty means the system's"`
	BindDN       string `json:"bind_dn" maxLength:"1000" doc:"The account that reads the directory. Empty reads it anonymously"`
	BindPassword string `json:"bind_password" maxLength:"100" doc:"secret://name"`
	BaseDN       string `json:"base_dn" maxLength:"1000" doc:"Where people are looked for"`
	GroupBaseDN  string `json:"group_base_dn" maxLength:"1000" doc:"Where groups are looked for. Empty means base_dn"`
	UserFilter   string `json:"user_filter" maxLength:"2000"`
	GroupFilter  string `json:"group_filter" maxLength:"2000"`
	IDAttribute  string `json:"id_attribute" pattern:"^[A-Za-z0-9-]{0,100}$" patternDescription:"the name of an attribute" doc:"Never changes, and is never given to someone else"`
	Login        string `json:"login_attribute" pattern:"^[A-Za-z0-9-]{0,100}$" patternDescription:"the name of an attribute"`
	Email        string `json:"email_attribute" pattern:"^[A-Za-z0-9-]{0,100}$" patternDescription:"the name of an attribute"`
	Name         string `json:"name_attribute" pattern:"^[A-Za-z0-9-]{0,100}$" patternDescription:"the name of an attribute"`
	SyncMinutes  int    `json:"sync_minutes" minimum:"1" maximum:"1440" doc:"15 by default"`
}

var presets = map[string]Settings{
	openLDAP: {
		UserFilter:  "(objectClass=inetOrgPerson)",
		GroupFilter: "(|(objectClass=groupOfNames)(objectClass=groupOfUniqueNames)(objectClass=posixGroup))",
		IDAttribute: "entryUUID", Login: "uid",
	},
	activeDirectory: {
		UserFilter: "(&(objectCategory=person)(objectClass=user))", GroupFilter: "(objectClass=group)",
		IDAttribute: "objectGUID", Login: "sAMAccountName",
	},
}

// filled returns the settings with the preset's value in each empty field.
func (s Settings) filled() Settings {
	preset := presets[s.Preset]
	s.UserFilter, s.GroupFilter = cmp.Or(s.UserFilter, preset.UserFilter), cmp.Or(s.GroupFilter, preset.GroupFilter)
	s.IDAttribute, s.Login = cmp.Or(s.IDAttribute, preset.IDAttribute), cmp.Or(s.Login, preset.Login)
	s.Email, s.Name, s.GroupBaseDN = cmp.Or(s.Email, "mail"), cmp.Or(s.Name, "displayName"), cmp.Or(s.GroupBaseDN, s.BaseDN)
	return s
}

func (f *feature) bindSettings() (err error) {
	f.settings, err = config.Bind(f.Base, config.Kind[Settings]{
		Export: func(s *Settings) portable.Item {
			return portable.Pick(s, "enabled", "preset", "base_dn", "sync_minutes").With("servers", portable.Servers(s.URL))
		},
		Collection: "ldap", Noun: "ldap", Defaults: defaults, Check: f.check,
		Summary: func(s *Settings) string { return fmt.Sprintf("enabled=%t url=%s", s.Enabled, s.URL) },
	})
	if err != nil {
		return err
	}
	f.settings.Follow(func(c config.Change[Settings]) error {
		if server, err := c.New.server(); err == nil {
			if err := f.egress.AllowSaved(c.Tx, c.Actor, server.String()); err != nil {
				return err
			}
		}
		f.Announce(c.Tx)
		return f.RefreshIn(c.Tx, people.LDAP, 0)
	})
	return nil
}

func defaults(s *Settings) {
	for _, field := range []*string{&s.URL, &s.CA, &s.BindDN, &s.BindPassword, &s.BaseDN, &s.GroupBaseDN, &s.IDAttribute, &s.Login, &s.Email, &s.Name} {
		*field = strings.TrimSpace(*field)
	}
	for _, filter := range []*string{&s.UserFilter, &s.GroupFilter} {
		if *filter = strings.TrimSpace(*filter); *filter != "" && !strings.HasPrefix(*filter, "(") {
			*filter = "(" + *filter + ")"
		}
	}
	s.Preset, s.SyncMinutes = cmp.Or(s.Preset, openLDAP), cmp.Or(s.SyncMinutes, 15)
}

// server returns the address, with its port.
func (s *Settings) server() (*url.URL, error) {
	u, err := url.Parse(s.URL)
	if err != nil || u.Scheme != "ldap" && u.Scheme != "ldaps" || u.Hostname() == "" || u.User != nil || strings.Trim(u.Path, "/")+u.RawQuery != "" {
		return nil, fault.Invalid("url", "expected an address such as ldaps://dc1.example.com")
	}
	port := cmp.Or(u.Port(), map[string]string{"ldap": "389", "ldaps": "636"}[u.Scheme])
	return &url.URL{Scheme: u.Scheme, Host: net.JoinHostPort(u.Hostname(), port)}, nil
}

// roots returns nil for the system's.
func (s *Settings) roots() (*x509.CertPool, error) {
	if s.CA == "" {
		return nil, nil
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM([]byte(s.CA)) || strings.Contains(s.CA, "PRIVATE KEY") {
		return nil, fault.Invalid("ca_certificate", "expected certificates alone, each starting with -----BEGIN CERTIFICATE-----")
	}
	return pool, nil
}

func (f *feature) check(c config.Change[Settings]) error {
	s := c.New.filled()
	if s.BindPassword != "" && !vault.IsReference(s.BindPassword) {
		return fault.Invalid("bind_password", "expected secret://name; set the password as a secret first")
	}
	if s.BindDN != "" && s.BindPassword == "" {
		return fault.Invalid("bind_password", "is needed for the account that reads the directory")
	}
	_, rootsErr := s.roots()
	if err := cmp.Or(rootsErr, checkFilter("user_filter", s.UserFilter), checkFilter("group_filter", s.GroupFilter)); err != nil {
		return err
	}
	if s.Enabled || s.URL != "" {
		_, serverErr := s.server()
		if err := cmp.Or(serverErr, checkDN("base_dn", s.BaseDN), checkDN("group_base_dn", s.GroupBaseDN)); err != nil {
			return err
		}
	}
	return f.checkTrust(c)
}

// checkTrust keeps an admin from signing in as other members, by naming a server or an id attribute of their own.
func (f *feature) checkTrust(c config.Change[Settings]) error {
	before, after := c.Old.filled(), c.New.filled()
	if before.URL == after.URL && before.CA == after.CA && before.IDAttribute == after.IDAttribute || f.People.Members.ByID(c.Actor).Is(people.Owner) {
		return nil
	}
	kept, err := roster.KeptBy(c.Tx, people.LDAP)
	if len(kept) > 0 {
		return fault.Forbidden("Members sign in through this server, so only an owner changes its address, its certificate or the id attribute.")
	}
	return err
}

func checkFilter(field, filter string) error {
	if _, err := goldap.CompileFilter(filter); err != nil {
		return fault.Invalid(field, "expected an LDAP filter such as (objectClass=person)")
	}
	return nil
}

func checkDN(field, dn string) error {
	if normalDN(dn) == "" {
		return fault.Invalid(field, "expected a distinguished name, such as ou=staff,dc=example,dc=com")
	}
	return nil
}
