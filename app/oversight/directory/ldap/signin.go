package ldap

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"strings"

	goldap "github.com/go-ldap/ldap/v3"
	"github.com/pocketbase/pocketbase/apis"
	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/live"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/oversight/directory/roster"
)

var (
	// errWrong has PocketBase's own words, so that it does not tell who is in the directory.
	errWrong = fault.New(http.StatusBadRequest, "Failed to authenticate.")
	errDown  = fault.New(http.StatusServiceUnavailable, "The company directory cannot be asked just now, so only local members can sign in. Try again soon.")
)

// signIn never asks the directory about a local member, and never checks a local password for one of the directory's.
func (f *feature) signIn(e *core.RecordAuthWithPasswordRequestEvent) error {
	identity, settings := people.NormalEmail(e.Identity), f.settings.Only()
	member := f.People.Members.ByKey(identity)
	dashboard := e.Collection.Name == core.CollectionNameSuperusers
	usable := settings.Enabled && (!dashboard || member.Administers())
	switch {
	case member != nil && member.Origin != people.LDAP, member == nil && !usable:
		return e.Next()
	case !usable || e.Password == "": // a server takes an empty password for an anonymous bind, which succeeds
		return errWrong
	}
	p, err := f.verify(e.Request.Context(), settings, identity, e.Password)
	switch {
	case err != nil:
		slog.Warn("cannot ask the LDAP server about a sign-in", "cause", err)
		f.syncIfUnaware()
		return errDown
	case p == nil:
		return errWrong
	case dashboard: // only after the password, so that a stranger learns nothing
		return people.ErrDashboardForm
	}
	id, err := f.admit(*p)
	if err != nil {
		return err
	}
	if e.Record, err = e.App.FindRecordById(e.Collection, id); err != nil {
		return err
	}
	return apis.RecordAuthResponse(e.RequestEvent, e.Record, core.MFAMethodPassword, nil)
}

// barWhileOff keeps the directory's members out while nothing would remove its leavers.
func (f *feature) barWhileOff(m *people.Member) error {
	if m.Origin == people.LDAP && !f.settings.Only().Enabled {
		return fault.Forbidden("Your account belongs to the company directory, which is turned off here. Ask an admin.")
	}
	return nil
}

// signOutWhenOff ends the sign-ins that the directory's members already have.
func (f *feature) signOutWhenOff(c config.Change[Settings]) error {
	if !c.Old.Enabled || c.New.Enabled {
		return nil
	}
	for _, m := range f.People.Members.All() {
		if m.Origin == people.LDAP {
			if err := people.EndSignIns(c.Tx, m); err != nil {
				return err
			}
		}
	}
	c.Tx.OnCommit(func() { f.Base.Hub.Publish(live.Event{Kind: f.People.Members.Noun}) })
	return nil
}

// verify returns the person whose name and password these are, or nil.
func (f *feature) verify(ctx context.Context, settings *Settings, identity, password string) (*roster.Person, error) {
	s, err := f.connect(ctx, settings)
	if err != nil {
		return nil, err
	}
	defer s.close()
	entry, err := s.findLogin(identity)
	if entry == nil {
		return nil, err
	}
	p := s.person(entry, f.Now())
	if p.Groups, err = s.groupsOf(entry); err != nil { // while still the reading account
		return nil, err
	}
	switch err := s.conn.Bind(entry.DN, password); {
	case err == nil:
		return &p, nil
	case goldap.IsErrorAnyOf(err, goldap.LDAPResultInvalidCredentials, goldap.LDAPResultInappropriateAuthentication, goldap.LDAPResultUnwillingToPerform):
		return nil, nil
	default:
		return nil, err
	}
}

// findLogin returns the one entry that has a user name or an address, or nil.
func (s *session) findLogin(identity string) (*goldap.Entry, error) {
	if domain, name, found := strings.Cut(identity, `\`); found && strings.Contains(","+normalDN(s.BaseDN)+",", ",dc="+domain+",") {
		identity = name
	}
	var filters []string
	for _, attribute := range s.logins() {
		filters = append(filters, equals(attribute, identity))
	}
	entries, err := s.findPeople(narrowed(s.UserFilter, filters...))
	if len(entries) != 1 {
		return nil, err
	}
	// A server matches endless spellings of a name, each of which would bring its own allowance of guesses.
	for _, attribute := range s.logins() {
		if slices.ContainsFunc(entries[0].GetEqualFoldAttributeValues(attribute), func(value string) bool { return people.NormalEmail(value) == identity }) {
			return entries[0], nil
		}
	}
	return nil, nil
}

// admit returns the person's member. It deactivates nobody: only a sync sees enough to tell a leaver from a broken directory.
func (f *feature) admit(p roster.Person) (member string, err error) {
	switch {
	case !p.Active:
		return "", fault.Forbidden("This account is disabled in the company directory.")
	case !inMappedGroup(f.Mapped(people.LDAP), p.Groups):
		return "", fault.Forbidden("You are in no group of the company directory that may use Deskhand. Ask an admin.")
	case p.Key == "":
		return "", errDown
	}
	var outcome roster.Outcome
	err = f.Change(people.LDAP, func(b *roster.Batch) (err error) {
		outcome, err = applyPerson(b, p)
		return err
	})
	if err == nil && outcome.Member == "" {
		err = fault.Conflict("Your e-mail address belongs to another account here. Sign in to that one with its own password, or ask an owner to link the two.")
	}
	return outcome.Member, err
}

// syncIfUnaware brings the status up to date, so that admins learn of a failure as soon as members do.
func (f *feature) syncIfUnaware() {
	status, err := f.status()
	if err == nil && status.State != failing {
		err = f.Base.DB.Write(func(tx *store.Tx) error { return f.RefreshIn(tx, people.LDAP, 0) })
	}
	if err != nil {
		slog.Error("cannot schedule an LDAP sync", "cause", err)
	}
}
