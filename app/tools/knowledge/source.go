package knowledge

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
	"deskhand/app/core/portable"
	"deskhand/app/core/tool"
)

// Who may read a source's documents.
const (
	company   = "company"
	teams     = "teams"
	inherited = "inherited"
)

const (
	uploads         = "upload"
	usualReviewDays = 365
)

// Source is a place that documents come from, with who may read them.
type Source struct {
	config.Meta
	Name        string      `json:"name" minLength:"1" maxLength:"100"`
	Description string      `json:"description" maxLength:"500"`
	Kind        string      `json:"kind" doc:"upload (the default), folder or web. Fixed once made"`
	Mode        string      `json:"acl_mode" enum:"company,teams,inherited" doc:"By default teams when any are named, else company. inherited goes by each document's own readers"`
	Teams       []string    `json:"teams" maxItems:"1000" doc:"Slugs or ids"`
	Owner       string      `json:"owner" doc:"The member who looks after it, by id or e-mail address. Its maker by default"`
	Config      Config      `json:"config"`
	ReviewDays  int         `json:"review_days" minimum:"0" maximum:"36500" doc:"A document that neither changed nor was reviewed for longer is outdated. 365 by default, and 0 for never"`
	Level       label.Level `json:"classification" enum:"public,internal,confidential,restricted" doc:"internal by default. Only admins lower it"`
}

// Config says where a synced source is.
type Config struct {
	Path  string   `json:"path,omitempty" maxLength:"4096" doc:"Of a folder source: its full path on the server"`
	URLs  []string `json:"urls,omitempty" maxItems:"1000" doc:"Of a web source: its pages"`
	Depth int      `json:"depth,omitzero" minimum:"0" maximum:"5" doc:"Of a web source: how many links to follow from a page, within its folder on its host"`
}

func (c Config) equal(other Config) bool { return reflect.DeepEqual(c, other) }

func (l *Library) bindSources() (err error) {
	directory := l.Access.Directory
	l.sources, err = config.Bind(l.Base, config.Kind[Source]{
		Collection: "knowledge_sources", Noun: "knowledge_source", KeyField: "name", Defaults: l.sourceDefaults, Check: l.checkSource,
		Summary: func(s *Source) string {
			return fmt.Sprintf("kind=%s acl_mode=%s teams=%v classification=%s", s.Kind, s.Mode, s.Teams, s.Level)
		},
		Export: func(s *Source) portable.Item {
			return portable.Pick(s, "kind", "acl_mode", "review_days", "classification").
				With("teams", directory.Teams.Keys(s.Teams...)).With("servers", portable.Servers(s.Config.URLs...))
		},
	})
	if err != nil {
		return err
	}
	l.sources.Follow(l.followSource)
	directory.Teams.Vet(func(c config.Change[people.Team]) error {
		if c.New == nil && slices.ContainsFunc(l.sources.All(), func(s *Source) bool { return slices.Contains(s.Teams, c.Old.ID) }) {
			return fault.Conflict("A knowledge source is kept for this team. Change that first.")
		}
		return nil
	})
	return nil
}

func (s *Source) collection() tool.Collection {
	return tool.Collection{ID: s.ID, Name: s.Name, Description: s.Description, Group: group, Teams: s.Teams}
}

func (l *Library) sourceDefaults(s *Source) {
	s.Kind, s.Level = cmp.Or(s.Kind, uploads), cmp.Or(s.Level, label.Internal)
	if s.Teams = l.Access.Directory.Teams.IDs(s.Teams); len(s.Teams) > 0 {
		s.Mode = cmp.Or(s.Mode, teams)
	}
	s.Mode = cmp.Or(s.Mode, company)
	if owner := l.Access.Directory.Find(s.Owner); owner != nil {
		s.Owner = owner.ID
	}
	if len(s.Config.URLs) == 0 {
		s.Config.URLs = nil
	}
}

func (l *Library) checkSource(c config.Change[Source]) error {
	s := c.New
	if s != nil {
		if err := cmp.Or(l.checkFields(c.Old, s), l.checkReaders(c.Old, s)); err != nil {
			return err
		}
	}
	if err := l.checkRights(l.Access.Directory.Members.ByID(c.Actor), c.Old, s); err != nil && !people.IsSystem(c.Actor) {
		return err
	}
	if s == nil || c.Old != nil && c.Old.Config.equal(s.Config) {
		return nil
	}
	// Last, since its refusals tell what the server holds.
	kind, _ := l.kind(s.Kind)
	if kind.Check != nil {
		return fault.Within("config", kind.Check(&s.Config))
	} else if !s.Config.equal(Config{}) {
		return fault.Invalid("config", "a source of uploads has none; to read a folder or web pages, name that kind")
	}
	return nil
}

func (l *Library) checkFields(old, s *Source) error {
	_, known := l.kind(s.Kind)
	switch {
	case s.Name != strings.Trim(s.Name, ". ") || strings.ContainsAny(s.Name, `/\`) || strings.ContainsFunc(s.Name, unicode.IsControl):
		return fault.Invalid("name", "cannot hold a slash or a line break, or start or end with a dot or a space")
	case !known:
		return fault.Invalid("kind", "expected one of %s", strings.Join(l.kindNames(), ", "))
	case old != nil && old.Kind != s.Kind:
		return fault.Invalid("kind", "is fixed; make another source")
	case s.Owner != "" && l.Access.Directory.Members.ByID(s.Owner) == nil:
		return fault.Invalid("owner", "is not a member")
	}
	return nil
}

// checkReaders leaves a source with teams only if it is kept for them.
func (l *Library) checkReaders(old, s *Source) error {
	if s.Mode != teams && old != nil && slices.Equal(old.Teams, s.Teams) {
		s.Teams = nil
	}
	switch kind, _ := l.kind(s.Kind); {
	case s.Mode == teams && len(s.Teams) == 0:
		return fault.Invalid("teams", "name at least one")
	case s.Mode != teams && len(s.Teams) > 0:
		return fault.Invalid("teams", "would not limit who reads it; set acl_mode to teams")
	case s.Mode == inherited && !kind.Permissions:
		return fault.Invalid("acl_mode", "a %s source has no permissions to inherit; choose company or teams", s.Kind)
	}
	for i, team := range s.Teams {
		if l.Access.Directory.Teams.ByID(team) == nil {
			return fault.Invalid(fmt.Sprintf("teams[%d]", i), "is not a team")
		}
	}
	return nil
}

func (l *Library) followSource(c config.Change[Source]) error {
	c.Tx.OnCommit(l.indexed.send) // a lower level may let it be embedded
	s := cmp.Or(c.New, c.Old)
	if c.Old != nil && s.Level.Above(c.Old.Level) {
		if err := l.Tasks.RaiseCiting(c.Tx, s.Name, s.Level); err != nil {
			return err
		}
	}
	if c.Old != nil && c.New != nil && c.Old.Config.equal(c.New.Config) {
		return nil
	}
	if c.New != nil {
		if err := l.Egress.AllowSaved(c.Tx, c.Actor, s.Config.URLs...); err != nil {
			return err
		}
	}
	if err := c.Tx.Exec(`INSERT INTO knowledge_syncs (source) VALUES (?) ON CONFLICT DO UPDATE SET mark = ''`, s.ID); err != nil || c.New != nil && s.Kind == uploads {
		return err
	}
	return l.want(c.Tx, s.ID)
}
