package employee

import (
	"cmp"
	"fmt"
	"slices"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/live"
	"deskhand/app/core/portable"
	"deskhand/app/core/store"
)

// RolesKind names the starting roles in a policy.
const RolesKind = "starting_roles"

// HubRoles are the starting roles of a policy.
type HubRoles struct {
	Roles []Draft `json:"roles" maxItems:"200"`
}

func (h HubRoles) has(key string) bool {
	return slices.ContainsFunc(h.Roles, func(d Draft) bool { return d.Role == key })
}

// check lets any tool group pass: a site that lacks one has nothing to turn on.
func (h *HubRoles) check() error {
	for i := range h.Roles {
		role := &h.Roles[i]
		role.tidy()
		err := role.check()
		if (HubRoles{h.Roles[:i]}).has(role.Role) {
			err = cmp.Or(err, fault.Invalid("role", "%.80s is listed twice", role.Role))
		}
		if err != nil {
			return fault.Within(fmt.Sprintf("roles[%d]", i), err)
		}
	}
	return config.Validate(h)
}

func (h HubRoles) show() portable.Items {
	items := portable.Items{}
	for _, role := range h.Roles {
		items[role.Role] = portable.Pick(role, "name", "description", "instructions", "groups", "starters")
	}
	return items
}

// RolesPolicy is the starting roles as a hub publishes them.
func RolesPolicy() portable.Policy[HubRoles] {
	return portable.Policy[HubRoles]{Check: (*HubRoles).check, Show: HubRoles.show, Combine: func(first, second HubRoles) HubRoles {
		return HubRoles{append(slices.DeleteFunc(first.Roles, func(d Draft) bool { return second.has(d.Role) }), second.Roles...)}
	}}
}

// share reports the roles, and takes a hub's. Those are kept apart, so the site's own are there again after a withdrawal.
func (r *StartingRoles) share(kinds *portable.Kinds) {
	kinds.Report(RolesKind, func() portable.Items {
		var all HubRoles
		for _, role := range r.configured() {
			all.Roles = append(all.Roles, role.Draft)
		}
		return all.show()
	})
	policy := RolesPolicy()
	policy.Apply = func(tx *store.Tx, roles HubRoles) error {
		tx.OnCommit(func() {
			r.hub.Store(&roles)
			r.events.Publish(live.Event{Kind: roleNoun})
		})
		return tx.Exec(`REPLACE INTO hub_starting_roles (id, roles) VALUES (1, ?)`, store.JSON{To: roles})
	}
	policy.Clashing = func() (keys []string) {
		for _, own := range r.All() {
			if r.hub.Load().has(own.Role) {
				keys = append(keys, own.Role)
			}
		}
		return keys
	}
	kinds.Publish(RolesKind, policy)
}
