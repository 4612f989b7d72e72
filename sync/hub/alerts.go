package hub

import (
	"fmt"
	"time"

	"deskhand/app/core/store"
)

// AlertKind is what is wrong with a site.
type AlertKind string

// The kinds of alert. A gap and a silence close by themselves; the others wait for a person.
const (
	Gap      AlertKind = "gap"
	Fork     AlertKind = "fork"
	Rollback AlertKind = "rollback"
	Silence  AlertKind = "silence"
	NewEpoch AlertKind = "epoch"
	Left     AlertKind = "left"
	WrongKey AlertKind = "wrong_key"
	Restored AlertKind = "hub_restored"
)

// Alert is something about a site that a person should look at.
type Alert struct {
	ID       store.ID  `json:"id"`
	Site     string    `json:"site" doc:"Its id"`
	SiteName string    `json:"site_name"`
	Kind     AlertKind `json:"kind" enum:"gap,fork,rollback,silence,epoch,left,wrong_key,hub_restored"`
	Detail   string    `json:"detail"`
	Raised   time.Time `json:"raised"`
	Closed   time.Time `json:"closed,omitzero"`
	ClosedBy string    `json:"closed_by,omitempty" doc:"The member who acknowledged it. Empty if it closed by itself"`
}

// raise opens an alert, once for each occasion however often a site repeats itself.
func (h *Hub) raise(tx *Tx, site string, kind AlertKind, occasion, detail string) error {
	return tx.Exec(`INSERT INTO alerts (id, site, kind, occasion, detail, raised) VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (site, kind, occasion) DO NOTHING`,
		newID(h.Now()), site, kind, occasion, detail, h.Now().UnixMilli())
}

func (h *Hub) clear(tx *Tx, site string, kind AlertKind) error {
	return tx.Exec(`UPDATE alerts SET closed = ? WHERE site = ? AND kind = ? AND closed = 0`, h.Now().UnixMilli(), site, kind)
}

func (h *Hub) alerts(where string, args ...any) ([]Alert, error) {
	alerts, err := store.All(h, func(a *Alert) []any {
		return []any{&a.ID, &a.Site, &a.SiteName, &a.Kind, &a.Detail, store.Millis{To: &a.Raised}, store.Millis{To: &a.Closed}, &a.ClosedBy}
	}, `SELECT a.id, a.site, s.name, a.kind, a.detail, a.raised, a.closed, a.closed_by FROM alerts a JOIN sites s ON s.id = a.site WHERE `+where, args...)
	for i := range alerts {
		if alerts[i].Closed.UnixMilli() == 0 {
			alerts[i].Closed = time.Time{}
		}
	}
	return alerts, err
}

// NoticeSilence raises an alert for each site that is overdue.
func (h *Hub) NoticeSilence() error {
	sites, err := AllSites(h)
	if err != nil {
		return err
	}
	open, err := store.All(h, store.Column[string], `SELECT site FROM alerts WHERE closed = 0 AND kind = ?`, Silence)
	known := map[string]bool{}
	for _, site := range open {
		known[site] = true
	}
	for i := 0; err == nil && i < len(sites); i++ {
		if !sites[i].silent(h.Now()) || known[sites[i].ID] {
			continue
		}
		err = h.Transact(func(tx *Tx) error {
			s, err := LockSite(tx, sites[i].ID)
			if err != nil || !s.silent(h.Now()) {
				return err
			}
			return h.raise(tx, s.ID, Silence, fmt.Sprint(s.Stamp), "Nothing new has come from it since "+s.quietSince().Format(time.RFC3339)+".")
		})
	}
	return err
}
