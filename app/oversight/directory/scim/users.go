package scim

import (
	"cmp"
	"context"
	"slices"
	"strings"

	scimerrors "github.com/elimity-com/scim/errors"

	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/oversight/directory/roster"
)

var errKeptOut = explain(scimerrors.ScimErrorUniqueness,
	"This e-mail address belongs to another member. If they are the same person, an owner can link them under Admin, Directory.")

func (h handler) saveUser(b *roster.Batch, r *row, name string) error {
	p := roster.Person{Member: r.id, Key: name, Label: text(r.attributes["userName"]), Email: emailOf(r.attributes), Name: nameOf(r.attributes)}
	active, said := r.attributes["active"].(bool)
	disabled, err := roster.Disabled(b.Tx, r.id)
	if err != nil {
		return err
	}
	p.Active = active || !said && !disabled // silence lets nobody back in
	if p.Groups, p.Teams, err = seatsOf(b.Tx, r.id); err != nil {
		return err
	}
	outcome, err := b.Apply(p)
	switch {
	case err != nil:
		return err
	case outcome.Member == "":
		return errKeptOut
	case outcome.Conflict != "" && p.Active: // a deactivation goes through whatever comes with it
		return explain(scimerrors.ScimErrorUniqueness, "The new e-mail address belongs to another member.")
	}
	r.id = outcome.Member
	if err := h.put(b, r, name); err != nil {
		return err
	}
	return indexEmails(b.Tx, r)
}

func indexEmails(tx *store.Tx, r *row) error {
	err := tx.Exec(`DELETE FROM scim_emails WHERE member = ?`, r.id)
	for _, email := range listOf(r.attributes["emails"]) {
		err = cmp.Or(err, tx.Exec(`INSERT OR IGNORE INTO scim_emails (member, address) VALUES (?, ?)`, r.id, strings.ToLower(text(complexOf(email)["value"]))))
	}
	return err
}

// emailOf prefers the primary address, then the one at work, then any, then the user name.
func emailOf(user object) string {
	var primary, work, others []string
	for _, item := range listOf(user["emails"]) {
		switch email := complexOf(item); {
		case email["primary"] == true:
			primary = append(primary, text(email["value"]))
		case strings.EqualFold(text(email["type"]), "work"):
			work = append(work, text(email["value"]))
		default:
			others = append(others, text(email["value"]))
		}
	}
	return roster.Address(slices.Concat(primary, work, others, []string{text(user["userName"])})...)
}

func nameOf(user object) string {
	name := complexOf(user["name"])
	return cmp.Or(roster.Name(text(user["displayName"])), roster.Name(text(name["formatted"])),
		roster.Name(text(name["givenName"])+" "+text(name["familyName"])), text(user["userName"]))
}

func (h handler) deleteUser(id string) error {
	return h.Change(people.SCIM, func(b *roster.Batch) error {
		if err := h.deleteRow(b, id); err != nil {
			return err
		}
		return b.Remove(id)
	})
}

// seatsOf returns a user's groups, and the teams that those are.
func seatsOf(q store.Querier, member string) (groups, teams []string, err error) {
	err = store.Each(q, func(g *Group) []any { return []any{&g.ID, &g.Team} }, func(g Group) error {
		groups, teams = append(groups, g.ID), append(teams, g.Team)
		return nil
	}, `SELECT g.id, g.team FROM scim_seats s JOIN scim_groups g ON g.id = s.group_id WHERE s.member = ?`, member)
	return groups, teams, err
}

func regrant(b *roster.Batch, member string) error {
	groups, teams, err := seatsOf(b.Tx, member)
	if err != nil {
		return err
	}
	return b.Regrant(member, groups, teams)
}

// regrantAll follows a change of the mappings.
func (f feature) regrantAll(ctx context.Context, _ string) error {
	ids, err := store.All(f.Base.DB, store.Column[string], `SELECT id FROM scim_users`)
	if err != nil {
		return err
	}
	return roster.ChangeEach(f.Roster, people.SCIM, ids, func(b *roster.Batch, id string) error { return cmp.Or(ctx.Err(), regrant(b, id)) })
}
