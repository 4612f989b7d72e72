package watchers

import (
	"cmp"
	"slices"
	"strings"

	"deskhand/app/core/config"
	"deskhand/app/core/egress"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
)

// sees lets a team's members see its watchers, and whoever sees all teams' work. One without a team is private.
func (s *Watchers) sees(m *people.Member, w *Watcher) bool {
	d := s.Access.Directory
	return m.Present() && (m.ID == w.Creator || w.Team != "" && (d.Teams.ByID(w.Team).Has(m.ID) || d.Holds(m, people.See)))
}

func (s *Watchers) manages(m *people.Member, w *Watcher) bool {
	d := s.Access.Directory
	return s.sees(m, w) && (m.ID == w.Creator || d.Teams.ByID(w.Team).MaintainedBy(m.ID) || d.Holds(m, people.Change))
}

func (s *Watchers) audience(w *Watcher) []string {
	audience := []string{people.Principal(w.Creator)}
	if w.Team != "" {
		audience = append(audience, string(people.See))
	}
	if team := s.Access.Directory.Teams.ByID(w.Team); team != nil {
		for _, id := range slices.Concat(team.Maintainers, team.Developers, team.Members) {
			audience = append(audience, people.Principal(id))
		}
	}
	return audience
}

// belongs reports whether a member may have a watcher in a team, or in none.
func (s *Watchers) belongs(m *people.Member, team string) bool {
	d := s.Access.Directory
	return m.Present() && (team == "" || d.Teams.ByID(team).Has(m.ID) || d.Teams.ByID(team) != nil && d.Holds(m, people.Change))
}

// check tidies a watcher, and holds it to what its creator may do. old is a blank one for a new watcher.
func (s *Watchers) check(m *people.Member, old, w *Watcher) error {
	w.Name, w.Instruction, w.Source, w.Condition = strings.TrimSpace(w.Name), strings.TrimSpace(w.Instruction), w.Source.only(), w.Condition.only()
	if w.Action == "" {
		if w.Action = "notice"; w.Employee != "" {
			w.Action = "task"
		}
	}
	if team := s.Access.Directory.Teams.Find(w.Team); team != nil {
		w.Team = team.ID
	}
	if err := config.Validate(w); err != nil {
		return err
	}
	if !s.belongs(m, w.Team) {
		return fault.Invalid("team", "is not one of your teams")
	}
	if old.Level.Above(w.Level) && !m.Administers() {
		return fault.Forbidden("Only admins lower a classification.")
	}
	_, scheduleErr := s.Ticker.Check(&w.Spec, closest)
	return cmp.Or(s.checkSource(m, old, w), w.Condition.check(), s.checkAction(m, w), scheduleErr)
}

func (s *Watchers) checkSource(m *people.Member, old, w *Watcher) (err error) {
	switch source := w.Source; {
	case source.Kind == "search" && source.Query == "":
		return fault.Invalid("source.query", "give some key words")
	case source.Kind == "number":
		_, err = s.count(m, w)
	case source.Kind == "search":
	case source.URL != old.Source.URL && !m.Administers():
		// A listed host may be a company system that trusts whatever comes from this box.
		return fault.Forbidden("Only admins choose an address to watch, as they do for the knowledge base.")
	default:
		_, err = egress.ParseURL("source.url", source.URL)
	}
	return err
}

func (s *Watchers) checkAction(m *people.Member, w *Watcher) error {
	if w.Action != "task" {
		w.Employee, w.Instruction = "", ""
		return nil
	}
	e := s.Access.Employees.Find(w.Employee)
	if !s.Access.May(m, people.Use, e) {
		return fault.Invalid("employee", "name an employee to whom you can give work")
	}
	w.Employee = e.ID
	return nil
}
