package hub

import (
	"cmp"
	"maps"
	"slices"

	"deskhand/app/core/audit"
	"deskhand/app/core/store"
)

// The fields that have spans. Every entry is in the span of anything, whose value is empty.
const (
	anything = iota
	byActor
	byAction
	bySubject
)

type term struct {
	field int64
	value string
}

// span says where in a branch the entries with a value lie. Spans stand in for an index on each field,
// which would cost a row for each entry, where these cost about one for each task.
type span struct {
	branch, low, high, hits, latest int64
}

type spans map[term]*span

func (all spans) add(e *audit.Entry) {
	at := e.At.UnixMilli()
	for _, t := range [...]term{{anything, ""}, {byActor, e.Actor}, {byAction, e.Action}, {bySubject, e.Subject}} {
		s := all[t]
		if s == nil {
			s = &span{low: e.Position, latest: at}
			all[t] = s
		}
		s.high, s.hits, s.latest = e.Position, s.hits+1, max(s.latest, at)
	}
}

func (all spans) save(tx *Tx, branch int64) error {
	const width = 7
	values := make([]any, 0, len(all)*width)
	for _, t := range slices.SortedFunc(maps.Keys(all), func(a, b term) int { return cmp.Or(cmp.Compare(a.field, b.field), cmp.Compare(a.value, b.value)) }) {
		s := all[t]
		values = append(values, branch, t.field, t.value, s.low, s.high, s.hits, s.latest)
	}
	return tx.insertAll("spans", width, values, `ON CONFLICT (branch, field, value) DO UPDATE SET high = excluded.high, hits = spans.hits + excluded.hits,
		latest = CASE WHEN excluded.latest > spans.latest THEN excluded.latest ELSE spans.latest END`)
}

// reach is, by branch, where the entries lie that may match a search.
type reach map[int64]span

// reachOf joins the spans that a query of them, called s, selects.
func reachOf(q store.Querier, from string, args ...any) (reach, error) {
	r := reach{}
	return r, store.Each(q, func(s *span) []any { return []any{&s.branch, &s.low, &s.high, &s.hits, &s.latest} }, func(s span) error { r[s.branch] = s; return nil },
		`SELECT s.branch, min(s.low), max(s.high), sum(s.hits), max(s.latest) FROM `+from+` GROUP BY s.branch`, args...)
}

// narrow keeps what is in both, and takes the two filters to be independent.
func (r reach) narrow(other, whole reach) {
	for branch, a := range r {
		b, found := other[branch]
		both := span{branch, max(a.low, b.low), min(a.high, b.high), max(1, a.hits*b.hits/whole[branch].hits), min(a.latest, b.latest)}
		if r[branch] = both; !found || both.low > both.high {
			delete(r, branch)
		}
	}
}

func (r reach) totals() (rows, hits int64) {
	for _, s := range r {
		rows, hits = rows+s.high-s.low+1, hits+s.hits
	}
	return rows, hits
}

func (r reach) newestFirst() []span {
	return slices.SortedFunc(maps.Values(r), func(a, b span) int { return cmp.Compare(b.latest, a.latest) })
}
