package hub

import (
	"bytes"
	"cmp"
	"encoding/json/v2"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"deskhand/app/core/audit"
	"deskhand/app/core/store"
)

// place is where an entry is, and its place in the order.
type place struct{ at, branch, position int64 }

func (p place) compare(other place) int {
	return cmp.Or(cmp.Compare(p.at, other.at), cmp.Compare(p.branch, other.branch), cmp.Compare(p.position, other.position))
}

type match struct {
	place
	entry audit.Entry
}

// finder gathers a page's worth of matches, newest first.
type finder struct {
	*Hub
	sought
	// from is the earliest time that is wanted, and before the first place that is not.
	from   int64
	before place
	// actors has, by branch, the ids that the search's who can mean.
	actors map[int64][]string
	best   []match
}

const inBranches = `branches b CROSS JOIN spans s WHERE s.branch = b.id AND ? IN ('', b.site) AND s.field = ? AND `

// reach returns where matches may lie, and how many entries the hub holds.
func (f *finder) reach() (r reach, total int64, err error) {
	whole, err := reachOf(f, inBranches+`s.value = ''`, "", anything)
	_, total = whole.totals()
	r = maps.Clone(whole)
	narrow := func(wanted bool, find func() (reach, error)) {
		if wanted && err == nil && len(r) > 0 {
			var other reach
			other, err = find()
			r.narrow(other, whole)
		}
	}
	spansOf := func(condition string, args ...any) func() (reach, error) {
		return func() (reach, error) { return reachOf(f, inBranches+condition, append([]any{f.site}, args...)...) }
	}
	narrow(f.site != "", spansOf(`s.value = ''`, anything))
	narrow(f.subject != "", spansOf(`s.value = ?`, bySubject, f.subject))
	narrow(f.action != "", spansOf(`s.value >= ? AND s.value < ?`, byAction, f.action, f.action+string(unicode.MaxRune)))
	narrow(f.who != "", f.findActors)
	return r, total, err
}

func (f *finder) findActors() (reach, error) {
	type row struct {
		span
		id string
	}
	const columns = `s.branch, s.low, s.high, s.hits, s.latest, s.value`
	r := reach{}
	return r, store.Each(f, func(s *row) []any { return []any{&s.branch, &s.low, &s.high, &s.hits, &s.latest, &s.id} }, func(s row) error {
		if known, found := r[s.branch]; found {
			s.span = span{s.branch, min(s.low, known.low), max(s.high, known.high), s.hits + known.hits, max(s.latest, known.latest)}
		}
		r[s.branch], f.actors[s.branch] = s.span, append(f.actors[s.branch], s.id)
		return nil
	}, `SELECT `+columns+` FROM `+inBranches+`s.value = ? UNION ALL SELECT `+columns+` FROM names n CROSS JOIN branches b CROSS JOIN spans s
		WHERE n.folded LIKE ? ESCAPE '\' AND b.site = n.site AND s.branch = b.id AND s.field = ? AND s.value = n.id`, f.site, byActor, f.who, f.named, byActor)
}

// past reports whether nothing of this time or older can still make the page.
func (f *finder) past(at int64) bool {
	return at < f.from || len(f.best) > f.Limit && at < f.best[f.Limit].at
}

var unescaped = regexp.MustCompile(`^[\w./-]*$`)

// mayHold spares most leaves their parsing. A word that JSON could spell another way rules nothing out.
func mayHold(text []byte, word string) bool {
	return bytes.Contains(text, []byte(word)) || !unescaped.MatchString(word)
}

func (f *finder) mayMatch(branch int64, text []byte) bool {
	return mayHold(text, f.subject) && mayHold(text, f.action) &&
		(f.who == "" || slices.ContainsFunc(f.actors[branch], func(id string) bool { return mayHold(text, id) }))
}

func (f *finder) read(b block) error {
	text, err := store.Value[[]byte](f, `SELECT leaves FROM blocks WHERE branch = ? AND low = ?`, b.branch, b.low)
	if err != nil || !f.mayMatch(b.branch, text) {
		return err
	}
	for leaf := range bytes.SplitSeq(text, newline) {
		var e audit.Entry
		if !f.mayMatch(b.branch, leaf) {
			continue
		}
		if err := json.Unmarshal(leaf, &e); err != nil {
			return err
		}
		p := place{e.At.UnixMilli(), b.branch, e.Position}
		if !f.past(p.at) && p.compare(f.before) < 0 && strings.HasPrefix(indexed(e.Action), f.action) &&
			(f.subject == "" || indexed(e.Subject) == f.subject) && (f.who == "" || slices.Contains(f.actors[b.branch], indexed(e.Actor))) {
			at, _ := slices.BinarySearchFunc(f.best, p, func(m match, p place) int { return p.compare(m.place) })
			f.best = slices.Insert(f.best, at, match{p, e})[:min(len(f.best)+1, f.Limit+1)]
		}
	}
	return nil
}

const blocksAtOnce = 200

// walk reads the blocks that meet a condition and lie within reach, newest first, for as long as they can make the page.
func (f *finder) walk(r reach, latest int64, condition string, args ...any) error {
	for last := (block{branch: math.MaxInt64, latest: min(latest, f.before.at+blockTime.Milliseconds())}); ; {
		blocks, err := store.All(f, blockFields, `SELECT branch, low, high, latest FROM blocks WHERE `+condition+` AND earliest <= ? ORDER BY latest DESC, branch DESC, low DESC LIMIT ?`,
			slices.Concat(args, []any{last.latest, last.branch, last.low, f.before.at, blocksAtOnce})...)
		if err != nil {
			return err
		}
		for _, last = range blocks {
			if f.past(last.latest) {
				return nil
			}
			if s, found := r[last.branch]; found && last.low <= s.high && last.high >= s.low {
				if err := f.read(last); err != nil {
					return err
				}
			}
		}
		if len(blocks) < blocksAtOnce {
			return nil
		}
	}
}

// endOfTime is later than any entry, and can be added to.
const endOfTime = math.MaxInt64 / 2

// find walks back in time for what is common, and reads the spans of what is rare.
func (h *Hub) find(q sought) ([]match, error) {
	f := &finder{Hub: h, sought: q, from: math.MinInt64, before: place{at: endOfTime}, actors: map[int64][]string{}}
	if !q.From.IsZero() {
		f.from = q.From.UnixMilli()
	}
	if !q.To.IsZero() {
		f.before = place{at: q.To.UnixMilli()}
	}
	if q.after != nil && q.after.compare(f.before) < 0 {
		f.before = *q.after
	}
	r, total, err := f.reach()
	if err != nil || len(r) == 0 {
		return nil, err
	}
	within := r.newestFirst()
	if rows, hits := r.totals(); int64(q.Limit+1)*total/hits < rows {
		err := f.walk(r, within[0].latest+blockTime.Milliseconds(), `(latest, branch, low) < (?, ?, ?)`)
		return f.best, err
	}
	for i := 0; err == nil && i < len(within) && !f.past(within[i].latest); i++ {
		s := within[i]
		err = f.walk(r, endOfTime, `branch = ? AND low > ? AND low <= ? AND (latest + 0, branch, low) < (?, ?, ?)`, s.branch, s.low-blockSize, s.high)
	}
	return f.best, err
}
