package hub

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/store"
)

// Search chooses audit entries across sites.
type Search struct {
	Site    string    `query:"site" maxLength:"200" doc:"An id or a name"`
	Who     string    `query:"who" maxLength:"200" doc:"A part of a person's or an employee's name, in any case and with or without accents, or an id"`
	Action  string    `query:"action" maxLength:"200" doc:"An action such as floor.changed, or its start"`
	Subject string    `query:"subject" maxLength:"200" doc:"Such as task/12"`
	From    time.Time `query:"from"`
	To      time.Time `query:"to" doc:"Not included"`
	Limit   int       `query:"limit" default:"50" minimum:"1" maximum:"1000"`
	After   string    `query:"after" maxLength:"100"`
}

// Found is an entry of a site's log.
type Found struct {
	audit.Entry
	Site     string            `json:"site" doc:"Its id"`
	SiteName string            `json:"site_name"`
	Epoch    string            `json:"epoch"`
	Names    map[string]string `json:"names" doc:"For the ids in the entry, as far as the site has named them"`
	branch   int64
}

func (f Found) cursor() string {
	return fmt.Sprintf("%d_%d_%d", f.At.UnixMilli(), f.branch, f.Position)
}

var (
	likeSpecials = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)
	recordID     = regexp.MustCompile(`\b[a-z0-9]{15}\b`)
)

// sought is a search whose words are as they are stored.
type sought struct {
	*Search
	site, who, named, action, subject string
	after                             *place
}

func (h *Hub) read(s *Search) (q sought, err error) {
	q = sought{Search: s, who: strings.TrimSpace(s.Who), action: strings.ToLower(strings.TrimSpace(s.Action)), subject: strings.TrimSpace(s.Subject)}
	if !storable(q.who) || !storable(s.Action) || !storable(q.subject) {
		return q, fault.Invalid("query", "is longer than any entry's, or holds a character that none does")
	}
	q.named = "%" + likeSpecials.Replace(config.Fold(q.who)) + "%"
	if s.After != "" {
		var at, branch, position int64
		if _, err := fmt.Sscanf(strings.ReplaceAll(s.After, "_", " "), "%d %d %d", &at, &branch, &position); err != nil {
			return q, fault.Invalid("after", "is not the next of a page")
		}
		q.after = &place{at, branch, position}
	}
	q.site, err = h.siteID(s.Site)
	return q, err
}

// Search returns a page of entries, newest first by the sites' own clocks.
func (h *Hub) Search(s *Search) (page api.Page[Found], err error) {
	q, err := h.read(s)
	if err != nil {
		return page, err
	}
	matches, err := h.find(q)
	found := make([]Found, len(matches))
	for i := 0; err == nil && i < len(matches); i++ {
		err = h.describe(&found[i], matches[i])
	}
	return api.PageOf(found, s.Limit, Found.cursor), err
}

func (h *Hub) describe(f *Found, m match) error {
	f.Entry, f.branch, f.Names = m.entry, m.branch, map[string]string{}
	_, err := store.One(h, func(*struct{}) []any { return []any{&f.Site, &f.SiteName, &f.Epoch} },
		`SELECT s.id, s.name, b.epoch FROM branches b JOIN sites s ON s.id = b.site WHERE b.id = ?`, m.branch)
	for _, id := range recordID.FindAllString(f.Actor+" "+f.Subject+" "+f.Detail, -1) {
		if err != nil {
			break
		}
		var name string
		if name, err = store.Value[string](h, `SELECT name FROM names WHERE site = ? AND id = ?`, f.Site, id); name != "" {
			f.Names[id] = name
		}
	}
	return err
}
