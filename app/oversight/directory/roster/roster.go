// Package roster turns what a directory says of its people into members, roles and seats in teams.
//
// A person is tied to a member by the directory's own lasting id, never by e-mail address, and owners are always local.
package roster

import (
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/live"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/timer"
)

// Services are what the roster stands on.
type Services struct {
	Base   config.Base
	People *people.Directory
	Timers *timer.Timers
	API    *api.API
	Now    func() time.Time
}

// Source is a directory, as the roster needs it.
type Source struct {
	// Group turns what an admin typed into the name that the directory gives in [Person.Groups].
	Group func(q store.Querier, typed string) (string, error)
	// Refresh goes over the directory's people again.
	Refresh timer.Handler
}

// Roster is shared by the directories.
type Roster struct {
	Services
	Mappings *config.Set[Mapping]
	sources  map[string]Source
}

// Register adds the mappings, the conflicts and the rules for members that a directory keeps.
func Register(services Services) (r *Roster, err error) {
	r = &Roster{Services: services, sources: map[string]Source{}}
	if err := r.registerMappings(); err != nil {
		return nil, err
	}
	r.registerConflicts()
	r.People.Groups = r.groupsOf
	r.People.Members.Vet(vetMember)
	r.People.Members.Follow(followMember)
	return r, nil
}

// Add names the directory of an origin. It is called while wiring.
func (r *Roster) Add(origin string, source Source) {
	r.sources[origin] = source
	r.Timers.Handle(timerKind(origin), source.Refresh)
}

func timerKind(origin string) string { return origin + "_refresh" }

// RefreshIn sets when a directory's people are next gone over.
func (r *Roster) RefreshIn(tx *store.Tx, origin string, wait time.Duration) error {
	return r.Timers.Set(tx, timerKind(origin), "", r.Now().Add(wait))
}

// Announce has the admins' open pages reload what they show of the directories.
func (r *Roster) Announce(tx *store.Tx) {
	tx.OnCommit(func() { r.Base.Hub.Publish(live.Event{Kind: "directory"}) })
}

// Admin describes a route for those who configure the site.
func Admin(pattern, summary string) api.Route {
	return api.Route{Pattern: pattern, Summary: summary, Right: people.Configure}
}

// InPerson is Admin for a route that decides whom a directory speaks for, which an API key may not.
func InPerson(pattern, summary string) api.Route {
	route := Admin(pattern, summary)
	route.InPerson = true
	return route
}

func vetMember(c config.Change[people.Member]) error {
	if c.New != nil && c.New.Origin != "" && (c.New.Role == people.Owner || c.Old != nil && c.Old.Role == people.Owner) {
		return fault.Conflict("Owners are local, so that they can get in whatever a directory does. Make this member local first.")
	}
	if c.Old == nil || c.Old.Active || !c.New.Present() || c.New.Origin == "" || people.IsSystem(c.Actor) {
		return nil
	}
	disabled, err := Disabled(c.Tx, c.New.ID)
	if disabled {
		return fault.Conflict("The company directory has removed or disabled this person. Bring them back there, or have an owner make them local.")
	}
	return err
}

// followMember forgets the person behind a member whom an owner makes local.
func followMember(c config.Change[people.Member]) error {
	if c.Old != nil && c.New != nil && c.Old.Origin != "" && c.New.Origin == "" {
		return unlink(c.Tx, c.New.ID)
	}
	return nil
}
