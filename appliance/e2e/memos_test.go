package e2e

import (
	"encoding/json"
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

// supplierMemo is a sound memo. more overrides its fields.
func supplierMemo(more ...Object) Use {
	memo := Object{
		"question": "Which supplier should we renew with?", "criteria": []Object{{"name": "Preço", "weight": 0.1}, {"name": "Quality", "weight": "0,2"}},
		"options": []Object{
			{"name": "Acme", "pros": []string{"Cheapest quote"}, "cons": []string{"Two late deliveries"}, "scores": Object{"preco": 9, "Quality": "6.5"}},
			{"name": "Apex", "pros": []string{"No defects in a year"}, "cons": []string{"Costs 12% more"}, "scores": Object{"Preço": 6, "quality": 8.7}},
		},
		"recommendation": "apex", "rationale": "Defects cost more than the difference in price.", "confidence": "high",
		"risks": []string{"Apex may raise its prices"}, "sources": []string{"quotes.xlsx"},
	}
	for _, fields := range more {
		maps.Copy(memo, fields)
	}
	return Use{Tool: "submit_decision_memo", Arguments: memo}
}

// memoFrom has a task deliver one memo, and returns the paths of both.
func memoFrom(c *Client, task Object) (memo, path string) {
	c.T.Helper()
	path = c.Assign("clerk", task)
	c.Await(path, "done")
	found := c.Get("/api/memos?task=" + number(path))
	require.Len(c.T, found.Get("items").Array(), 1, c.Get(path+"/events").Body)
	return "/api/memos/" + found.Get("items.0.id").Str, path
}

func followUpOf(c *Client) (asked Response) {
	c.T.Helper()
	Until(c.T, func() bool {
		asked = Response{Result: c.Get("/api/decisions?mine=true").Get(`items.#(kind=="memo_outcome")`)}
		return asked.Exists()
	}, func() string { return "no follow-up" })
	return asked
}

func (c *company) memoRows() []row {
	made := func(task Object) string {
		memo, _ := memoFrom(c.author, task)
		return memo[len("/api/memos/"):]
	}
	fresh := func(*Client) string {
		return made(Object{"body": c.driver.Plan(supplierMemo(Object{"question": "planted-team-text"}))})
	}
	// Each is used until a caller gets through.
	until := func(field string, prepare func(id string)) func(*Client) string {
		var id string
		return func(*Client) string {
			if id == "" || c.Get("/api/memos/"+id).Get(field).Exists() {
				id = fresh(nil)
				prepare(id)
			}
			return id
		}
	}
	c.author.Must(put, "/api/projects/memos", Object{"confidential": true, "team": "finance"})
	c.hidden["/api/memos/{id}"] = []string{made(Object{"project": "memos", "body": c.driver.Plan(supplierMemo(Object{"question": planted}))})}
	choice := Object{"option": "Acme", "follow_up_days": 0}
	return []row{
		{route: "GET /api/memos/{id}", may: seers, at: fresh(nil)},
		{route: "GET /api/memos", may: members},
		{route: "POST /api/memos/{id}/decide", may: seers, at: until("decision", func(string) {}), body: choice},
		{route: "POST /api/memos/{id}/outcome", may: seers, body: Object{"outcome": "good"}, at: until("outcome", func(id string) { c.Must(post, "/api/memos/"+id+"/decide", choice) })},
		{route: "GET /api/employees/{slug}/decision-record", may: seers, at: "clerk"},
		{route: "GET /api/employees/{slug}/critic", may: seers, at: "clerk"},
		{route: "PUT /api/employees/{slug}/critic", may: managers, at: "clerk", body: Object{"mode": "auto"}},
	}
}

// The marker is only in a person's note, which the task's journal does not have.
func plantInMemos(p *planter) {
	memo, task := memoFrom(p.author, Object{"body": p.driver.Plan(supplierMemo())})
	p.tasks = append(p.tasks, task)
	p.author.Must(post, memo+"/decide", Object{"option": "other", "note": "We hired " + markerName})
}

func TestAMemoIsTotalledByCodeAndSentBackOnce(t *testing.T) {
	t.Parallel()
	s := Start(t)
	driver := Drive(s.Model)
	memo, task := memoFrom(s.Client, Object{"body": driver.Plan(supplierMemo())})
	assert.Equal(t, `[["7.33","7.8"],[false,true],["33.3","66.7"],"Apex",[]]`, s.Get(memo).Get("[options.#.total,options.#.highest,criteria.#.share,recommendation,critic_notes]").Raw)
	assert.Contains(t, s.Results(task)[0], "Apex: 7.8 of 10")
	assert.Contains(t, s.Get(task+"/files/decision-memo-which-supplier-should-we-renew-with.md").Body, "| Total |  | 7.33 | 7.8 |")

	option := func(name string, score any) Object { return Object{"name": name, "scores": Object{"Cost": score}} }
	weak := func(options ...Object) Use {
		return supplierMemo(Object{"criteria": []Object{{"name": "Cost", "weight": "40%"}}, "options": options, "risks": []string{" "}, "sources": []string{}})
	}
	poor := weak(option("Acme", "7.001"), option("Apex", 7))
	memo, task = memoFrom(s.Client, Object{"body": driver.Plan(
		weak(option("Acme", 11), option("Apex", 7)), weak(option("Acme", "1e9"), option("Apex", 7)), weak(option("APEX", 1), option("Apex", 7)),
		weak(option("Apex", 7)), weak(option("A", 1), option("B", 7)), weak(option("Apex", 1), Object{"name": "B", "scores": Object{"Cost": 1, "Speed": 2}}), poor, poor)})
	for i, want := range []string{"from 0 to 10", "from 0 to 10", "there twice", "from 2 to", "one of the options", "and no other", "sent the memo back", "is delivered"} {
		assert.Contains(t, s.Results(task)[i], want)
	}
	assert.Equal(t, `[2,["7.001","7"],["not_highest","no_sources","no_risks","no_cons","one_criterion"],5]`, s.Get(memo).Get("[version,options.#.total,critic_notes.#.code,sent_back.#]").Raw)

	// An employee that does not try again loses nothing.
	memo, _ = memoFrom(s.Client, Object{"body": driver.Plan(poor)})
	assert.EqualValues(t, 5, s.Get(memo).Get("critic_notes.#").Int())
	memo, _ = memoFrom(s.Client, Object{"body": driver.Plan(supplierMemo(Object{"recommendation": "Acme", "why_not_highest": "The budget is frozen."}))})
	assert.Equal(t, `[1,[]]`, s.Get(memo).Get("[version,critic_notes]").Raw)

	s.Must(put, "/api/employees/clerk/critic", Object{"mode": "off"})
	s.Must(put, "/api/site", Object{"language": "pt-BR"})
	memo, task = memoFrom(s.Client, Object{"body": driver.Plan(poor)})
	assert.Equal(t, `[1,[]]`, s.Get(memo).Get("[version,critic_notes]").Raw)
	assert.Contains(t, s.Get(task+"/files/memorando-de-decisao-which-supplier-should-we-renew-with.md").Body, "7,001")
	page := s.Get("/api/memos?limit=3")
	assert.Len(t, s.Get("/api/memos?limit=3&after="+page.Get("next").Str).Get("items").Array(), 2)
}

func TestAMemoThatWentBackIsReplacedOnlyByItsNextVersion(t *testing.T) {
	t.Parallel()
	turn := func(memos ...Object) Reply {
		var pairs []string
		for _, memo := range memos {
			arguments, err := json.Marshal(supplierMemo(memo).Arguments)
			require.NoError(t, err)
			pairs = append(pairs, "submit_decision_memo", string(arguments))
		}
		return Call(pairs...)
	}
	const long = "Which of the suppliers should we choose for the coming financial year for "
	filler := Object{"question": "Paper?", "risks": []string{"None."}, "sources": []string{"Não há"}, "recommendation": "Acme", "why_not_highest": "N/A"}
	s := Start(t, turn(filler, Object{"question": long + "toner?"}), Say("Done."),
		turn(Object{"question": long + "ink?"}), turn(Object{"question": "Pens?", "risks": []string{}}), turn(Object{"question": "Who supplies pens?"}), Say("Done."))
	task := s.Assign("clerk", work)
	s.Await(task, "done")
	assert.Equal(t, `[[],["not_highest","no_sources","no_risks"]]`, s.Get("/api/memos").Get("items.#.critic_notes.#.code").Raw)

	s.Must(post, task+"/messages", Object{"text": "Now the rest."})
	s.Await(task, "done")
	assert.Equal(t, []string{"Who supplies pens?", long + "ink?", long + "toner?", "Paper?"}, Strings(s.Get("/api/memos").Get("items.#.question")))
	const file = "/files/decision-memo-which-of-the-suppliers-should-we-choose-for-the-coming-finan"
	assert.Contains(t, s.Get(task+file+".md").Body, "toner?")
	assert.Contains(t, s.Get(task+file+"_2.md").Body, "ink?")
}

func TestPromiseAMemoWaitsForItsSecondModel(t *testing.T) {
	t.Parallel()
	arguments, err := json.Marshal(supplierMemo().Arguments)
	require.NoError(t, err)
	submit := Call("submit_decision_memo", string(arguments))
	s, second := Start(t, submit, submit, Say("Done.")), NewModel(t, Say(`{"notes":[{"text":"Freight is left out.","serious":true}]}`))
	s.Must(put, "/api/models/second", Object{"kind": "ollama", "urls": []string{second.URL}, "model": "scripted", "max_classification": "internal"})
	refused(t, 400, s.Do(put, "/api/employees/clerk/critic", Object{"model": "none"}))
	refused(t, 403, s.Add("operator", "operator").Do(put, "/api/employees/clerk/critic", Object{"model": "second"}))
	s.Must(put, "/api/employees/clerk/critic", s.Must(put, "/api/employees/clerk/critic", Object{"model": "second"}).Body)

	second.Down()
	task := s.Assign("clerk", work)
	awaitReason(s.Client, task, "unreachable")
	second.Up()
	s.Advance(day)
	assert.Contains(t, s.Results(task)[0], "Freight is left out.")
	assert.Equal(t, `[2,["model"]]`, s.Get("/api/memos").Get("items.0.[version,critic_notes.#.code]").Raw)
	assert.Contains(t, second.Turns()[0].Last(), "| Total |  | 7.33 | 7.8 |")

	second.Script(Say("I like it."))
	memo, _ := memoFrom(s.Client, work)
	assert.Contains(t, s.Get(memo).Get("critic_notes.0.text").Str, "could not be read")
	turns := len(second.Turns())
	s.Must(put, "/api/projects/deal", Object{"team": "finance", "classification": "confidential"})
	memo, _ = memoFrom(s.Client, Object{"body": "Choose.", "project": "deal"})
	assert.Contains(t, s.Get(memo).Get("critic_notes.0.text").Str, "classification")
	assert.Len(t, second.Turns(), turns)
}

func TestPromiseADecisionIsFollowedUpAndCountedForItsReaders(t *testing.T) {
	t.Parallel()
	s := Start(t)
	driver := Drive(s.Model)
	kim, lee := s.Add("kim", "operator", "finance"), s.Add("lee", "member", "finance")
	kim.Must(put, "/api/projects/deal", Object{"confidential": true, "team": "finance"})
	ask := func(project string) string {
		memo, _ := memoFrom(kim, Object{"body": driver.Plan(supplierMemo()), "project": project})
		return memo
	}
	private, followed, overruled, left := ask("deal"), ask(""), ask(""), ask("")
	refused(t, 409, kim.Do(post, followed+"/outcome", Object{"outcome": "good"}))
	refused(t, 400, kim.Do(post, followed+"/decide", Object{"option": "Nobody"}))
	refused(t, 400, kim.Do(post, followed+"/decide", Object{"option": "other"}))
	refused(t, 409, kim.Do(post, followed+"/decide", Object{"option": "Apex", "version": 2}))
	lee.Must(post, followed+"/decide", Object{"option": "Apex", "follow_up_days": 2})
	refused(t, 409, kim.Do(post, followed+"/decide", Object{"option": "Acme"}))
	kim.Must(post, private+"/decide", Object{"option": "Apex", "follow_up_days": 1})
	kim.Must(post, overruled+"/decide", Object{"option": "Acme", "follow_up_days": 0})
	kim.Must(post, overruled+"/outcome", Object{"outcome": "bad"})
	assert.EqualValues(t, 1, s.Get("/api/memos?pending=true").Get("items.#").Int())
	lee.Must(post, left+"/decide", Object{"option": "other", "note": "Neither.", "follow_up_days": 3})

	s.Restart()
	s.Advance(day)
	asked := followUpOf(kim)
	assert.Empty(t, s.Get("/api/decisions").Get("items").Array(), "not even an admin learns of it")
	assert.Empty(t, lee.Get("/api/decisions").Get("items").Array())
	kim.Must(post, private+"/outcome", Object{"outcome": "mixed"})
	refused(t, 409, kim.Decide(asked, "good"))

	s.Advance(day)
	ok(t, lee.Decide(followUpOf(lee), "good", Object{"note": "No defects since."}))
	assert.Equal(t, `["good","No defects since.","`+lee.ID+`"]`, kim.Get(followed).Get("outcome.[result,note,by]").Raw)
	refused(t, 409, kim.Do(post, followed+"/outcome", Object{"outcome": "bad"}))

	s.Must(patch, "/api/members/"+lee.ID, Object{"active": false})
	s.Advance(day)
	asked = followUpOf(kim)
	assert.Equal(t, left, "/api/memos/"+asked.Get("effect.target").Str[len("memo/"):])

	const record = "/api/employees/clerk/decision-record"
	assert.JSONEq(t, `{"memos":4,"decided":4,"followed":2,"good":1,"mixed":1,"bad":0}`, kim.Get(record).Body)
	counted := `{"memos":3,"decided":3,"followed":1,"good":1,"mixed":0,"bad":0}`
	assert.JSONEq(t, counted, s.Get(record).Body)

	// Retention takes the memos, the open question and the answered one's note, and leaves the counts.
	awaitTimers(s)
	s.Must(put, "/api/governance", Object{"retention_days": Object{"internal": 1}})
	s.Advance(day)
	Until(t, func() bool {
		return kim.Get("/api/decisions?mine=true").Get("items.#").Int() == 0 && kim.Get("/api/memos").Get("items.#").Int() == 0
	},
		func() string { return kim.Get("/api/memos").Body })
	assert.JSONEq(t, counted, s.Get(record).Body)
}
