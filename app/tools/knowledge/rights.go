package knowledge

import (
	"slices"

	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
)

// knows reports whether a member may know of a source. Unless its permissions are inherited, they then read all of it.
func (l *Library) knows(m *people.Member, s *Source) bool {
	return s != nil && l.Access.ReadsSource(m, s.Teams)
}

// reads reports whether a member may read a document of a source.
func (l *Library) reads(m *people.Member, s *Source, readers *label.Readers) bool {
	return l.knows(m, s) && (s.Mode != inherited || l.Access.Among(m, readers))
}

// manages reports whether a member looks after a source's documents.
func (l *Library) manages(m *people.Member, s *Source) bool {
	maintains := func(team string) bool { return l.Access.Directory.Teams.ByID(team).MaintainedBy(m.ID) }
	return l.knows(m, s) && (m.Administers() || s.Owner == m.ID || slices.ContainsFunc(s.Teams, maintains))
}

// managed finds a source by name for a member who looks after it.
func (l *Library) managed(m *people.Member, name string) (*Source, error) {
	s := l.sources.ByKey(name)
	return s, l.mustManage(m, s)
}

func (l *Library) mustManage(m *people.Member, s *Source) error {
	if !l.knows(m, s) {
		return fault.NotFound("knowledge source")
	}
	if !l.manages(m, s) {
		return fault.Forbidden("A source is looked after by its owner, its teams' maintainers and admins.")
	}
	return nil
}

// checkRights judges a change to a source. Either version may be nil.
func (l *Library) checkRights(m *people.Member, old, s *Source) error {
	if m.Administers() {
		return nil
	}
	maintainsAll := func(s *Source) bool {
		other := func(team string) bool { return !l.Access.Directory.Teams.ByID(team).MaintainedBy(m.ID) }
		return m.Present() && s.Mode == teams && !slices.ContainsFunc(s.Teams, other)
	}
	level := label.Internal
	if old != nil {
		if err := l.mustManage(m, old); err != nil {
			return err
		}
		level = old.Level
	}
	switch {
	case s == nil && maintainsAll(old):
	case s == nil:
		return fault.Forbidden("A source is deleted by an admin, or by a maintainer of all its teams.")
	case old == nil && (s.Kind != uploads || !maintainsAll(s)):
		return fault.Forbidden("Admins make sources. A team's maintainer can make one of uploads for that team.")
	case level.Above(s.Level):
		return fault.Forbidden("Only admins lower a classification.")
	case old == nil:
	case !old.Config.equal(s.Config):
		return fault.Forbidden("Only admins change where a source reads from.")
	case (old.Mode != s.Mode || !slices.Equal(old.Teams, s.Teams)) && (!maintainsAll(old) || !maintainsAll(s)):
		return fault.Forbidden("Only admins open a source to anyone outside the teams that you maintain.")
	}
	return nil
}

// resolve turns readers' addresses and slugs into ids, so that whoever has such a name later gains nothing.
// It leaves out, and returns, those that are nobody here.
func (l *Library) resolve(named label.Readers) (r label.Readers, unknown []string) {
	r.Everyone = named.Everyone
	for _, name := range named.Members {
		if m := l.Access.Directory.Find(name); m != nil {
			r.Members = append(r.Members, m.ID)
		} else {
			unknown = append(unknown, name)
		}
	}
	for _, name := range named.Teams {
		if team := l.Access.Directory.Teams.Find(name); team != nil {
			r.Teams = append(r.Teams, team.ID)
		} else {
			unknown = append(unknown, name)
		}
	}
	for _, name := range named.Groups {
		r.Groups = append(r.Groups, label.NormalGroup(name))
	}
	for _, names := range []*[]string{&r.Members, &r.Teams, &r.Groups} {
		slices.Sort(*names)
		*names = slices.Compact(*names)
	}
	return r, unknown
}

// countsAs gives all the readers that a member is among.
func (l *Library) countsAs(m *people.Member) label.Readers {
	r := label.Readers{Everyone: true, Members: []string{m.ID}, Groups: l.Access.Directory.GroupsOf(m)}
	for _, team := range l.Access.Directory.Teams.All() {
		if l.Access.Directory.InTeam(m, team.ID) {
			r.Teams = append(r.Teams, team.ID)
		}
	}
	return r
}

// readerKeys are the index's keys for readers.
func readerKeys(r label.Readers) (keys []string) {
	if r.Everyone {
		keys = append(keys, "everyone")
	}
	for prefix, names := range map[string][]string{"member/": r.Members, "team/": r.Teams, "group/": r.Groups} {
		for _, name := range names {
			keys = append(keys, prefix+name)
		}
	}
	return keys
}

func sourceKey(id string) string { return "source/" + id }
