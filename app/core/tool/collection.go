package tool

import (
	"slices"

	"deskhand/app/core/employee"
)

// Collection is documents that a tool searches, which can be selected for an employee as a system can.
type Collection struct {
	ID, Name, Description, Group string
	// Teams, when set, are the teams that it is kept for.
	Teams []string
}

// UsedBy reports whether an employee searches the collection. Its own team's are its whatever is selected.
func (c Collection) UsedBy(e *employee.Employee) bool {
	return !slices.Contains(e.Disabled, c.Group) && (!e.SelectedOnly || slices.Contains(e.Sources, c.ID) || slices.Contains(c.Teams, e.Team))
}

// AddCollections registers a feature's collections.
func (r *Registry) AddCollections(list func() []Collection) {
	r.collections = append(r.collections, list)
}

// Collections lists every collection.
func (r *Registry) Collections() (all []Collection) {
	for _, list := range r.collections {
		all = append(all, list()...)
	}
	return all
}
