package knowledge

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/tools/knowledge/index"
)

const (
	keptGaps      = 5000
	mostWordings  = 5
	sameGapShares = 0.5
)

// Gap is questions about one thing that the knowledge base did not answer.
type Gap struct {
	ID       store.ID  `json:"id"`
	Question string    `json:"question" doc:"The latest wording"`
	Others   []string  `json:"others" doc:"Some other wordings"`
	Count    int       `json:"count"`
	Last     time.Time `json:"last"`
	Answered bool      `json:"answered" doc:"The caller's own search now finds an answer"`
	terms    []string
	ids      []store.ID
}

// question is one that went unanswered. Who asked is not kept.
type question struct {
	id, task store.ID
	at       time.Time
	sources  []string
	text     string
}

const selectQuestions = `SELECT id, task, at, sources, question FROM knowledge_gaps `

func questionFields(q *question) []any {
	return []any{&q.id, &q.task, store.Millis{To: &q.at}, store.JSON{To: &q.sources}, &q.text}
}

// unsavedGaps keeps a search from waiting for the disk.
type unsavedGaps struct {
	added     signal
	saving    sync.Mutex
	mu        sync.Mutex
	questions []question
}

func (l *Library) noteGap(text string, task store.ID, searched []*Source) {
	q := question{task: task, at: l.Now(), text: oneLine(text), sources: []string{}}
	for _, s := range searched {
		q.sources = append(q.sources, s.ID)
	}
	l.gaps.mu.Lock()
	defer l.gaps.mu.Unlock()
	l.gaps.questions = append(l.gaps.questions, q)
	l.gaps.added.send()
}

func (l *Library) saveGaps() error {
	l.gaps.saving.Lock()
	defer l.gaps.saving.Unlock()
	l.gaps.mu.Lock()
	questions := l.gaps.questions
	l.gaps.questions = nil
	l.gaps.mu.Unlock()
	if len(questions) == 0 {
		return nil
	}
	return l.DB.Write(func(tx *store.Tx) (err error) {
		var last store.ID
		for _, q := range questions {
			last, err = tx.Insert(`INSERT INTO knowledge_gaps (task, at, sources, question) VALUES (?, ?, ?, ?)`, q.task, q.at.UnixMilli(), store.JSON{To: q.sources}, q.text)
			if err != nil {
				return err
			}
		}
		return tx.Exec(`DELETE FROM knowledge_gaps WHERE id <= ?`, last-keptGaps)
	})
}

// seesQuestion goes by the task as it is now, since it may have read something restricted after it asked.
func (l *Library) seesQuestion(m *people.Member, q question) bool {
	if !m.Administers() && !slices.ContainsFunc(q.sources, func(id string) bool { return l.manages(m, l.sources.ByID(id)) }) {
		return false
	}
	if q.task == 0 {
		return true
	}
	t, err := l.Tasks.Get(q.task)
	return err == nil && len(t.Sources) == 0 && !t.Level.Above(label.Internal) && l.Access.Reads(m, &t.Scope)
}

// listGaps groups the questions that a member may see, the most asked first.
func (l *Library) listGaps(m *people.Member) ([]*Gap, error) {
	if err := l.saveGaps(); err != nil {
		return nil, err
	}
	questions, err := store.All(l.DB, questionFields, selectQuestions+`ORDER BY id DESC`)
	gaps, byTerm := []*Gap{}, map[string][]*Gap{}
	for _, q := range questions {
		terms := index.Query{Words: q.text}.Terms()
		if len(terms) == 0 || !l.seesQuestion(m, q) {
			continue
		}
		gap := closest(terms, byTerm)
		if gap == nil {
			gap = &Gap{ID: q.id, Question: q.text, Last: q.at, terms: terms}
			gaps = append(gaps, gap)
			for _, term := range terms {
				byTerm[term] = append(byTerm[term], gap)
			}
		}
		gap.Count, gap.ids = gap.Count+1, append(gap.ids, q.id)
		if q.text != gap.Question && !slices.Contains(gap.Others, q.text) && len(gap.Others) < mostWordings {
			gap.Others = append(gap.Others, q.text)
		}
	}
	slices.SortStableFunc(gaps, func(a, b *Gap) int { return cmp.Compare(b.Count, a.Count) })
	return gaps, err
}

// closest finds the gap that shares most of its words with a question, if any shares enough.
func closest(terms []string, byTerm map[string][]*Gap) (best *Gap) {
	shared, bestShare := map[*Gap]int{}, 0.0
	for _, term := range terms {
		for _, gap := range byTerm[term] {
			shared[gap]++
			share := float64(shared[gap]) / float64(len(terms)+len(gap.terms)-shared[gap])
			if share >= sameGapShares && share > bestShare {
				best, bestShare = gap, share
			}
		}
	}
	return best
}

func (l *Library) registerGapRoutes() {
	api.Handle(l.API, api.Route{Pattern: "GET /api/knowledge/gaps", Summary: "List the questions that the caller's sources did not answer, grouped"},
		func(ctx context.Context, m *people.Member, in *api.Paging) (*api.Body[api.Page[*Gap]], error) {
			gaps, err := l.listGaps(m)
			gaps = gaps[slices.IndexFunc(gaps, func(gap *Gap) bool { return gap.ID == in.After.ID })+1:]
			page := api.PageOf(gaps, in.Limit, func(gap *Gap) string { return gap.ID.String() })
			for i := 0; i < len(page.Items) && err == nil; i++ {
				var hits []hit
				s := &search{Query: index.Query{Words: page.Items[i].Question, Limit: shownToModel}, askers: []*people.Member{m}}
				hits, err = l.find(ctx, s, l.searchable(s))
				page.Items[i].Answered = answered(hits)
			}
			return api.Answer(page, err)
		})
	api.Handle(l.API, api.Route{Pattern: "DELETE /api/knowledge/gaps/{id}", Summary: "Close a gap"},
		func(_ context.Context, m *people.Member, in *api.ByID) (*api.None, error) {
			gaps, err := l.listGaps(m)
			i := slices.IndexFunc(gaps, func(gap *Gap) bool { return slices.Contains(gap.ids, in.Key.ID) })
			if i < 0 {
				return nil, cmp.Or(err, fault.NotFound("gap"))
			}
			return nil, l.closeGap(m.ID, "closed", gaps[i].ids...)
		})
}

func (l *Library) closeGap(actor, action string, ids ...store.ID) error {
	return l.DB.Write(func(tx *store.Tx) error {
		entry := audit.Entry{Actor: actor, Action: "knowledge_gap." + action, Subject: "knowledge_gap/" + ids[0].String(), Detail: fmt.Sprint("questions=", len(ids))}
		return cmp.Or(tx.Exec(`DELETE FROM knowledge_gaps WHERE id IN (SELECT CAST(value AS INTEGER) FROM json_each(?))`, store.JSON{To: ids}), l.Log.Append(tx, entry))
	})
}
