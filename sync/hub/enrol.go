package hub

import (
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/store"
	"deskhand/sync/bundle"
)

// tokenLife leaves time for a stick to travel to a site and back.
const tokenLife = 30 * 24 * time.Hour

// Enrolment is a site's token. It is shown once.
type Enrolment struct {
	ID      string    `json:"id"`
	Name    string    `json:"name"`
	Token   string    `json:"token"`
	Expires time.Time `json:"expires"`
}

// AddSite makes a site and its token. certificate is as in [bundle.Token].
func (h *Hub) AddSite(tx *Tx, terms Terms, certificate []byte) (Enrolment, error) {
	s := &Site{ID: strings.ToLower(rand.Text()[:20]), Terms: terms, Added: h.Now().UTC()}
	if err := s.tidy(tx); err != nil {
		return Enrolment{}, err
	}
	return h.issue(tx, s, certificate)
}

// issue replaces a site's unused token. Its pinned key holds until the new one is used.
func (h *Hub) issue(tx *Tx, s *Site, certificate []byte) (Enrolment, error) {
	id, err := h.identity(tx)
	if err != nil {
		return Enrolment{}, err
	}
	s.Secret, s.TokenExpires = rand.Text(), h.Now().Add(tokenLife).UTC().Truncate(time.Second)
	token := bundle.Token{Site: s.ID, Secret: s.Secret, HubKey: id.Lineage.Key(), Certificate: certificate}
	return Enrolment{s.ID, s.Name, token.String(), s.TokenExpires}, s.save(tx)
}

// tidy checks what an admin typed.
func (s *Site) tidy(q store.Querier) error {
	s.Name = strings.TrimSpace(s.Name)
	for i, group := range s.Groups {
		if s.Groups[i] = config.Slug(group, ""); s.Groups[i] == "" {
			return fault.Invalid("groups", "%.80q has no Latin letter or digit to name a group by", group)
		}
	}
	s.Groups = slices.Compact(slices.Sorted(slices.Values(s.Groups)))
	if s.Name == "" || strings.ContainsFunc(s.Name, func(r rune) bool { return r < ' ' }) {
		return fault.Invalid("name", "is required, on one line")
	}
	other, err := store.Value[string](q, `SELECT id FROM sites WHERE name = ? AND id != ?`, s.Name, s.ID)
	if other != "" || strings.EqualFold(s.Name, "hub") { // the name under which its own log is exported
		return fault.Invalid("name", "already belongs to a site, or to the hub")
	}
	return err
}
