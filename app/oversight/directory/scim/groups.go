package scim

import (
	"errors"
	"log/slog"
	"strconv"
	"strings"

	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/oversight/directory/roster"
)

// Group is a group that the identity provider has sent.
type Group struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Team string `json:"team" doc:"Id of the team that was made for it"`
}

// mappedGroup gives a group's id, so that renaming another group cannot win it the mapping.
func mappedGroup(q store.Querier, typed string) (string, error) {
	id, err := store.Value[string](q, `SELECT id FROM scim_groups WHERE id = ?1 OR name = ?2 ORDER BY id = ?1 DESC`, typed, strings.ToLower(typed))
	if id == "" && err == nil {
		err = fault.Invalid("group", "is not a group that the identity provider has sent")
	}
	return id, err
}

func (h handler) saveGroup(b *roster.Batch, r *row, name string, seats []operation) error {
	title := roster.Name(text(r.attributes[h.unique]))
	before, err := store.Value[string](b.Tx, `SELECT attributes ->> 'displayName' FROM scim_groups WHERE id = ?`, r.id)
	if err != nil {
		return err
	}
	if r.id == "" {
		r.id = core.GenerateDefaultRandomId()
	}
	if err := h.put(b, r, name); err != nil {
		return err
	}
	if before == "" {
		err = h.makeTeam(b, r.id, title)
	} else if roster.Name(before) != title {
		_, err = h.editTeam(b, r.id, func(t *people.Team) { t.Name = title })
	}
	if err != nil {
		return err
	}
	return h.reseat(b, r.id, seats)
}

// makeTeam never takes over a team of the same name, which would open its work to the group.
func (h handler) makeTeam(b *roster.Batch, group, title string) error {
	stem := config.Slug(title, "team")
	slug := stem
	for n := 2; ; n++ {
		taken, err := store.Value[bool](b.Tx, `SELECT 1 FROM teams WHERE slug = ?`, slug)
		if err != nil {
			return err
		}
		if !taken {
			break
		}
		slug = stem[:min(len(stem), 55)] + "-" + strconv.Itoa(n) // leaves room for the number
	}
	team, err := h.People.Teams.SaveIn(b.Tx, config.Edit[people.Team]{Actor: people.SCIM, Key: slug, Create: true, Apply: func(t *people.Team) error {
		t.Name = title
		return nil
	}})
	if err != nil {
		return err
	}
	return b.Tx.Exec(`UPDATE scim_groups SET team = ? WHERE id = ?`, team.ID, group)
}

// editTeam returns the slug of the group's team, which is empty if an admin has deleted that.
func (h handler) editTeam(b *roster.Batch, group string, edit func(*people.Team)) (string, error) {
	slug, err := store.Value[string](b.Tx, `SELECT t.slug FROM scim_groups g JOIN teams t ON t.id = g.team WHERE g.id = ?`, group)
	if slug == "" {
		return "", err
	}
	_, err = h.People.Teams.SaveIn(b.Tx, config.Edit[people.Team]{Actor: people.SCIM, Key: slug, Apply: func(t *people.Team) error {
		edit(t)
		return nil
	}})
	return slug, err
}

// deleteGroup takes back what the group gave, and then deletes its team. A team that is still needed stays, empty.
func (h handler) deleteGroup(id string) error {
	var slug string
	err := h.Change(people.SCIM, func(b *roster.Batch) error {
		seated, err := seatedIn(b.Tx, id)
		if err != nil {
			return err
		}
		if slug, err = h.editTeam(b, id, func(t *people.Team) { t.Maintainers, t.Developers, t.Members = nil, nil, nil }); err != nil {
			return err
		}
		if err := h.deleteRow(b, id); err != nil {
			return err
		}
		for _, member := range seated {
			if err := regrant(b, member); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	// The group is gone and gives nothing now, so what cannot be tidied away is no failure of the request.
	var left error
	for _, m := range h.Mapped(people.SCIM)[id] {
		left = errors.Join(left, h.Mappings.Delete(people.SCIM, m.Name))
	}
	if slug != "" {
		left = errors.Join(left, h.People.Teams.Delete(people.SCIM, slug))
	}
	if left != nil {
		slog.Info("a deleted SCIM group leaves its team or its mapping", "team", slug, "cause", left)
	}
	return nil
}
