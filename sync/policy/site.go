package policy

import (
	"context"
	"crypto/rand"
	"encoding/json/jsontext"
	"maps"
	"slices"
	"sync"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/fault"
	"deskhand/app/core/notify"
	"deskhand/app/core/people"
	"deskhand/app/core/portable"
	"deskhand/app/core/store"
	"deskhand/sync/site"
)

// noun names this feature in live events and in a site's audit log.
const noun = "policy"

// mostKindBytes keeps a report from crowding the log out of its frame.
const mostKindBytes = 1 << 20

// follower is a site's end.
type follower struct {
	*site.Link
	notices notify.Notices
	run     string
	// settling keeps to one offer at a time.
	settling sync.Mutex
}

// stored is all that a site keeps of its policies.
type stored struct {
	// Offer is the newest that came. Its Digest is set once all of it is in force or held.
	Offer   offer
	InForce []built
	// Applied is what each kind was last given.
	Applied map[string]jsontext.Value
	Since   time.Time
	Held    []Held
	// Run is the one that dealt with the offer.
	Run string
	// Refused has the serials of the last old offers, which a drop folder shows again at each start.
	Refused []int64
	Left    bool
	// Serials has the highest of each hub that the site has left, by its id there.
	Serials map[string]int64
}

// State is a site's policies.
type State struct {
	InForce []Head    `json:"in_force"`
	Since   time.Time `json:"since,omitzero" doc:"When they last changed"`
	Held    []Held    `json:"held"`
	Clashes []Clash   `json:"clashes"`
	Digest  string    `json:"digest" doc:"Names what a confirmation is for"`
}

type confirmation struct {
	Digest string `json:"digest" maxLength:"100" doc:"As it was shown. A stale one is 409"`
}

// RegisterSite has a site report its configuration and follow its hub's policies.
func RegisterSite(link *site.Link, notices notify.Notices) {
	f := &follower{Link: link, notices: notices, run: rand.Text()}
	link.Carry(configurationSection, site.Section{Report: f.configuration})
	link.Carry(policySection, site.Section{Report: f.standing, Receive: f.receive, Leave: f.leave})
	api.Handle(f.API, api.Route{Pattern: "GET /api/policy", Summary: "Tell which of the hub's policies are in force", Right: people.Audit},
		func(context.Context, *people.Member, *api.None) (*api.Body[State], error) {
			return api.Answer(f.state())
		})
	api.Handle(f.API, api.Route{Pattern: "POST /api/policy/confirm", Summary: "Let the policies that would erase data apply", Right: people.Configure},
		func(_ context.Context, m *people.Member, in *api.Body[confirmation]) (*api.Body[State], error) {
			if err := f.confirm(m.ID, in.Body.Digest); err != nil {
				return nil, err
			}
			return api.Answer(f.state())
		})
}

func load(q store.Querier) (stored, error) {
	s, err := store.One(q, asJSON[stored], `SELECT state FROM policy_state`)
	if s == nil {
		return stored{}, err
	}
	return *s, err
}

func (f *follower) knows() knowledge {
	knows := knowledge{}
	for name, kind := range f.Kinds.Published() {
		knows[name] = kind.Format()
	}
	return knows
}

// settled is false when an upgrade may have changed what comes of the offer: it was built for other kinds, or an earlier run refused some of it.
func (f *follower) settled(s stored) bool {
	return maps.Equal(s.Offer.For, f.knows()) && (s.Run == f.run || !slices.ContainsFunc(s.Held, func(h Held) bool { return h.Why == refused }))
}

func (f *follower) clashes() (all []Clash) {
	kinds := f.Kinds.Published()
	for _, name := range sortedKeys(kinds) {
		for _, item := range kinds[name].Clashes() {
			all = append(all, Clash{name, item})
		}
	}
	return all
}

func (f *follower) state() (State, error) {
	s, err := load(f.DB)
	return State{InForce: headsOf(s.InForce), Since: s.Since, Held: s.Held, Clashes: f.clashes(), Digest: s.Offer.Digest}, err
}

func (f *follower) configuration() (any, error) {
	all := f.Kinds.Export()
	for kind, items := range all {
		if len(portable.Encode(items)) > mostKindBytes {
			all[kind] = portable.Items{"": portable.Item{}.With("too_large_to_report", len(items))}
		}
	}
	return all, nil
}

func (f *follower) standing() (any, error) {
	s, err := load(f.DB)
	said := standing{
		Knows: f.knows(), Site: s.Offer.Site, Serial: s.Offer.Serial, Digest: s.Offer.Digest, InForce: headsOf(s.InForce), Held: s.Held, Clashes: f.clashes(), Run: f.run,
		Returned: s.Left,
	}
	if !f.settled(s) {
		said.Digest = "" // which asks for the offer again
	}
	for i, held := range said.Held {
		if held.Why == erases {
			said.Held[i].Detail = "" // it describes the site's data
		}
	}
	return said, err
}

func (f *follower) confirm(actor, digest string) error {
	f.settling.Lock()
	defer f.settling.Unlock()
	s, err := load(f.DB)
	if err != nil {
		return err
	}
	if digest != s.Offer.Digest || !slices.ContainsFunc(s.Held, func(h Held) bool { return h.Why == erases }) {
		return fault.Conflict("That is no longer what waits for a confirmation. Look again.")
	}
	return f.settle(s.Offer, actor)
}
