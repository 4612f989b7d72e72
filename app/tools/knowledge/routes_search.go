package knowledge

import (
	"context"
	"strings"
	"time"
	"unicode/utf16"

	"deskhand/app/core/api"
	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
	"deskhand/app/core/task"
	"deskhand/app/tools/knowledge/index"
)

// Hit is a passage that a search found.
type Hit struct {
	task.Passage
	Marks      [][2]int `json:"marks,omitempty" doc:"Where the text has the question's words: start and end, in UTF-16 units"`
	TitleMarks [][2]int `json:"title_marks,omitempty"`
}

// Hits are the best first.
type Hits struct {
	api.Page[Hit]
	Answered   bool `json:"answered" doc:"Whether any passage matches the question well"`
	Rebuilding bool `json:"rebuilding,omitzero" doc:"The index is being rebuilt, so passages may be missing"`
}

type searchQuery struct {
	Words     string `query:"q" maxLength:"2000"`
	Limit     int    `query:"limit" default:"10" minimum:"1" maximum:"200"`
	Source    string `query:"source" doc:"Only this source, by name"`
	Since     string `query:"since" format:"date" doc:"Only documents that changed on or after this day"`
	Current   bool   `query:"current" doc:"Leave out outdated documents"`
	Typing    bool   `query:"typing" doc:"The last word may be unfinished. Keywords then work alone, and no gap is noted"`
	Highlight bool   `query:"highlight" doc:"Give marks"`
}

func (l *Library) registerSearchRoute() {
	api.Handle(l.API, api.Route{Pattern: "GET /api/knowledge/search", Summary: "Search the documents that the caller may read"}, l.searchForMember)
}

func (l *Library) searchForMember(ctx context.Context, m *people.Member, in *searchQuery) (_ *api.Body[Hits], err error) {
	if strings.TrimSpace(in.Words) == "" {
		return nil, fault.Invalid("q", "give a question or some key words")
	}
	s := &search{Query: index.Query{Words: in.Words, Prefix: in.Typing, Limit: in.Limit}, askers: []*people.Member{m}, current: in.Current}
	if !in.Typing {
		s.level = label.Internal
	}
	if in.Source != "" {
		if !l.knows(m, l.sources.ByKey(in.Source)) {
			return nil, fault.NotFound("knowledge source")
		}
		s.within = func(source *Source) bool { return source.Name == in.Source }
	}
	if in.Since != "" {
		if s.since, err = time.ParseInLocation(time.DateOnly, in.Since, l.Site.Only().Location()); err != nil {
			return nil, fault.Invalid("since", "expected a day, as YYYY-MM-DD")
		}
	}
	sources := l.searchable(s)
	hits, err := l.find(ctx, s, sources)
	found := Hits{Page: api.Page[Hit]{Items: make([]Hit, len(hits))}, Answered: answered(hits), Rebuilding: s.partial}
	for i, h := range hits {
		if found.Items[i].Passage = l.show(h); in.Highlight {
			found.Items[i].Marks, found.Items[i].TitleMarks = marks(s.Query, h.Text), marks(s.Query, h.title)
		}
	}
	// What a filter hid is no gap.
	if narrowed := in.Source != "" || in.Since != "" || in.Current; err == nil && !found.Answered && !found.Rebuilding && !in.Typing && !narrowed {
		l.noteGap(in.Words, 0, sources)
	}
	return api.Answer(found, err)
}

func marks(q index.Query, text string) (found [][2]int) {
	at, units := 0, 0
	upTo := func(end int) int {
		for _, r := range text[at:end] {
			units += utf16.RuneLen(r)
		}
		at = end
		return units
	}
	for _, r := range q.Highlight(text) {
		found = append(found, [2]int{upTo(r.Start), upTo(r.End)})
	}
	return found
}
