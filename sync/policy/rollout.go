package policy

import (
	"slices"
	"strings"

	"deskhand/app/core/store"
	"deskhand/sync/hub"
)

// Rollout is how far a site has come with its policies.
type Rollout struct {
	Site    string   `json:"site" doc:"Its id"`
	Name    string   `json:"name"`
	State   string   `json:"state" enum:"current,pending,confirming,refused,ahead,left,revoked" doc:"pending has not said that it has them; ahead holds newer ones than this hub, which was restored"`
	Wanted  []Head   `json:"wanted" doc:"The policies that are published to it"`
	InForce []Head   `json:"in_force" doc:"As it last said"`
	Held    []Held   `json:"held"`
	Clashes []Clash  `json:"clashes"`
	LeftOut []string `json:"left_out" doc:"The kinds in its policies that its version of Deskhand does not know"`
}

func rolloutOf(q store.Querier, s *hub.Site, heads []Head) (r Rollout, _ error) {
	said, err := standingOf(q, s.ID)
	if err != nil {
		return r, err
	}
	serial, err := serialOf(q, s.ID)
	r = Rollout{Site: s.ID, Name: s.Name, State: "current", Wanted: reaching(heads, s), InForce: said.InForce, Held: said.Held, Clashes: said.Clashes}
	for _, head := range r.Wanted {
		for _, kind := range head.Kinds {
			if len(said.Knows) > 0 && said.Knows[kind] == 0 && !slices.Contains(r.LeftOut, kind) {
				r.LeftOut = append(r.LeftOut, kind)
			}
		}
	}
	switch same := said.Digest == digestOf(r.Wanted); {
	case s.Revoked:
		r.State = "revoked"
	case s.Left:
		r.State, r.InForce, r.Held, r.Clashes = "left", nil, nil, nil
	case !same && said.Serial > serial:
		r.State = "ahead"
	case !same:
		r.State = "pending"
	case slices.ContainsFunc(r.Held, func(h Held) bool { return h.Why != erases }):
		r.State = refused
	case len(r.Held) > 0:
		r.State = "confirming"
	}
	return r, err
}

// rollouts returns every site's, by name.
func rollouts(q store.Querier) ([]Rollout, error) {
	heads, err := liveHeads(q)
	if err != nil {
		return nil, err
	}
	sites, err := hub.AllSites(q)
	all := make([]Rollout, len(sites))
	for i := 0; err == nil && i < len(sites); i++ {
		all[i], err = rolloutOf(q, &sites[i], heads)
	}
	slices.SortFunc(all, func(a, b Rollout) int { return strings.Compare(a.Name, b.Name) })
	return all, err
}
