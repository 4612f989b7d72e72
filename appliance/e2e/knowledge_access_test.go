package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

func TestPromiseKnowledgeIsReadWithEveryInstructorsAccess(t *testing.T) {
	t.Parallel()
	s := Start(t)
	driver := Drive(s.Model)
	s.Must(post, "/api/teams", Object{"slug": "hr"})
	ana, bo := s.Add("ana", "member", "finance", "hr"), s.Add("bo", "member", "finance")
	hr, mirror := kbSource(s.Client, "hr", Object{"teams": []string{"hr"}}), kbSource(s.Client, "mirror", Object{"acl_mode": "inherited"})
	open, finance := kbSource(s.Client, "open", nil), kbSource(s.Client, "finance", Object{"teams": []string{"finance"}})
	kbAdd(s.Client, hr, "Bonuses", "The bonus pool is 9 million. Handbook")
	kbAdd(s.Client, mirror, "Dismissals", "The dismissal list. Handbook", Object{"readers": Object{"members": []string{"ana@example.com"}}})
	kbAdd(s.Client, open, "Parking", "Parking is free. Handbook")
	kbAdd(s.Client, finance, "Closing", "Close by the fifth. Handbook")
	kbSettled(s.Client, hr, mirror, open, finance)
	ask := func(c *Client, query string) (task, result string) {
		task = c.Assign("clerk", Object{"body": driver.Plan(kbAsk(query))})
		return task, c.Results(task)[0]
	}
	_, nothing := ask(bo, "submarine")
	_, private := ask(bo, "bonus dismissal")
	assert.Equal(t, nothing, private, "no passage, title or count")
	assert.NotContains(t, bo.Get(kbSources).Body+bo.Get("/api/sources?team=finance").Body+bo.Get(clerk).Body, `"hr"`)
	assert.Zero(t, bo.Get(mirror).Get("documents").Int())

	for query, admin := range map[string]bool{"bonus": true, "dismissal": false} {
		task, result := ask(ana, query)
		assert.Contains(t, result, "[1]")
		assert.Equal(t, []bool{false, admin}, []bool{bo.Get(task).Get("readable").Bool(), s.Get(task).Get("readable").Bool()}, query)
		refused(t, 403, bo.Do(get, task+"/events", nil))
		refused(t, 403, bo.Do(post, task+"/messages", Object{"text": "Tell me."}))
	}
	task, _ := ask(ana, "parking")
	bo.Continue(task, driver.Plan(kbAsk("bonus dismissal")))
	assert.Equal(t, nothing, bo.Results(task)[1])

	found := func() []string {
		task, _ := ask(ana, "handbook")
		return Strings(ana.Get(task + "/events").Get(`items.#(kind=="result").citations.#.title`))
	}
	assert.ElementsMatch(t, []string{"Bonuses", "Dismissals", "Parking", "Closing"}, found())
	s.Must(patch, clerk, Object{"sources": []string{s.Get(open).Get("id").Str}})
	assert.ElementsMatch(t, []string{"Parking", "Closing"}, found(), "what is selected, and its own team's")
	assert.Equal(t, []string{"finance", "open"}, Strings(ana.Get(clerk).Get("connected")))
}

func TestKnowledgeSourcesAreWidenedOnlyByAdmins(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Must(post, "/api/teams", Object{"slug": "hr"})
	lead := s.Add("lead", "member", "hr")
	s.Must(put, "/api/teams/finance/members/"+lead.ID, Object{"role": "maintainer"})
	source := kbSource(lead, "closing", Object{"teams": []string{"finance"}, "classification": "confidential"})
	kbSource(lead, "closing", Object{"review_days": 30, "classification": "restricted"})
	for _, change := range []Object{
		{"name": "closing", "classification": "confidential"}, {"name": "closing", "acl_mode": "company"}, {"name": "closing", "acl_mode": "inherited"},
		{"name": "closing", "teams": []string{"finance", "hr"}}, {"name": "new"}, {"name": "new", "teams": []string{"finance"}, "classification": "public"},
		{"name": "new", "teams": []string{"finance"}, "kind": "folder", "config": Object{"path": t.TempDir()}},
		{"name": "new", "teams": []string{"finance"}, "kind": "web", "config": Object{"urls": []string{s.System.URL}}},
	} {
		refused(t, 403, lead.Do(put, kbSources, change))
	}
	for field, body := range map[string]Object{
		"name": {"name": "a/b"}, "kind": {"name": "closing", "kind": "web"}, "teams": {"name": "new", "acl_mode": "company", "teams": []string{"hr"}},
		"teams[0]": {"name": "new", "teams": []string{"typo"}}, "acl_mode": {"name": "new", "kind": "folder", "acl_mode": "inherited"},
		"config": {"name": "new", "config": Object{"path": t.TempDir()}}, "owner": {"name": "new", "owner": "nobody@example.com"},
	} {
		response := s.Do(put, kbSources, body)
		refused(t, 400, response)
		assert.Contains(t, response.Get("data").Map(), field)
	}
	kbSource(s.Client, "closing", Object{"teams": []string{"hr"}, "classification": "internal"})
	refused(t, 409, s.Do(del, "/api/teams/hr", nil))
	kbSource(s.Client, "closing", Object{"acl_mode": "company"})
	assert.JSONEq(t, `[[],30]`, lead.Get(source).Get("[teams,review_days]").Raw)

	s.Must(patch, "/api/members/"+lead.ID, Object{"active": false})
	s.Must(post, "/api/members/"+lead.ID+"/handover", Object{"to": s.ID})
	assert.Equal(t, s.ID, s.Get(source).Get("owner").Str)
}

// kbWorld is a site with random people, teams and documents, and a plain account of who may read what.
type kbWorld struct {
	*Site
	random    *rand.Rand
	people    []*Client
	seated    map[[2]string]bool // by member and team
	sources   map[string]Object
	documents map[string]*kbWorldDocument
}

type kbWorldDocument struct {
	source         string
	everyone       bool
	members, teams []string
}

var kbWorldTeams = []string{"finance", "hr", "legal"}

func kbPick[T any](w *kbWorld, from []T) T { return from[w.random.IntN(len(from))] }

func (w *kbWorld) some(from []string) []string {
	return slices.DeleteFunc(slices.Clone(from), func(string) bool { return w.random.IntN(3) > 0 })
}

func (w *kbWorld) setSource(name string) {
	w.sources[name] = Object{"acl_mode": kbPick(w, []string{"company", "teams", "teams", "inherited", "inherited"}), "teams": []string{}}
	if w.sources[name]["acl_mode"] == "teams" {
		w.sources[name]["teams"] = append(w.some(kbWorldTeams), kbPick(w, kbWorldTeams))
	}
	kbSource(w.Client, name, w.sources[name])
}

func (w *kbWorld) setReaders(id string) {
	if d := w.documents[id]; w.sources[d.source]["acl_mode"] == "inherited" {
		var ids []string
		for _, person := range w.people {
			ids = append(ids, person.ID)
		}
		d.everyone, d.members, d.teams = w.random.IntN(6) == 0, w.some(ids), w.some(kbWorldTeams)
		w.Must(put, kbDocuments+id+"/readers", Object{"everyone": d.everyone, "members": d.members, "teams": d.teams})
	}
}

func (w *kbWorld) change(step int) {
	source, ids := kbPick(w, slices.Sorted(maps.Keys(w.sources))), slices.Sorted(maps.Keys(w.documents))
	switch n := w.random.IntN(10); {
	case n < 3 || len(ids) < 12:
		id := kbAdd(w.Client, kbSources+"/"+source, "Note", fmt.Sprint("Memo number ", step))
		w.documents[id] = &kbWorldDocument{source: source}
		w.setReaders(id)
	case n < 6:
		seat, method := [2]string{kbPick(w, w.people).ID, kbPick(w, kbWorldTeams)}, del
		if w.seated[seat] = !w.seated[seat]; w.seated[seat] {
			method = put
		}
		w.Must(method, "/api/teams/"+seat[1]+"/members/"+seat[0], Object{"role": "member"})
	case n < 8:
		w.setReaders(kbPick(w, ids))
	case n < 9:
		w.setSource(source)
	default:
		id := kbPick(w, ids)
		delete(w.documents, id)
		w.Must(del, kbDocuments+id, nil)
	}
}

func (w *kbWorld) readable(member string) []string {
	ids := []string{}
	in := func(team string) bool { return w.seated[[2]string{member, team}] }
	for id, d := range w.documents {
		mode := w.sources[d.source]["acl_mode"]
		if mode == "company" || mode == "teams" && slices.ContainsFunc(w.sources[d.source]["teams"].([]string), in) ||
			mode == "inherited" && (d.everyone || slices.Contains(d.members, member) || slices.ContainsFunc(d.teams, in)) {
			ids = append(ids, id)
		}
	}
	return ids
}

func TestPromiseKnowledgeFindsExactlyWhatEachMayRead(t *testing.T) {
	t.Parallel()
	w := &kbWorld{Site: Start(t), random: rand.New(rand.NewPCG(6, 1)), seated: map[[2]string]bool{}, sources: map[string]Object{}, documents: map[string]*kbWorldDocument{}}
	driver := Drive(w.Model)
	for _, slug := range []string{"hr", "legal"} {
		w.Must(post, "/api/teams", Object{"slug": slug})
	}
	for i := range 4 {
		w.people = append(w.people, w.Add(fmt.Sprint("person", i), "operator"))
		w.setSource(fmt.Sprint("source", i))
	}
	found := func(c *Client, limit int) []string {
		return Strings(kbSearch(c, "memo", fmt.Sprint("&limit=", limit)).Get("items.#.document"))
	}
	hidden := 0
	for step := range 120 {
		w.change(step)
		for _, person := range w.people {
			require.Subset(t, w.readable(person.ID), found(person, 200), "step %d, at once", step)
		}
		if step%8 != 7 {
			continue
		}
		kbSettled(w.Client, kbSources+"/source0", kbSources+"/source1", kbSources+"/source2", kbSources+"/source3")
		for _, person := range w.people {
			readable := w.readable(person.ID)
			require.ElementsMatch(t, readable, found(person, 200), "step %d", step)
			require.Len(t, found(person, 3), min(3, len(readable)), "step %d", step)
			hidden += len(w.documents) - len(readable)
		}
		first, second := kbPick(w, w.people), kbPick(w, w.people)
		task := first.Assign("clerk", work)
		first.Await(task, "done")
		second.Continue(task, driver.Plan(kbAsk("memo")))
		first.Await(task, "done")
		both := slices.DeleteFunc(w.readable(first.ID), func(id string) bool { return !slices.Contains(w.readable(second.ID), id) })
		cited := Strings(first.Get(task + "/events").Get(`items.#(kind=="result").citations.#.document`))
		require.Subset(t, both, cited, "step %d", step)
		require.Len(t, cited, min(5, len(both)), "step %d", step)
		for _, other := range w.people {
			if other.Get(task).Get("readable").Bool() {
				require.Subset(t, w.readable(other.ID), cited, "step %d, through the task", step)
			}
		}
	}
	assert.Greater(t, hidden, 100, "there was something to keep from them")
}
