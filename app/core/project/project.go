// Package project groups tasks under a budget, a classification and a list of members.
//
// Any project can become confidential, and is then hidden from admins too, so all are rows of a plain table.
package project

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"deskhand/app/core/config"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// Project is a body of work. Its members read its tasks.
type Project struct {
	config.Meta
	Slug         string      `json:"slug" readOnly:"true" pattern:"^[a-z0-9][a-z0-9_-]{0,63}$" patternDescription:"up to 64 small letters, digits and hyphens"`
	Name         string      `json:"name" maxLength:"200"`
	Team         string      `json:"team" doc:"The team's id; its slug is accepted too"`
	Owner        string      `json:"owner" doc:"A member's id or e-mail address; whoever made it by default"`
	Members      []string    `json:"members" maxItems:"1000" doc:"Ids or e-mail addresses"`
	Budget       string      `json:"budget" pattern:"^([0-9]{1,12}(\\.[0-9]{1,9})?)?$" patternDescription:"a decimal such as 150.00, or empty" doc:"The most that its tasks may spend on models, in the site's currency. Empty for no limit"`
	Level        label.Level `json:"classification" enum:"public,internal,confidential,restricted" doc:"The least that its tasks have. Only an admin lowers it"`
	Confidential bool        `json:"confidential" doc:"Only its members, and whoever asked for a task, read that task"`
	LegalHold    bool        `json:"legal_hold" doc:"Nothing of its tasks is erased. Only an admin sets it"`
	Unconfirmed  []string    `json:"unconfirmed" doc:"Ids of those whose way of signing in was changed by someone else. They read nothing of a confidential project until they are taken off this list"`
}

// Has reports whether a member reads the project's tasks as one of its own. A nil project has nobody.
func (p *Project) Has(member string) bool {
	return p != nil && (slices.Contains(p.Members, member) || !p.Confidential && p.Owner == member) && !slices.Contains(p.Unconfirmed, member)
}

// Held reports whether the project is under legal hold. A nil project is not.
func (p *Project) Held() bool { return p != nil && p.LegalHold }

// Principal names a project's readers in an audience.
func Principal(id string) string { return principalPrefix + id }

const principalPrefix = "project/"

// Apart takes the principals of projects, as those projects' ids, from the others that a task's audience can hold.
func Apart(principals []string) (others, ids []string) {
	for _, principal := range principals {
		if id, ok := strings.CutPrefix(principal, principalPrefix); ok {
			ids = append(ids, id)
		} else if principal != Overseers {
			others = append(others, principal)
		}
	}
	return others, ids
}

// Projects holds every project, and the emergency accesses to them.
type Projects struct {
	*config.Set[Project]
	base        config.Base
	directory   *people.Directory
	now         func() time.Time
	emergencies emergencies
}

// Load reads the projects.
func Load(base config.Base, directory *people.Directory, now func() time.Time) (*Projects, error) {
	s := &Projects{base: base, directory: directory, now: now}
	s.Set = config.Apart(base, config.Kind[Project]{
		Noun: "project", KeyField: "slug", Defaults: s.defaults, Check: s.check, Summary: summary, Audience: audience,
	})
	err := store.Each(base.DB, rowFields, func(r row) error {
		s.Adopt(r.Slug, &r.Project)
		return nil
	}, `SELECT project, salt FROM projects`)
	if err != nil {
		return nil, err
	}
	return s, s.loadEmergencies()
}

func (s *Projects) defaults(p *Project) {
	p.Name, p.Level = cmp.Or(strings.TrimSpace(p.Name), p.Slug), cmp.Or(p.Level, label.Internal)
	if team := s.directory.Teams.Find(p.Team); team != nil {
		p.Team = team.ID
	}
	p.Owner, p.Members = s.memberIDs(p.Owner)[0], s.memberIDs(p.Members...)
	if !p.Confidential {
		p.Unconfirmed = nil
	} else if len(p.Members) == 0 {
		p.Members = []string{p.Owner}
	}
}

func (s *Projects) memberIDs(idsOrAddresses ...string) []string {
	normal := make([]string, len(idsOrAddresses))
	for i, name := range idsOrAddresses {
		normal[i] = people.NormalEmail(name)
	}
	return s.directory.Members.IDs(normal)
}

// summary proves who could read the project. What it is about stays out of the log, since it may become confidential later.
func summary(p *Project) string {
	return fmt.Sprintf("confidential=%t legal_hold=%t classification=%s owner=%s members=%v unconfirmed=%v",
		p.Confidential, p.LegalHold, p.Level, p.Owner, p.Members, p.Unconfirmed)
}

// audience is everyone, or for a confidential project those who know of it.
func audience(p *Project) []string {
	if !p.Confidential {
		return nil
	}
	hearers := []string{Overseers, people.Principal(p.Owner)}
	for _, id := range slices.Concat(p.Members, p.Unconfirmed) {
		hearers = append(hearers, people.Principal(id))
	}
	return hearers
}
