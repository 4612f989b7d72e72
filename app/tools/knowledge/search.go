package knowledge

import (
	"context"
	"slices"
	"time"

	"deskhand/app/core/label"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/tools/knowledge/index"
)

// search is one question, with whose access it is asked.
type search struct {
	index.Query
	// askers must all be able to read a passage. With none, it must be the whole company's or team's.
	askers []*people.Member
	team   string
	// within narrows the sources.
	within func(*Source) bool
	// level is that of the question itself, which goes to the embedding model. Without one, words work alone.
	level   label.Level
	since   time.Time
	current bool
	// partial is set by the search, when the index was being rebuilt.
	partial bool
}

// hit is a passage that was found, and that the askers may read.
type hit struct {
	*passage
	from    *Source
	score   float64
	answers bool
}

// searchable gives the sources that a search looks in.
func (l *Library) searchable(s *search) []*Source {
	return slices.DeleteFunc(l.sources.All(), func(source *Source) bool {
		return s.within != nil && !s.within(source) || len(s.askers) == 0 && source.Mode == teams && !slices.Contains(source.Teams, s.team) ||
			slices.ContainsFunc(s.askers, func(m *people.Member) bool { return !l.knows(m, source) })
	})
}

// filter is access as the index applies it.
func (l *Library) filter(s *search, sources []*Source) index.Filter {
	var all, whole []string
	for _, source := range sources {
		if all = append(all, sourceKey(source.ID)); source.Mode != inherited {
			whole = append(whole, sourceKey(source.ID))
		}
	}
	filter := index.Filter{all}
	if len(whole) < len(all) {
		for _, m := range s.askers {
			filter = append(filter, append(readerKeys(l.countsAs(m)), whole...))
		}
		if len(s.askers) == 0 {
			filter = append(filter, append(readerKeys(label.Readers{Everyone: true, Teams: []string{s.team}}), whole...))
		}
	}
	if s.since.Year() > 1970 {
		var months []string
		for month := s.since.UTC().AddDate(0, 0, 1-s.since.UTC().Day()); month.Before(l.Now().AddDate(0, 0, 1)); month = month.AddDate(0, 1, 0) {
			months = append(months, monthKey(month))
		}
		filter = append(filter, months)
	}
	return filter
}

// admits is access again, as the database has it, and the filters that the index does not apply exactly.
func (l *Library) admits(s *search, source *Source, p *passage) bool {
	if source == nil || p.date.Before(s.since) || s.current && l.outdated(source, p.reviewed) {
		return false
	}
	if len(s.askers) == 0 && source.Mode == inherited {
		return p.readers.Everyone || slices.Contains(p.readers.Teams, s.team)
	}
	return !slices.ContainsFunc(s.askers, func(m *people.Member) bool { return !l.reads(m, source, &p.readers) })
}

// find returns the best passages of some sources. It asks the index for more until enough of its hits stand.
func (l *Library) find(ctx context.Context, s *search, sources []*Source) ([]hit, error) {
	if len(sources) == 0 {
		return nil, nil
	}
	if err := l.mend(); err != nil {
		return nil, err
	}
	s.partial = l.rebuilding()
	byID := make(map[string]*Source, len(sources))
	for _, source := range sources {
		byID[source.ID] = source
	}
	q := s.Query
	if q.Filter = l.filter(s, sources); s.level != "" {
		q.Model, q.Vector = l.embedQuestion(ctx, s)
	}
	for ; ; q.Limit *= 4 {
		found, err := l.index.Search(ctx, q)
		if err != nil {
			return nil, err
		}
		ids := make([]int64, len(found))
		for i, f := range found {
			ids[i] = f.ID
		}
		stored, err := l.passages(ids)
		if err != nil {
			return nil, err
		}
		var hits []hit
		for _, f := range found {
			if p := stored[f.ID]; p != nil && len(hits) < s.Limit && l.admits(s, byID[p.source], p) {
				hits = append(hits, hit{passage: p, from: byID[p.source], score: f.Score, answers: f.Answers})
			}
		}
		if len(hits) == s.Limit || len(found) < q.Limit {
			return hits, nil
		}
	}
}

func answered(hits []hit) bool {
	return slices.ContainsFunc(hits, func(h hit) bool { return h.answers })
}

func (l *Library) show(h hit) task.Passage {
	return task.Passage{
		ID: store.ID(h.id), Document: h.document, Source: h.from.Name, Title: h.title, Heading: h.Heading, Page: h.Page, Text: h.Text,
		Link: linkTo(h.document, h.link), Date: h.date, Outdated: l.outdated(h.from, h.reviewed),
	}
}

// label is what a task takes on by reading the passage.
func (h hit) label() label.Label {
	carried, from := label.Label{Level: h.from.Level}, label.Source{Host: "knowledge/" + h.from.ID, Teams: h.from.Teams}
	if h.from.Mode == inherited && !h.readers.Everyone {
		from.Readers = &h.readers
	}
	if len(from.Teams) > 0 || from.Readers != nil {
		carried.Sources = []label.Source{from}
	}
	return carried
}
