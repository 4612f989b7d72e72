package calendars

import (
	"cmp"
	"fmt"
	"net/mail"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"deskhand/app/connectors/google"
	"deskhand/app/connectors/microsoft"
	"deskhand/app/connectors/smtp"
	"deskhand/app/core/config"
	"deskhand/app/core/egress"
	"deskhand/app/core/fault"
	"deskhand/app/core/vault"
)

// The kinds of service.
const (
	None      = "none"
	Microsoft = "microsoft"
	Google    = "google"
	CalDAV    = "caldav"
)

// Service is where the company's calendars are.
type Service struct {
	config.Meta
	Kind      string   `json:"kind" enum:"none,microsoft,google,caldav"`
	Organizer string   `json:"organizer" maxLength:"254" doc:"The address whose calendar holds the meetings, and from which invitations come"`
	Domains   []string `json:"domains" maxItems:"100" doc:"The company's own mail domains. Anybody at another who is not a member is an outsider"`
	Secret    string   `json:"secret" maxLength:"255" doc:"A reference such as secret://name: to the client secret, the service account's key file, or the password"`
	Tenant    string   `json:"tenant_id" maxLength:"253" doc:"For microsoft"`
	ClientID  string   `json:"client_id" maxLength:"100" doc:"For microsoft"`
	Username  string   `json:"username" maxLength:"255" doc:"For caldav"`
	URL       string   `json:"url" maxLength:"2000" doc:"For caldav, the calendar that holds the meetings. For the others, the API's address if it is not the usual one"`
	LoginURL  string   `json:"login_url" maxLength:"2000" doc:"For microsoft and google: where to sign in, if not at the usual address"`
	Homes     string   `json:"homes" maxLength:"2000" doc:"For caldav: the address of a person's calendars, with {user} or {email} for the person"`
	CA        string   `json:"ca" maxLength:"65536" doc:"A private CA's certificate, as PEM. Empty means the system's"`
}

var serviceKind = config.Kind[Service]{
	Collection: "calendar_service", Noun: "calendar_service", Defaults: defaults, Check: check,
	Summary: func(s *Service) string { return fmt.Sprintf("kind=%s domains=%v", s.Kind, s.Domains) },
}

// addresses lists those that are connected to, the API's first.
func (s *Service) addresses() []string {
	return map[string][]string{
		Microsoft: {cmp.Or(s.URL, microsoft.GraphURL), cmp.Or(s.LoginURL, microsoft.LoginURL)},
		Google:    {cmp.Or(s.URL, google.APIURL), cmp.Or(s.LoginURL, google.TokenURL)},
		CalDAV:    {s.URL},
	}[s.Kind]
}

func defaults(s *Service) {
	for _, typed := range []*string{&s.Organizer, &s.Secret, &s.Tenant, &s.ClientID, &s.Username, &s.URL, &s.LoginURL, &s.Homes, &s.CA} {
		*typed = strings.TrimSpace(*typed)
	}
	s.Kind, s.Organizer, s.LoginURL = cmp.Or(s.Kind, None), strings.ToLower(s.Organizer), strings.TrimRight(s.LoginURL, "/")
	for i, typed := range s.Domains {
		s.Domains[i] = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(typed)), "@")
	}
	s.Domains = slices.Compact(slices.Sorted(slices.Values(s.Domains)))
}

var (
	domainName = regexp.MustCompile(`^[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?$`)
	// plainAddress leaves out quoted names and the signs that route mail on, by which an inside address could reach the outside.
	plainAddress = regexp.MustCompile(`^[a-z0-9_][a-z0-9_.+'=&-]{0,63}@[a-z0-9]([a-z0-9.-]{0,187}[a-z0-9])?$`)
)

// Address reads an e-mail address, with or without a name, and gives it in lower case. It is empty for anything else.
func Address(typed string) string {
	if parsed, err := mail.ParseAddress(strings.TrimPrefix(strings.TrimSpace(typed), "mailto:")); err == nil && plainAddress.MatchString(strings.ToLower(parsed.Address)) {
		return strings.ToLower(parsed.Address)
	}
	return ""
}

func check(c config.Change[Service]) error {
	s := c.New
	_, caErr := smtp.Roots(s.CA)
	switch {
	case s.Secret != "" && !vault.IsReference(s.Secret):
		return fault.Invalid("secret", "store it as a secret, and write secret://its-name here")
	case strings.Contains(s.CA, "PRIVATE KEY"):
		return fault.Invalid("ca", "holds a private key; paste the certificate alone")
	case caErr != nil:
		return fault.Invalid("ca", "%v", caErr)
	case slices.ContainsFunc(s.Domains, func(domain string) bool { return !domainName.MatchString(domain) }):
		return fault.Invalid("domains", "expected names such as example.com")
	case s.Kind == None:
		return nil
	case s.Organizer == "" || Address(s.Organizer) != s.Organizer:
		return fault.Invalid("organizer", "expected an address such as meetings@example.com")
	}
	needed := map[string][][2]string{
		Microsoft: {{"tenant_id", s.Tenant}, {"client_id", s.ClientID}},
		CalDAV:    {{"url", s.URL}, {"homes", s.Homes}, {"username", s.Username}},
	}
	for _, field := range append(needed[s.Kind], [2]string{"secret", s.Secret}) {
		if field[1] == "" {
			return fault.Invalid(field[0], "is needed")
		}
	}
	if err := cmp.Or(checkURL("url", s.URL), checkURL("login_url", s.LoginURL)); err != nil || s.Kind != CalDAV {
		return err
	}
	homes := strings.NewReplacer("{user}", "a", "{email}", "a").Replace(s.Homes)
	if homes == s.Homes || !strings.HasPrefix(s.Homes, origin(s.URL)+"/") {
		return fault.Invalid("homes", "expected an address on the same server with {user} or {email} in it, as in %s/{user}/", origin(s.URL))
	}
	return nil
}

func origin(address string) string {
	u, _ := egress.ParseURL("", address) // it was checked
	return u.Scheme + "://" + u.Host
}

func checkURL(field, address string) error {
	if address == "" {
		return nil
	}
	u, err := egress.ParseURL(field, address)
	if err != nil {
		return err
	}
	if ip, _ := netip.ParseAddr(u.Hostname()); u.Scheme != "https" && !ip.IsLoopback() && u.Hostname() != "localhost" {
		return fault.Invalid(field, "must start with https://, since credentials go there")
	}
	return nil
}
