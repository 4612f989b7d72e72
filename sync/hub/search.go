package hub

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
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
	likeSpecials = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`, "\x00", "")
	recordID     = regexp.MustCompile(`\b[a-z0-9]{15}\b`)
)

func (h *Hub) conditions(s *Search) (where string, args []any, err error) {
	where = "1 = 1"
	and := func(wanted bool, condition string, values ...any) {
		if wanted {
			where, args = where+" AND "+condition, append(args, values...)
		}
	}
	if !storable(s.Who) || !storable(s.Subject) {
		return "", nil, fault.Invalid("query", "holds a character that no entry does")
	}
	if s.Site != "" {
		site, err := FindSite(h, s.Site)
		if err != nil {
			return "", nil, err
		}
		and(true, `branch IN (SELECT id FROM branches WHERE site = ?)`, site.ID)
	}
	who := strings.TrimSpace(s.Who)
	and(who != "", `(actor = ? OR actor IN (SELECT id FROM names WHERE folded LIKE ? ESCAPE '\'))`, who, "%"+likeSpecials.Replace(config.Fold(who))+"%")
	and(s.Action != "", `action LIKE ? ESCAPE '\'`, likeSpecials.Replace(strings.ToLower(strings.TrimSpace(s.Action)))+"%")
	and(s.Subject != "", `subject = ?`, strings.TrimSpace(s.Subject))
	and(!s.From.IsZero(), `at >= ?`, s.From.UnixMilli())
	and(!s.To.IsZero(), `at < ?`, s.To.UnixMilli())
	var at, branch, position int64
	if _, err := fmt.Sscanf(strings.ReplaceAll(s.After, "_", " "), "%d %d %d", &at, &branch, &position); s.After != "" && err != nil {
		return "", nil, fault.Invalid("after", "is not the next of a page")
	}
	and(s.After != "", `(at, branch, position) < (?, ?, ?)`, at, branch, position)
	return where, args, nil
}

// Search returns a page of entries, newest first by the sites' own clocks.
func (h *Hub) Search(s *Search) (page api.Page[Found], err error) {
	where, args, err := h.conditions(s)
	if err != nil {
		return page, err
	}
	found, err := store.All(h, func(f *Found) []any {
		return []any{store.JSON{To: &f.Entry}, &f.branch, &f.Site, &f.SiteName, &f.Epoch}
	},
		`SELECT e.leaf, e.branch, s.id, s.name, b.epoch FROM (
			SELECT leaf, at, branch, position FROM entries WHERE `+where+` ORDER BY at DESC, branch DESC, position DESC LIMIT ?
		) e JOIN branches b ON b.id = e.branch JOIN sites s ON s.id = b.site ORDER BY e.at DESC, e.branch DESC, e.position DESC`, append(args, s.Limit+1)...)
	names := map[string]map[string]string{}
	for i := 0; err == nil && i < len(found); i++ {
		f := &found[i]
		if f.Names = (map[string]string{}); names[f.Site] == nil {
			names[f.Site], err = h.Names(f.Site)
		}
		for _, id := range recordID.FindAllString(f.Actor+" "+f.Subject+" "+f.Detail, -1) {
			if name, known := names[f.Site][id]; known {
				f.Names[id] = name
			}
		}
	}
	return api.PageOf(found, s.Limit, Found.cursor), err
}

// Streams implements [audit.Source], with one for each branch.
func (h *Hub) Streams() (streams []audit.Stream, err error) {
	branches, err := h.branches()
	if err != nil {
		return nil, err
	}
	sites, err := AllSites(h)
	names := map[string]string{}
	for _, s := range sites {
		names[s.ID] = s.Name
	}
	for _, b := range slices.SortedFunc(maps.Values(branches), func(a, b *branch) int { return cmp.Compare(a.ID, b.ID) }) {
		streams = append(streams, audit.Stream{
			ID: strconv.FormatInt(b.ID, 10), Site: names[b.Site], Start: b.Shared, Size: b.Frontier.Size,
			Names: func() (map[string]string, error) { return h.Names(b.Site) },
		})
	}
	return streams, err
}

// Leaves implements [audit.Source].
func (h *Hub) Leaves(stream string, from, to int64) ([][]byte, error) {
	id, err := strconv.ParseInt(stream, 10, 64)
	if err != nil {
		return nil, err
	}
	b, err := branchByID(h, id)
	if err != nil {
		return nil, err
	}
	return b.leaves(h, from, to)
}
