package standing

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"deskhand/app/core/config"
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/schedule"
	"deskhand/app/core/site"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// Task is a standing task.
type Task struct {
	config.Meta
	Employee    string     `json:"employee" doc:"Its id; its slug is accepted too. Fixed once saved"`
	Title       string     `json:"title" minLength:"1" maxLength:"200"`
	Instruction string     `json:"instruction" minLength:"1" maxLength:"50000" doc:"May hold variables, as in {{date}}"`
	Variables   []Variable `json:"variables" maxItems:"50" doc:"Those that Run now or a webhook can give, besides the built-in ones"`
	Criteria    []string   `json:"criteria" maxItems:"20" doc:"A run fails unless the employee reports each as met"`
	Enabled     bool       `json:"enabled" doc:"Its triggers start runs. On by default. Run now works either way"`
	schedule.Spec
	Folder      string      `json:"folder" doc:"The id or name of a watched folder, each of whose files gets a run"`
	Pattern     string      `json:"pattern" maxLength:"200" doc:"Which of its files, as in *.csv. Separate several with commas. Empty means all"`
	Approval    Approval    `json:"approval" merge:"fields"`
	Notify      Audiences   `json:"notify" merge:"fields" doc:"By default its maker hears when a run needs attention or fails"`
	RemindHours int         `json:"remind_hours" enum:"1,4,24" doc:"When those who were asked get their one reminder; 24 by default"`
	Limits      task.Limits `json:"limits" merge:"fields"`
	Owner       string      `json:"owner" readOnly:"true" doc:"The member who last set it up. A run reads only what both they and the service account may"`
}

// Approval asks for more approvals than authority does, and never for fewer.
type Approval struct {
	On    bool   `json:"on" required:"false"`
	Words string `json:"words" required:"false" maxLength:"2000" doc:"When to involve a person. Empty means before every changing call"`
}

func (f *feature) registerTasks() (err error) {
	f.standing, err = config.LoadTable(f.Base, "standing_tasks", config.Kind[Task]{
		Noun: "standing_task", Defaults: f.tidy, Check: f.check,
		Audience: func(t *Task) []string { return f.audienceOf(t.Employee) },
		Summary: func(t *Task) string {
			if f.isPrivate(t.Employee) { // whose configuration neither auditors nor a hub may learn
				return ""
			}
			return fmt.Sprintf("employee=%s owner=%s enabled=%t approval=%t", t.Employee, t.Owner, t.Enabled, t.Approval.On)
		},
	})
	f.Access.Employees.Follow(func(c config.Change[employee.Employee]) (err error) {
		// Its name and instructions are in every run's prompt.
		if c.Old != nil && !people.IsSystem(c.Actor) && (c.Old.Instructions != c.New.Instructions || c.Old.Name != c.New.Name) {
			if err := f.mustCover(f.member(c.Actor), c.New.ID); err != nil {
				return err
			}
		}
		if !c.New.Deleted {
			return nil
		}
		for _, t := range f.standing.Where(func(t *Task) bool { return t.Employee == c.New.ID }) {
			err = errors.Join(err, f.standing.Remove(c.Tx, c.Actor, t.ID))
		}
		return errors.Join(err, f.accounts.Remove(c.Tx, c.Actor, c.New.ID))
	})
	return err
}

func (f *feature) isPrivate(id string) bool {
	return f.Access.Employees.ByID(id).Access == employee.Private
}

func (f *feature) audienceOf(id string) []string {
	return f.Access.Employees.Audience(f.Access.Employees.ByID(id))
}

func (f *feature) member(id string) *people.Member { return f.Access.Directory.Members.ByID(id) }

func (f *feature) may(m *people.Member, right people.Right, t *Task) bool {
	return f.Access.May(m, right, f.Access.Employees.ByID(t.Employee))
}

func (f *feature) tidy(t *Task) {
	t.Title, t.Instruction, t.Approval.Words = strings.TrimSpace(t.Title), strings.TrimSpace(t.Instruction), strings.TrimSpace(t.Approval.Words)
	t.Schedule, t.Pattern = strings.TrimSpace(t.Schedule), strings.TrimSpace(t.Pattern)
	t.RemindHours, t.Limits = cmp.Or(t.RemindHours, 24), t.Limits.Complete()
	criteria := []string{}
	for _, criterion := range t.Criteria {
		if criterion = strings.Join(strings.Fields(criterion), " "); criterion != "" {
			criteria = append(criteria, criterion)
		}
	}
	t.Criteria = criteria
	if watched := f.folders.Find(t.Folder); watched != nil {
		t.Folder = watched.ID
	}
	f.resolve(&t.Notify)
}

func (t *Task) patterns() []string {
	return strings.FieldsFunc(strings.ToLower(cmp.Or(t.Pattern, "*")), func(r rune) bool { return r == ',' || r == ';' })
}

// wants takes a file's name in lower case.
func (t *Task) wants(name string) bool {
	return slices.ContainsFunc(t.patterns(), func(pattern string) bool {
		matches, _ := path.Match(strings.TrimSpace(pattern), name) // the pattern was checked
		return matches
	})
}

func (t *Task) isOnce() bool { return strings.HasPrefix(strings.ToLower(t.Schedule), "@once") }

const longestCriterion = 500

func (f *feature) check(c config.Change[Task]) error {
	t := c.New
	if t == nil {
		return nil
	}
	for _, pattern := range t.patterns() {
		if _, err := path.Match(pattern, ""); err != nil {
			return fault.Invalid("pattern", "is no pattern of names; write one such as *.csv")
		}
	}
	if _, err := site.Zone(t.Timezone); err != nil && t.Timezone != "" {
		return fault.Invalid("timezone", "expected a name such as Europe/Lisbon")
	}
	if slices.ContainsFunc(t.Criteria, func(criterion string) bool { return len([]rune(criterion)) > longestCriterion }) {
		return fault.Invalid("criteria", "each can be at most %d characters long", longestCriterion)
	}
	if t.Schedule != "" {
		if _, err := f.Ticker.Check(&t.Spec, schedule.Closest); err != nil {
			return err
		}
	}
	return cmp.Or(t.Limits.Check(), t.checkVariables())
}

// author makes a member answer for what they have written, so that it never runs with more access than they have.
func (f *feature) author(m *people.Member, present, t *Task) error {
	if err := f.mustCover(m, t.Employee); err != nil {
		return err
	}
	t.Owner = m.ID
	if watched := f.folders.Find(t.Folder); t.Folder != "" && !f.mayWatch(t, watched) {
		return fault.Invalid("folder", "is no watched folder that you, the employee and its service account may all read")
	}
	return f.checkNamed(present, t)
}

func (f *feature) ownedBy(member string) []*Task {
	return f.standing.Where(func(t *Task) bool { return t.Owner == member && !f.isPrivate(t.Employee) })
}

// handOver also has the successor told of what the leaver was.
func (f *feature) handOver(tx *store.Tx, admin, from, to *people.Member) (moved bool, _ error) {
	for _, t := range f.ownedBy(from.ID) {
		if !f.may(to, people.Change, t) || !f.Access.Directory.Covers(to, f.grantOf(t.Employee)) {
			continue
		}
		err := f.standing.Change(tx, admin.ID, t.ID, func(t *Task) {
			t.Owner, moved = to.ID, true
			for _, audience := range t.Notify.each() {
				if i := slices.Index(audience.Members, from.ID); i >= 0 {
					audience.Members[i] = to.ID
				}
			}
		})
		if err != nil {
			return false, err
		}
	}
	return moved, nil
}
