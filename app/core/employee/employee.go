// Package employee holds the digital employees.
//
// A team's employees are records, which admins can edit in the dashboard. A private one is hidden
// from admins too, so it is a row of a plain table. Both pass the same validation and audit.
package employee

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"deskhand/app/core/audit"
	"deskhand/app/core/authority"
	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/portable"
	"deskhand/app/core/store"
)

// The kinds of access.
const (
	Private = "private"
	Team    = "team"
)

const longestStarter = 500

// Employee is an AI worker.
type Employee struct {
	config.Meta
	Slug         string           `json:"slug" readOnly:"true" pattern:"^[a-z0-9][a-z0-9-]{0,79}$"`
	Name         string           `json:"name" minLength:"1" maxLength:"100"`
	Description  string           `json:"description" maxLength:"500"`
	Instructions string           `json:"instructions" maxLength:"50000"`
	Access       string           `json:"access" enum:"private,team" doc:"Fixed at hire. By default team when a team is named, else private"`
	Team         string           `json:"team" doc:"The team's id; its slug is accepted too. Fixed at hire"`
	Workspace    string           `json:"workspace" doc:"The workspace's id; its slug is accepted too. Fixed at hire. By default the only one that can be meant"`
	Manager      string           `json:"manager" doc:"A member's id; the hirer by default"`
	Level        authority.Level  `json:"level" enum:"intern,regular,senior"`
	Role         string           `json:"role" maxLength:"64" doc:"The starting role, kept as hiring history"`
	Rules        []authority.Rule `json:"rules" maxItems:"200"`
	Disabled     []string         `json:"disabled_groups" maxItems:"100" doc:"The tool groups that are off"`
	Starters     []string         `json:"starters" maxItems:"10" doc:"Requests that are suggested to whoever opens a chat"`
	Sources      []string         `json:"sources" maxItems:"1000" doc:"Ids from /api/sources. Naming any turns selected_only on"`
	SelectedOnly bool             `json:"selected_only" doc:"It uses only its sources. Otherwise it uses every one that is open to it, later ones too"`
	Colleagues   []string         `json:"colleagues" maxItems:"20" doc:"The only employees that it can hand work to, by id; slugs are accepted too"`
	Model        string           `json:"model" maxLength:"64" doc:"The model connection; empty means default. Only admins choose it"`
	Shadow       bool             `json:"shadow" doc:"Changing calls are recorded and simulated, never run"`
	Paused       bool             `json:"paused"`
	// Its tasks and the audit log name it, so a deleted employee is kept, out of every list.
	Deleted bool `json:"deleted" doc:"Final: its open tasks stop, and its workspace is removed"`
}

// Exists reports whether the employee is there, and not deleted.
func (e *Employee) Exists() bool { return e != nil && !e.Deleted }

// Roster holds every employee.
type Roster struct {
	*config.Set[Employee]
	db        *store.Store
	directory *people.Directory
}

// Load binds the employees.
func Load(base config.Base, directory *people.Directory) (r *Roster, err error) {
	r = &Roster{db: base.DB, directory: directory}
	r.Set, err = config.Bind(base, config.Kind[Employee]{
		Collection: "employees", Noun: "employee", KeyField: "slug", Defaults: r.defaults, Check: r.check, Export: r.export,
		Audience: func(e *Employee) []string {
			if e.Access == Private {
				return []string{people.Principal(e.Manager)}
			}
			return nil
		},
		Summary: func(e *Employee) string {
			if e.Access == Private { // whose configuration neither auditors nor a hub may learn
				return fmt.Sprintf("deleted=%t", e.Deleted)
			}
			return fmt.Sprintf("level=%s rules=%d shadow=%t paused=%t deleted=%t", e.Level, len(e.Rules), e.Shadow, e.Paused, e.Deleted)
		},
	})
	if err != nil {
		return nil, err
	}
	r.keepPlaces()
	return r, r.loadPrivate()
}

// export gives only a mark of the instructions, which are free text that people paste anything into.
func (r *Roster) export(e *Employee) portable.Item {
	if e.Access != Team || e.Deleted {
		return nil
	}
	return portable.Pick(e, "name", "level", "role", "rules", "disabled_groups", "selected_only", "model", "shadow", "paused").
		With("team", r.directory.Teams.Keys(e.Team)).With("sources", len(e.Sources)).With("instructions_digest", audit.Digest(e.ID, []byte(e.Instructions))[:12])
}

func (r *Roster) defaults(e *Employee) {
	e.Name = strings.TrimSpace(e.Name)
	e.Level = cmp.Or(e.Level, authority.Intern)
	e.SelectedOnly = e.SelectedOnly || len(e.Sources) > 0
	e.Starters = slices.DeleteFunc(slices.Clone(e.Starters), func(text string) bool { return strings.TrimSpace(text) == "" })
	r.Place(e)
	if e.Access == "" && e.Team == "" {
		e.Access = Private
	}
	e.Access = cmp.Or(e.Access, Team)
}

func (r *Roster) check(c config.Change[Employee]) error {
	e := c.New
	if e == nil {
		return fault.Forbidden("Its tasks name this employee, so its record stays. To delete the employee, turn on its field deleted.")
	}
	if c.Old != nil && c.Old.Deleted && e.Deleted && people.IsSystem(c.Actor) {
		return nil // its team or workspace is being deleted
	}
	if c.Old != nil && c.Old.Deleted || c.Old == nil && e.Deleted {
		return fault.Forbidden("A deleted employee cannot be changed or brought back. Hire a new one.")
	}
	old := cmp.Or(c.Old, &Employee{Slug: e.Slug, Access: e.Access, Team: e.Team, Workspace: e.Workspace, Role: e.Role})
	switch {
	case e.Access == Team && r.directory.Teams.ByID(e.Team) == nil:
		return fault.Invalid("team", "name one of the site's teams, or choose private access")
	case e.Access == Private && e.Team != "":
		return fault.Invalid("team", "a private employee has no team")
	case e.Access != old.Access || e.Access == Private && c.Record != nil:
		return fault.Invalid("access", "is fixed at hire, and a private employee is hired in the web UI")
	case e.Team != old.Team:
		return fault.Invalid("team", "is fixed at hire")
	case e.Workspace != old.Workspace:
		return fault.Invalid("workspace", "is fixed at hire")
	case c.Old == nil && r.checkOpening(e) != nil:
		return r.checkOpening(e)
	case slices.ContainsFunc(e.Starters, func(text string) bool { return utf8.RuneCountInString(text) > longestStarter }):
		return fault.Invalid("starters", "each can be at most %d characters long", longestStarter)
	case e.Slug != old.Slug || c.Old == nil && r.ByKey(e.Slug) != nil:
		return fault.Invalid("slug", "must be new, and is fixed at hire")
	case e.Role != old.Role:
		return fault.Invalid("role", "is fixed at hire")
	case e.Manager != old.Manager && !r.CanManage(e.Manager, e), e.Manager == "":
		return fault.Invalid("manager", "must be an active member who is in the team, or may change its employees")
	case e.Access == Private && e.Manager != cmp.Or(old.Manager, c.Actor):
		return fault.Invalid("manager", "a private employee stays with whoever hired it")
	case e.Model != old.Model && !r.directory.Members.ByID(c.Actor).Administers():
		return fault.Forbidden("Only an admin chooses an employee's model.")
	}
	return r.checkRules(e.Rules)
}

func (r *Roster) checkRules(rules []authority.Rule) error {
	for i, rule := range rules {
		err := rule.Check()
		if approver := r.directory.Find(rule.Approver); approver != nil {
			rules[i].Approver = approver.ID
		} else if rule.Approver != "" {
			err = fault.Invalid("approver", "is not a member")
		}
		if err != nil {
			return fault.Within(fmt.Sprintf("rules[%d]", i), err)
		}
	}
	return nil
}
