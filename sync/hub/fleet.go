package hub

import (
	"slices"
	"strings"
	"time"

	"deskhand/app/core/store"
)

// SiteView is how a site is doing.
type SiteView struct {
	ID string `json:"id"`
	Terms
	Health   string    `json:"health" enum:"waiting,ok,behind,silent,diverged,locked_out,left,revoked" doc:"waiting has not been heard from; diverged has a log that does not extend the hub's"`
	Verified int64     `json:"verified_size" doc:"How many entries of its present epoch the hub has checked and holds"`
	Lag      int64     `json:"lag" doc:"How many more it last said that it has"`
	Seen     time.Time `json:"last_seen,omitzero"`
	ByFile   bool      `json:"by_file" doc:"How it last came"`
	Version  string    `json:"version" doc:"Of Deskhand"`
	Key      string    `json:"key" doc:"Its pinned public key"`
	Token    time.Time `json:"token_expires,omitzero" doc:"While it has a token that has not been used"`
	Epochs   []Epoch   `json:"epochs" doc:"The branches of its history, oldest first"`
	Alerts   []Alert   `json:"alerts" doc:"The open ones"`
}

// Epoch is one branch of a site's history.
type Epoch struct {
	Epoch   string    `json:"epoch"`
	Origin  string    `json:"origin" doc:"Names the log in its checkpoints"`
	Begun   time.Time `json:"begun"`
	Size    int64     `json:"size"`
	Root    string    `json:"root"`
	Shared  int64     `json:"shared" doc:"How many of its first entries are the same as in an earlier epoch"`
	Current bool      `json:"current"`
}

// Fleet returns every site by name or, given an id, that one.
func (h *Hub) Fleet(only string) ([]SiteView, error) {
	sites, err := store.All(h, siteFields, `SELECT state FROM sites WHERE ? IN ('', id)`, only)
	if err != nil {
		return nil, err
	}
	views, byID := make([]SiteView, len(sites)), map[string]int{}
	for i, s := range sites {
		byID[s.ID] = i
		views[i] = SiteView{ID: s.ID, Terms: s.Terms, Health: s.health(nil, h.Now()), Seen: s.Seen, ByFile: s.ByFile, Version: s.Version, Key: s.Key}
		if s.Secret != "" {
			views[i].Token = s.TokenExpires
		}
	}
	err = store.Each(h, branchFields, func(b branch) error {
		i, known := byID[b.Site]
		if !known {
			return nil // added since the sites were read
		}
		view, current := &views[i], sites[i].Branch == b.ID
		view.Epochs = append(view.Epochs, Epoch{b.Epoch, b.Origin, b.Begun, b.Frontier.Size, b.Frontier.root().String(), b.Shared, current})
		if current {
			view.Health, view.Verified, view.Lag = sites[i].health(&b, h.Now()), b.Frontier.Size, max(0, b.Total-b.Frontier.Size)
		}
		return nil
	}, `SELECT state FROM branches WHERE ? IN ('', site) ORDER BY id`, only)
	if err != nil {
		return nil, err
	}
	open, err := h.alerts(`a.closed = 0 AND ? IN ('', a.site) ORDER BY a.id DESC`, only)
	for _, alert := range open {
		if i, known := byID[alert.Site]; known {
			views[i].Alerts = append(views[i].Alerts, alert)
		}
	}
	slices.SortFunc(views, func(a, b SiteView) int { return strings.Compare(a.Name, b.Name) })
	return views, err
}

func (s *Site) health(b *branch, now time.Time) string {
	switch {
	case s.Revoked:
		return "revoked"
	case s.LockedOut:
		return "locked_out"
	case s.Left:
		return "left"
	case b == nil:
		return "waiting"
	case b.Diverged:
		return "diverged"
	case s.silent(now):
		return "silent"
	case b.Total > b.Frontier.Size:
		return "behind"
	}
	return "ok"
}
