package e2e

import (
	"maps"
	"path"
	"testing"

	"github.com/stretchr/testify/require"

	"deskhand/app/core/store"
	"deskhand/app/work/mywork"
	. "deskhand/appliance/harness"
)

const payables = "/api/queues/payables"

// helpDesk is a site whose team finance has the queue payables, a maintainer and two members. asker is in no team.
type helpDesk struct {
	*Site
	lead, ana, bruno, asker *Client
}

func newHelpDesk(t *testing.T, categories []Object, script ...Reply) *helpDesk {
	t.Parallel()
	d := &helpDesk{Site: Start(t, script...)}
	d.lead, d.ana, d.bruno, d.asker = d.Add("lead", "member"), d.Add("ana", "member", "finance"), d.Add("bruno", "member", "finance"), d.Add("asker", "member")
	d.Must(put, "/api/teams/finance/members/"+d.lead.ID, Object{"role": "maintainer"})
	d.lead.Must(put, payables, Object{"name": "Payables", "team": "finance", "categories": append([]Object{}, categories...), "default_category": "General"})
	return d
}

// forClerk is a queue whose every request goes to the employee clerk.
func forClerk(evidence Object) []Object {
	return []Object{{"name": "General", "employees": []string{"clerk"}, "evidence": evidence}}
}

func itemPath(item Response) string { return "/api/work-items/" + item.Get("id").Str }

func sendItem(c *Client, title string, more ...Object) string {
	c.T.Helper()
	request := Object{"title": title}
	for _, fields := range more {
		maps.Copy(request, fields)
	}
	return itemPath(c.Must(post, payables+"/items", request))
}

// actOn sends an action. more are pairs of a field and its value.
func actOn(c *Client, item, action string, more ...string) Response {
	c.T.Helper()
	body := Object{"action": action}
	for i := 0; i < len(more); i += 2 {
		body[more[i]] = more[i+1]
	}
	return c.Do(post, item, body)
}

func awaitItem(c *Client, item, status string) (view Response) {
	c.T.Helper()
	Until(c.T, func() bool { view = c.Get(item); return view.Get("status").Str == status }, func() string { return view.Body })
	return view
}

func itemTask(item Response) string { return "/api/tasks/" + item.Get("task").Str }

func itemTitles(c *Client, query string) []string {
	c.T.Helper()
	return Strings(c.Get("/api/work-items?" + query).Get("items.#.title"))
}

// makeItem does what a playbook or a meeting does.
func makeItem(s *Site, terms mywork.Terms) (item string) {
	s.T.Helper()
	terms.Origin = mywork.Origin{Kind: "test", ID: "1"}
	require.NoError(s.T, s.Inner.DB.Write(func(tx *store.Tx) error {
		it, err := s.Inner.Items.Create(tx, "", mywork.New{Terms: terms})
		if err == nil {
			item = "/api/work-items/" + it.ID.String()
		}
		return err
	}))
	return item
}

func (c *company) queueRows() []row {
	const (
		keepers = admins + "operator maintainer "
		team    = keepers + "teammate "
		viewers = team + "auditor reader "
	)
	queue := Object{"team": "finance", "categories": []Object{{"name": "Any", "keywords": []string{"planted-team-text"}}}}
	c.Must(put, payables, queue)
	c.Must(put, "/api/queues/inside", Object{"team": "finance", "team_only": true, "name": "planted-team-text"})
	made := func(*Client) string {
		return path.Base(sendItem(c.author, "planted-team-text", Object{"files": []Object{Attach("a.txt", "planted-team-text")}}))
	}
	started := func(*Client) string {
		id := made(nil)
		actOn(c.author, "/api/work-items/"+id, "start")
		return id
	}
	attached := func(*Client) string {
		id := made(nil)
		c.author.Must(post, "/api/work-items/"+id+"/files?name=b.txt", "x")
		return id + " b.txt"
	}
	item := made(nil)
	c.hidden["/api/work-items/{id}"] = []string{path.Base(makeItem(c.Site, mywork.Terms{Title: planted, Requester: c.author.ID}))}
	return []row{
		{route: "GET /api/queues", may: members},
		{route: "GET /api/queues/{slug}", may: members, at: "payables"},
		{route: "GET /api/queues/{slug}", may: viewers, at: "inside"},
		{route: "GET /api/queues/{slug}/board", may: viewers, at: "payables"},
		{route: "PUT /api/queues/{slug}", may: keepers, at: "payables", body: Object{"name": "Payables"}},
		{route: "PUT /api/queues/{slug}", may: keepers, at: func(*Client) string { return c.fresh() }, body: queue},
		{route: "DELETE /api/queues/{slug}", may: keepers, at: c.made("/api/queues/", queue)},
		{route: "POST /api/queues/{slug}/items", may: members, at: "payables", body: Object{"title": "Help."}},
		{route: "POST /api/queues/{slug}/items", may: team, at: "inside", body: Object{"title": "Help."}},
		{route: "POST /api/queues/{slug}/next", may: team, at: "inside"},
		{route: "POST /api/queues/{slug}/intake-token", may: adminsInPerson + "operator maintainer", at: "payables"},
		{route: "DELETE /api/queues/{slug}/intake-token", may: keepers, at: "payables"},
		{route: "POST /hooks/queues/{slug}", may: nobody, at: "payables", body: Object{"title": "Help."}},
		{route: "GET /api/work-items", may: members},
		{route: "GET /api/work-items", may: members, at: "?queue=payables"},
		{route: "GET /api/work-items", may: viewers, at: "?queue=inside"},
		{route: "GET /api/work-items/{id}", may: viewers, at: item},
		{route: "GET /api/work-items/{id}/events", may: viewers, at: item},
		{route: "GET /api/work-items/{id}/files/{name}", may: viewers, at: item + " a.txt"},
		{route: "POST /api/work-items/{id}", may: team, at: item, body: Object{"action": "note", "note": "Seen."}},
		{route: "POST /api/work-items/{id}", may: keepers, at: made, body: Object{"action": "cancel"}},
		{route: "POST /api/work-items/{id}/files", may: team, at: item + "?name=b.txt", body: Object{}},
		{route: "DELETE /api/work-items/{id}/files/{name}", may: team, at: attached},
		{route: "POST /api/work-items/{id}/review-request", may: keepers, at: started, body: Object{"employee": "clerk"}},
	}
}

// Each item has the marker in one place only.
func plantInWorkItems(p *planter) {
	p.Must(put, payables, Object{"team": "finance"})
	sendItem(p.author, "Pay "+markerName)
	sendItem(p.author, "Pay her.", Object{"body": "Write to\n" + markerAddress})
	sendItem(p.author, "Pay her.", Object{"files": []Object{Attach(markerName+".txt", "Nothing.")}})
	p.author.Must(post, sendItem(p.author, "Pay her.")+"/files?name=proof.txt", markerName)
	ok(p.t, actOn(p.author, sendItem(p.author, "Pay her."), "note", "note", "She is "+markerName))
	ok(p.t, actOn(p.author, sendItem(p.author, "Pay her."), "done", "result", "Paid "+markerName))
}
