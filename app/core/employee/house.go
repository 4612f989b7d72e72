package employee

import "deskhand/app/core/config"

// House stands where a task names its employee, when the task is the site's own: one that only carries a decision for the admins.
// It counts as deleted, so it is in no list, does no work, and nobody can write to its tasks.
const House = "system"

var house = &Employee{Meta: config.Meta{ID: House}, Name: "Deskhand", Access: Private, Deleted: true}

// ByID returns an employee, or nil.
func (r *Roster) ByID(id string) *Employee {
	if id == House {
		return house
	}
	return r.Set.ByID(id)
}
