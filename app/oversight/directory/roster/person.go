package roster

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pocketbase/ozzo-validation/v4/is"
	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/config"
	"deskhand/app/core/people"
)

const (
	longestEmail = 255
	longestName  = 200
)

// Person is what a directory says of someone.
type Person struct {
	// Member is the id of the member that the person already is, if any.
	Member string
	// Key is what the directory knows the person by, and Label is how an admin would find them in it.
	Key, Label string
	// Email and Name are left as they are when empty.
	Email, Name string
	Active      bool
	// Groups give what they are mapped to, and Teams are given besides.
	Groups, Teams []string
}

// Outcome is what became of a person.
type Outcome struct {
	// Member is empty when a conflict kept the person out.
	Member   string
	Conflict ConflictKind
}

// Address returns the first candidate that can be a member's e-mail address, or the empty string.
func Address(candidates ...string) string {
	for _, candidate := range candidates {
		if email := people.NormalEmail(candidate); email != "" && len(email) <= longestEmail && is.EmailFormat.Validate(email) == nil {
			return email
		}
	}
	return ""
}

// Name fits a directory's name for a person or a group to a member's or a team's.
func Name(name string) string {
	letters := []rune(strings.TrimSpace(name))
	return strings.TrimSpace(string(letters[:min(len(letters), longestName)]))
}

// noAddress stands in where a member has none.
func noAddress() string { return core.GenerateDefaultRandomId() + people.StandInDomain }

// Apply makes or updates a person's member.
func (b *Batch) Apply(p Person) (Outcome, error) {
	known, err := b.own(p.Member)
	if err != nil {
		return Outcome{}, err
	}
	holder, err := b.rival(known, p.Email)
	if err != nil {
		return Outcome{}, err
	}
	var conflict ConflictKind
	switch {
	case holder == nil:
		err = b.resolve(p.Key)
	case known != nil:
		conflict, p.Email = EmailKept, ""
		err = b.note(p, conflict, holder.ID)
	case holder.Role == people.Owner:
		return Outcome{Conflict: OwnersEmail}, b.note(p, OwnersEmail, holder.ID)
	default:
		if known, err = b.takeIn(p, holder); known == nil {
			return Outcome{Conflict: EmailTaken}, err
		}
	}
	if err != nil {
		return Outcome{}, err
	}
	before := cmp.Or(known, &link{Member: people.Member{Email: cmp.Or(p.Email, noAddress()), Active: true}})
	next := *before
	next.key, next.gone, next.granted = p.Key, false, b.grantOf(p.Groups, p.Teams)
	next.Email, next.Name = cmp.Or(p.Email, before.Email), cmp.Or(Name(p.Name), before.Name)
	next.setActive(p.Active)
	err = b.save(before, &next)
	return Outcome{Member: next.ID, Conflict: conflict}, err
}

// rival returns the other member who has an address. Someone who is gone from the directory gives theirs up:
// companies reuse addresses, and a newcomer must not inherit a leaver's private work.
func (b *Batch) rival(known *link, email string) (*link, error) {
	holder, err := b.holder(email)
	switch {
	case holder == nil || known != nil && holder.ID == known.ID:
		return nil, err
	case holder.Origin != b.origin || !holder.gone || holder.Active:
		return holder, nil
	}
	released := *holder
	released.Email = noAddress()
	return nil, b.save(holder, &released)
}

// takeIn returns the member who has a newcomer's address, if an owner has said that they are the same person.
func (b *Batch) takeIn(p Person, holder *link) (*link, error) {
	approved, err := b.approved(p.Key, holder.ID)
	if !approved {
		return nil, cmp.Or(err, b.note(p, EmailTaken, holder.ID))
	}
	return holder, cmp.Or(unlink(b.Tx, holder.ID), b.resolve(p.Key), b.Audit("member.linked", "member/"+holder.ID, ""))
}

// Regrant gives a member what their groups give now.
func (b *Batch) Regrant(member string, groups, teams []string) error {
	return b.update(member, func(l *link) { l.granted = b.grantOf(groups, teams) })
}

// Remove deactivates a member whose person is gone from the directory, and takes back what their groups gave.
func (b *Batch) Remove(member string) error {
	return b.update(member, func(l *link) {
		l.granted, l.gone = grant{}, true
		l.setActive(false)
	})
}

func (b *Batch) update(member string, change func(*link)) error {
	before, err := b.own(member)
	if before == nil {
		return err // an owner has made them local
	}
	next := *before
	change(&next)
	return b.save(before, &next)
}

func (l *link) setActive(active bool) {
	l.disabled = !active
	if active {
		l.Active, l.suspended = l.Active || l.suspended, false
	} else {
		l.Active, l.suspended = false, l.Active || l.suspended
	}
}

func (b *Batch) save(before, next *link) error {
	next.granted.replace(before.granted, &next.Member)
	next.Origin = b.origin
	for _, team := range before.granted.Teams {
		// A leaver stays a maintainer until an admin has handed that over, or they come back without the group.
		if !next.Active && b.roster.People.Teams.ByID(team).MaintainedBy(next.ID) && !slices.Contains(next.granted.Teams, team) {
			next.granted.Teams = append(next.granted.Teams, team)
		}
	}
	if before.Origin != next.Origin || before.Email != next.Email || before.Name != next.Name ||
		before.Role != next.Role || before.Active != next.Active || !slices.Equal(before.Roles, next.Roles) {
		saved, err := b.roster.People.Members.SaveIn(b.Tx, config.Edit[people.Member]{
			Actor: b.origin, Key: before.Email, Create: before.ID == "",
			Apply: func(m *people.Member) error {
				m.Name, m.Role, m.Roles, m.Active, m.Origin = next.Name, next.Role, next.Roles, next.Active, next.Origin
				return nil
			},
			Record: func(record *core.Record) {
				record.SetEmail(next.Email)
				if before.ID == "" || b.origin == people.LDAP && before.Origin != people.LDAP {
					people.RemovePassword(record)
				}
			},
		})
		if err != nil {
			return err
		}
		next.ID = saved.ID
	}
	b.seat(next.ID, before.granted.Teams, false)
	b.seat(next.ID, next.granted.Teams, true)
	return b.store(next)
}
