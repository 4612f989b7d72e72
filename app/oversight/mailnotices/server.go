package mailnotices

import (
	"cmp"
	"fmt"
	"net"
	"net/mail"
	"strconv"
	"strings"

	"deskhand/app/connectors/smtp"
	"deskhand/app/core/config"
	"deskhand/app/core/egress"
	"deskhand/app/core/fault"
	"deskhand/app/core/vault"
)

// Server is the site's one mail server.
type Server struct {
	config.Meta
	Host      string        `json:"host" maxLength:"253" doc:"Empty turns mail off"`
	Port      int           `json:"port" minimum:"0" maximum:"65535" doc:"0 means the usual one: 587, 465 for tls, 25 for none"`
	Security  smtp.Security `json:"security" enum:"starttls,tls,none"`
	CA        string        `json:"ca" maxLength:"65536" doc:"A private CA's certificate, as PEM. Empty means the system's"`
	Username  string        `json:"username" maxLength:"255"`
	Password  string        `json:"password" maxLength:"255" doc:"A reference such as secret://name"`
	Sender    string        `json:"sender" maxLength:"255" doc:"An address, or a name and <address>"`
	PublicURL string        `json:"public_url" maxLength:"255" doc:"Where members open Deskhand, for links"`
}

var serverKind = config.Kind[Server]{
	Collection: "mail", Noun: "mail", Defaults: defaults, Check: check, Export: config.Exporting[Server]("host", "port", "security", "sender"),
	Summary: func(s *Server) string { return fmt.Sprintf("host=%s security=%s", s.Host, s.Security) },
}

func (s *Server) set() bool       { return s.Host != "" }
func (s *Server) port() int       { return cmp.Or(s.Port, s.Security.Port()) }
func (s *Server) address() string { return net.JoinHostPort(s.Host, strconv.Itoa(s.port())) }

func defaults(s *Server) {
	for _, typed := range []*string{&s.Host, &s.CA, &s.Username, &s.Password, &s.Sender, &s.PublicURL} {
		*typed = strings.TrimSpace(*typed)
	}
	s.Host, s.PublicURL = strings.ToLower(s.Host), strings.TrimRight(s.PublicURL, "/")
	if s.Security == "" && s.Port == smtp.TLS.Port() {
		s.Security = smtp.TLS
	}
	s.Security = cmp.Or(s.Security, smtp.StartTLS)
}

func check(c config.Change[Server]) error {
	s := c.New
	if err := vault.CheckReference("password", s.Password); err != nil {
		return err
	}
	if err := smtp.CheckCA(s.CA); err != nil {
		return fault.Invalid("ca", "%v", err)
	}
	if !s.set() {
		return nil
	}
	if err := egress.CheckHost("host", s.Host); err != nil {
		return err
	}
	if _, err := mail.ParseAddress(s.Sender); err != nil {
		return fault.Invalid("sender", "expected an address such as deskhand@example.com, or Deskhand <deskhand@example.com>")
	}
	switch u, err := egress.ParseURL("public_url", s.PublicURL); {
	case err != nil:
		return err
	case !strings.EqualFold(s.PublicURL, u.Scheme+"://"+u.Host):
		return fault.Invalid("public_url", "must end with the host, as in https://deskhand.example.com")
	case s.Username != "" && s.Password == "":
		return fault.Invalid("password", "is needed with a user name")
	case s.Username == "" && s.Password != "":
		return fault.Invalid("username", "is needed with a password")
	case s.Password != "" && s.Security == smtp.None:
		return fault.Invalid("security", "a password is sent only over STARTTLS or TLS")
	}
	return nil
}
