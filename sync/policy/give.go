package policy

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"slices"
	"time"

	"deskhand/app/core/portable"
	"deskhand/app/core/store"
	"deskhand/sync/hub"
)

// Exchange has a hub keep its sites' configuration and hand out policy. It needs nothing but the store.
func Exchange(h *hub.Hub) {
	h.Exchange(policySection, hub.Exchange{
		Give: give, Moved: func(tx *hub.Tx, s *hub.Site) error { return advance(tx, s.ID, h.Now()) },
		Take: func(tx *hub.Tx, s *hub.Site, _, section jsontext.Value) error {
			if said := readStanding(section, s.ID); said.Returned { // it holds no policy that a restored hub could undo
				return advancePast(tx, s.ID, h.Now(), said.Serial)
			}
			return nil
		},
	})
	h.Exchange(configurationSection, hub.Exchange{Take: func(tx *hub.Tx, s *hub.Site, before, after jsontext.Value) error {
		return record(tx, s.ID, h.Now(), before, after)
	}})
}

// highestSerial leaves room to count on from any that a site reports.
const highestSerial = 1 << 53

// standingOf is what a site last said.
func standingOf(q store.Querier, site string) (standing, error) {
	section, err := hub.Section(q, site, policySection)
	return readStanding(section, site), err
}

// readStanding counts what cannot be read as nothing said.
func readStanding(section jsontext.Value, site string) (said standing) {
	if json.Unmarshal(section, &said) != nil || said.Serial > highestSerial {
		return standing{}
	}
	if said.Site != site { // of a hub that it has left
		said.Serial, said.Digest, said.Returned = 0, "", false
	}
	return said
}

func serialOf(q store.Querier, site string) (int64, error) {
	return store.Value[int64](q, `SELECT serial FROM policy_serials WHERE site = ?`, site)
}

// advance makes a site's offer newer than any before it. It counts from the clock and from what the site holds,
// so that it also passes those that a restored hub has forgotten.
func advance(tx *hub.Tx, site string, now time.Time) error {
	said, err := standingOf(tx, site)
	if err != nil {
		return err
	}
	return advancePast(tx, site, now, said.Serial)
}

func advancePast(tx *hub.Tx, site string, now time.Time, serial int64) error {
	return tx.Exec(`INSERT INTO policy_serials (site, serial) VALUES (?, ?) ON CONFLICT (site) DO UPDATE
		SET serial = CASE WHEN excluded.serial > policy_serials.serial THEN excluded.serial ELSE policy_serials.serial + 1 END`,
		site, max(now.UnixMilli(), serial+1))
}

func asJSON[T any](value *T) []any { return []any{store.JSON{To: value}} }

// liveHeads lists the policies that are published, in order of precedence.
func liveHeads(q store.Querier) ([]Head, error) {
	heads, err := store.All(q, asJSON[Head], `SELECT head FROM policies WHERE live = 1`)
	slices.SortFunc(heads, precedence)
	return heads, err
}

func reaching(heads []Head, s *hub.Site) []Head {
	return slices.DeleteFunc(slices.Clone(heads), func(h Head) bool { return !h.reaches(s.Groups) })
}

// policiesOf returns a site's policies, in order of precedence.
func policiesOf(q store.Querier, s *hub.Site) (policies []built, _ error) {
	heads, err := liveHeads(q)
	if err != nil {
		return nil, err
	}
	for _, head := range reaching(heads, s) {
		p, err := store.One(q, func(p *built) []any { return asJSON(&p.Formats) }, `SELECT formats FROM policies WHERE name = ? AND version = ?`, head.Name, head.Version)
		if err != nil {
			return nil, err
		}
		policies = append(policies, built{head, p.Formats}) // no version is ever deleted
	}
	return policies, nil
}

// give sends nothing to a site that has just said that it has its offer, nor to one that has a newer one than this hub remembers.
func give(q store.Querier, s *hub.Site, byFile bool) (jsontext.Value, error) {
	said, err := standingOf(q, s.ID)
	if err != nil {
		return nil, err
	}
	serial, err := serialOf(q, s.ID)
	if err != nil || said.Serial > serial {
		return nil, err
	}
	if said.Serial == serial && !byFile {
		if heads, err := liveHeads(q); err != nil || digestOf(reaching(heads, s)) == said.Digest {
			return nil, err
		}
	}
	o, err := offerAt(q, s.ID, serial)
	if err != nil {
		return nil, err
	}
	if o.For = said.Knows; len(o.For) > 0 {
		for i, p := range o.Policies {
			o.Policies[i] = p.cutTo(o.For)
		}
	}
	return portable.Encode(o), nil
}

// offerAt reads a site's groups and policies between two readings of its serial, so that the three belong together.
func offerAt(q store.Querier, site string, serial int64) (offer, error) {
	s, err := hub.FindSite(q, site)
	if err != nil {
		return offer{}, err
	}
	policies, err := policiesOf(q, s)
	if err != nil {
		return offer{}, err
	}
	latest, err := serialOf(q, site)
	if err == nil && latest != serial {
		return offerAt(q, site, latest)
	}
	return offer{Site: site, Serial: serial, Digest: digestOf(headsOf(policies)), Policies: policies}, err
}
