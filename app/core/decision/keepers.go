package decision

import "slices"

// AddKeepers tells who looks after what an effect names as kept. fn gives nobody for a name that is not its own,
// and reads no table. It is called while wiring.
func (in *Inbox) AddKeepers(fn func(kept string) []string) { in.keepers = append(in.keepers, fn) }

// narrowToKeepers leaves the say over something kept to its keepers, who come before the employee's managers unless they are admins.
// An approver whom a rule names keeps their seat, and a keeper must then approve too.
func (in *Inbox) narrowToKeepers(d *Decision, p *Panel, tiers []func() []string) (_ []func() []string, allowed func(member string) bool) {
	if d.Effect == nil || d.Effect.Kept == "" {
		return tiers, func(string) bool { return true }
	}
	var keepers []string
	for _, of := range in.keepers {
		keepers = append(keepers, of(d.Effect.Kept)...)
	}
	keeps := func(id string) bool { return slices.Contains(keepers, id) }
	if !d.Escalated && len(d.Named) >= p.needed && !slices.ContainsFunc(d.Named, keeps) {
		p.needed++
	}
	nearest := func() []string {
		return slices.DeleteFunc(slices.Clone(keepers), func(id string) bool { return in.Access.Directory.Members.ByID(id).Administers() })
	}
	return append(slices.Insert(tiers, 1, nearest), func() []string { return keepers }),
		func(id string) bool { return keeps(id) || !d.Escalated && slices.Contains(d.Named, id) }
}
