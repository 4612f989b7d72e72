package hub

import (
	"cmp"
	"maps"
	"slices"
	"unicode"

	"deskhand/app/core/store"
)

// conditions gives all but those of the site and of time. site, if known, spares reading other sites' names.
func (q sought) conditions(site string) (c conditions) {
	if site == "" {
		c.and(q.who != "", `(actor = ? OR EXISTS (SELECT 1 FROM branches b CROSS JOIN names n
			WHERE b.id = branch AND n.site = b.site AND n.id = actor AND n.folded LIKE ? ESCAPE '\'))`, q.who, q.named)
	} else {
		c.and(q.who != "", `(actor = ? OR actor IN (SELECT id FROM names WHERE site = ? AND folded LIKE ? ESCAPE '\'))`, q.who, site, q.named)
	}
	c.and(q.action != "", `action LIKE ? ESCAPE '\'`, likeSpecials.Replace(q.action)+"%")
	c.and(q.subject != "", `subject = ?`, q.subject)
	return c
}

type conditions struct {
	where string
	args  []any
}

func (c *conditions) and(wanted bool, condition string, values ...any) {
	if wanted {
		c.where, c.args = c.where+" AND "+condition, append(c.args, values...)
	}
}

// reach returns where matches may lie, and how many entries the hub holds.
func (h *Hub) reach(q sought) (r reach, total int64, err error) {
	const inBranches = `branches b CROSS JOIN spans s WHERE s.branch = b.id AND ? IN ('', b.site) AND s.field = ? AND `
	whole, err := reachOf(h, inBranches+`s.value = ''`, "", anything)
	_, total = whole.totals()
	r = maps.Clone(whole)
	narrow := func(wanted bool, from string, args ...any) {
		if wanted && err == nil && len(r) > 0 {
			var other reach
			other, err = reachOf(h, from, args...)
			r.narrow(other, whole)
		}
	}
	narrow(q.site != "", inBranches+`s.value = ''`, q.site, anything)
	narrow(q.subject != "", inBranches+`s.value = ?`, q.site, bySubject, q.subject)
	narrow(q.action != "", inBranches+`s.value >= ? AND s.value < ?`, q.site, byAction, q.action, q.action+string(unicode.MaxRune))
	narrow(q.who != "", `(SELECT s.* FROM `+inBranches+`s.value = ? UNION ALL SELECT s.* FROM names n CROSS JOIN branches b CROSS JOIN spans s
		WHERE n.folded LIKE ? ESCAPE '\' AND b.site = n.site AND s.branch = b.id AND s.field = ? AND s.value = n.id) s`, q.site, byActor, q.who, q.named, byActor)
	return r, total, err
}

// place is where an entry is, and its place in the order.
type place struct{ at, branch, position int64 }

// newest returns a page's worth. at is spelt "at" to go by the index of time, and "at + 0" to keep off it.
func (h *Hub) newest(q sought, at string, c conditions) ([]place, error) {
	c.and(!q.From.IsZero(), at+` >= ?`, q.From.UnixMilli())
	c.and(!q.To.IsZero(), at+` < ?`, q.To.UnixMilli())
	c.and(q.after != nil, `(`+at+`, branch, position) < (?, ?, ?)`, q.after...)
	return store.All(h, func(p *place) []any { return []any{&p.at, &p.branch, &p.position} },
		`SELECT at, branch, position FROM entries WHERE 1 = 1`+c.where+` ORDER BY `+at+` DESC, branch DESC, position DESC LIMIT ?`, append(c.args, q.Limit+1)...)
}

// stepCost is how many rows can be read in order for the price of one that an index points to.
const stepCost = 8

// find walks back in time for what is common, and reads the spans of what is rare.
func (h *Hub) find(q sought) (best []place, err error) {
	r, total, err := h.reach(q)
	if err != nil || len(r) == 0 {
		return nil, err
	}
	within := r.newestFirst()
	if rows, hits := r.totals(); stepCost*int64(q.Limit+1)*total/hits < rows {
		c := q.conditions(q.site)
		c.and(q.site != "", `branch + 0 IN (SELECT id FROM branches WHERE site = ?)`, q.site)
		// One upper bound only, since SQLite starts from just one.
		latest := within[0].latest
		c.and(q.after == nil && (q.To.IsZero() || q.To.UnixMilli() > latest), `at <= ?`, latest)
		return h.newest(q, "at", c)
	}
	for _, s := range within {
		if len(best) > q.Limit && s.latest < best[q.Limit].at || !q.From.IsZero() && s.latest < q.From.UnixMilli() {
			break
		}
		b, err := branchByID(h, s.branch)
		if err != nil {
			return nil, err
		}
		c := q.conditions(b.Site)
		c.and(true, `branch = ? AND position BETWEEN ? AND ?`, s.branch, s.low, s.high)
		more, err := h.newest(q, "at + 0", c)
		if err != nil {
			return nil, err
		}
		best = append(best, more...)
		slices.SortFunc(best, func(a, b place) int {
			return cmp.Or(cmp.Compare(b.at, a.at), cmp.Compare(b.branch, a.branch), cmp.Compare(b.position, a.position))
		})
		best = best[:min(len(best), q.Limit+1)]
	}
	return best, nil
}
