package e2e

import (
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

const lateFee = "/api/calculators/late-fee"

// feeAt is a fine of so many percent, and interest of 1% a month by the day. Its case holds for a fine of 2.
func feeAt(percent string, more ...Object) Object {
	fee := Object{
		"title":  "Late fee",
		"inputs": []Object{{"name": "amount"}, {"name": "due", "type": "date"}, {"name": "paid", "type": "date"}},
		"steps": []Object{
			{"name": "days", "formula": "max(days_between(due, paid), 0)"},
			{"name": "fee", "formula": "round(pct(amount, " + percent + ") + pct(amount, 1) / 30 * days, 2) if days > 0 else 0"},
		},
		"cases": []Object{{"inputs": Object{"amount": 1000, "due": "2027-01-10", "paid": "2027-01-25"}, "expected": Object{"fee": 25}}},
	}
	for _, fields := range more {
		maps.Copy(fee, fields)
	}
	return fee
}

// certifyAs has the owner write a calculator, and another admin certify it.
func certifyAs(owner, checker *Client, path string, calculator Object) {
	checker.Must(post, path+"/certify", Object{"digest": owner.Must(put, path, calculator).Get("revision.latest.digest").Str})
}

func feeOn(amount any) Use {
	return Use{Tool: "calculate", Arguments: Object{"calculator": "late-fee", "inputs": Object{"amount": amount, "due": "2027-01-10", "paid": "2027-01-25"}}}
}

func TestPromiseOnlyAPassingDraftThatASecondPersonSawIsCertified(t *testing.T) {
	t.Parallel()
	s := Start(t)
	driver, developer, maintainer := Drive(s.Model), s.Add("developer", "member"), s.Add("maintainer", "member")
	s.Must(put, "/api/teams/finance/members/"+developer.ID, Object{"role": "developer"})
	s.Must(put, "/api/teams/finance/members/"+maintainer.ID, Object{"role": "maintainer"})
	fee := func() string { return s.Results(s.Assign("clerk", Object{"body": driver.Plan(feeOn("1000"))}))[0] }
	certify := func(c *Client) Response { return c.Do(post, lateFee+"/certify", nil) }

	developer.Must(put, lateFee, feeAt("3", Object{"cases": []Object{}}))
	assert.Contains(t, certify(maintainer).Body, "at least one")
	failing := developer.Must(put, lateFee, feeAt("3"))
	assert.Equal(t, `[false,"35.00",["fee"]]`, failing.Get("[passed,results.0.got.fee,results.0.wrong]").Raw)
	refused(t, 409, certify(maintainer))
	maintainer.Must(put, lateFee, feeAt("2"))
	shown := developer.Must(put, lateFee, Object{"description": "For invoices"})
	refused(t, 403, certify(developer))
	refused(t, 403, certify(maintainer)) // who was not the last to edit
	assert.NotContains(t, fee(), "fee =")

	assert.Equal(t, shown.Get("revision.latest").Raw, s.Must(put, lateFee, shown.Body).Get("revision.latest").Raw, "to save it unchanged is no edit")
	developer.Must(put, lateFee, Object{"description": "For any invoice"})
	refused(t, 409, s.Do(post, lateFee+"/certify", Object{"digest": shown.Get("revision.latest.digest").Str}))
	ok(t, certify(s.Client))
	ok(t, certify(s.Client))
	assert.Contains(t, fee(), "fee = 25.00\n")

	developer.Must(put, lateFee, feeAt("4", Object{"cases": []Object{{"inputs": feeOn(1000).Arguments["inputs"], "expected": Object{"fee": "45.01"}, "tolerance": 0.01}}}))
	s.Restart()
	assert.Contains(t, fee(), "fee = 25.00\n", "the certified version serves beside the draft")
	ok(t, certify(maintainer))
	assert.Contains(t, fee(), "fee = 45.00\n")
	developer.Must(put, lateFee, feeAt("9"))
	assert.Equal(t, `["approved",2]`, developer.Must(post, lateFee+"/discard", nil).Get("[revision.state,revision.latest.number]").Raw)
	assert.Equal(t, "[2,1]", s.Get(lateFee+"/versions").Get("items.#.number").Raw)
	ok(t, s.Do(put, "/api/calculators", s.Get(lateFee).Body))

	refused(t, 409, maintainer.Do(del, lateFee, nil))
	refused(t, 403, developer.Do(post, lateFee+"/deprecate", nil))
	maintainer.Must(post, lateFee+"/deprecate", nil)
	assert.NotContains(t, fee(), "fee =")
	refused(t, 409, certify(maintainer))
	maintainer.Must(put, lateFee, Object{})
	refused(t, 403, certify(maintainer)) // bringing it back takes four eyes too

	log := s.Get("/api/audit?limit=1000")
	assert.Equal(t, []string{maintainer.ID, s.ID}, Strings(log.Get(`items.#(action=="calculator.approved")#.actor`)))
	assert.Len(t, log.Get(`items.#(action=="calculator.ran")#`).Array(), 3)
	assert.NotContains(t, log.Body, "invoice")
}

func TestACalculatorNamesWhatIsWrongAndKeepsEveryDigit(t *testing.T) {
	t.Parallel()
	s := Start(t)
	for formula, want := range map[string]string{
		"amount * 2%": "not % at character 11", "amount + amont": "no input or step amont at character 10", "x + 1": "not computed until later",
		strings.Repeat("(", 100) + "1": "nested more than",
	} {
		answer := s.Do(put, lateFee, feeAt("2", Object{"steps": []Object{{"name": "x", "formula": formula}}}))
		assert.Contains(t, answer.Get(`data.steps\[0\]\.formula.message`).Str, want)
	}
	s.Must(put, lateFee, `{"inputs":[{"name":"a"},{"name":"l","type":"list"},{"name":"on","type":"bool"}],"outputs":["b","big"],
		"steps":[{"name":"b","formula":"a + sum(l)"},{"name":"big","formula":"on and 2 ** l[0] > 1"}],
		"cases":[{"inputs":{"a":12345678901234567890.123456789,"l":[1,0.1],"on":true},"expected":{"b":12345678901234567891.223456789,"big":true}}]}`)
	assert.Equal(t, `[true,"12345678901234567890.123456789"]`, s.Get(lateFee).Get("[passed,cases.0.inputs.a]").Raw)
	assert.True(t, s.Must(post, lateFee+"/test", nil).Get("passed").Bool())
	try := func(inputs string) Response { return s.Do(post, lateFee+"/test", `{"inputs":`+inputs+`}`) }
	assert.Equal(t, `{"b":"9007199254740994.425","big":false}`, try(`{"a":9007199254740993.1,"l":["1.125",0.2],"on":"não"}`).Get("outputs").Raw)
	for inputs, want := range map[string]string{
		`{"a":"1.250,00","l":[],"on":true}`: "inputs.a: ", `{"a":1,"l":[1]}`: "inputs.on: is missing", `{"a":1,"l":[1],"on":true,"z":1}`: "inputs.z: is not an input",
		`{"a":1,"l":["999999999"],"on":true}`: "in the step big, an exponent can be at most 100000 at character 10", `{"a":"1e99999","l":[],"on":true}`: "must stay between",
	} {
		refused(t, 400, try(inputs))
		assert.Contains(t, try(inputs).Get("message").Str, want)
	}

	sketch := feeAt("2", Object{"steps": []Object{{"name": "a", "formula": "amount / 0"}, {"name": "b", "formula": "a + 1"}, {"name": "c", "formula": "amount * 2"}}})
	preview := s.Must(post, "/api/calculator-preview", Object{"calculator": sketch, "inputs": feeOn("4").Arguments["inputs"]})
	assert.Equal(t, `[["8"],[{"field":"steps[0].formula","message":"division by zero","column":8,"length":1}]]`, preview.Get("[steps.#.value,problems]").Raw)
}

func TestPromiseARunIsRecordedForThoseWhoReadItsTask(t *testing.T) {
	t.Parallel()
	s := Start(t)
	driver, checker, asker, teammate := Drive(s.Model), s.Add("checker", "admin"), s.Add("asker", "member", "finance"), s.Add("teammate", "member", "finance")
	certifyAs(s.Client, checker, lateFee, feeAt("2"))
	task := asker.Assign("clerk", Object{"body": driver.Plan(Use{Tool: "list_calculators", Arguments: Object{}}, feeOn(1234567890.1234567), feeOn("1.125"))})
	results := asker.Results(task)
	assert.Equal(t, "late-fee - Late fee\n  Inputs: amount (number), due (date), paid (date)\n  Gives: fee\n", results[0])
	assert.Contains(t, results[1], "give it as a string")
	record := asker.Get(task + "/files/calculation-record-late-fee.json")
	assert.Equal(t, `["1.125",["15","0.03"],1,"`+checker.ID+`"]`, record.Get("[inputs.amount,steps.#.value|@ugly,version,certified_by]").Raw)

	s.Must(put, "/api/site", Object{"language": "pt-BR", "number_format": "1.234,56"})
	chat := asker.Assign("clerk", Object{"body": driver.Plan(feeOn("1.125"), feeOn(15.000), feeOn(7777)), "chat": true})
	assert.Contains(t, asker.Results(chat)[0], "ambiguous")
	assert.Contains(t, asker.Results(chat)[1], "is a bare number")
	asker.Get(chat + "/files/memoria-de-calculo-late-fee.json")
	s.Tool("salaries", "read", Object{"teams": []string{"finance"}})
	asker.Results(asker.Assign("clerk", Object{"body": driver.Plan(Use{Tool: "salaries", Arguments: Object{}}, feeOn("8888"))}))
	for reader, want := range map[*Client]string{
		asker: `["8888","7777","1.125"]`, teammate: `["8888","1.125"]`, s.Add("auditor", "auditor"): `["1.125"]`, s.Add("outsider", "member"): `[]`,
	} {
		assert.Equal(t, want, reader.Get(lateFee).Get("runs.#.inputs.amount").Raw)
		page := reader.Get(lateFee + "/runs?limit=1")
		assert.Equal(t, strings.Contains(want, ","), page.Get("next").Str != "", want)
	}
}

func TestACalculatorCanForceAReviewOfItsTask(t *testing.T) {
	t.Parallel()
	s := Start(t)
	driver := Drive(s.Model)
	certifyAs(s.Client, s.Add("checker", "admin"), lateFee, feeAt("2", Object{"requires_review": true}))
	s.Must(put, lateFee, Object{"requires_review": false}) // only a draft
	task := s.Assign("clerk", Object{"body": driver.Plan(feeOn("10"))})
	review := s.Decision(task)
	require.Equal(t, "review", review.Get("kind").Str)
	ok(t, s.Decide(review, "accept"))
	s.Await(task, "done")
}

func TestAHubsCalculatorStandsInFrontOfTheSitesOwn(t *testing.T) {
	hub, s := linked(t)
	driver := Drive(s.Model)
	fee := func() string { return s.Results(s.Assign("clerk", Object{"body": driver.Plan(feeOn("1000"))}))[0] }
	certifyAs(s.Client, s.Add("checker", "admin"), lateFee, feeAt("2"))
	publish := func(calculator Object) Response {
		return hub.Do(put, hubPolicies+"rates", Object{"content": Object{"calculators": Object{"late-fee": calculator}}})
	}
	assert.Contains(t, publish(feeAt("5")).Get("message").Str, "late-fee.cases[0]: fee is")
	central := feeAt("5", Object{"cases": []Object{{"inputs": feeOn(1000).Arguments["inputs"], "expected": Object{"fee": 55}}}})
	second := hub.Add("second", "admin")
	assert.Equal(t, 202, publish(central).Status)
	ok(t, judgePolicy(second, "rates", "approve"))
	assert.Equal(t, `["current",[],"late-fee"]`, followPolicy(hub, s).Get("[rollout.state,drift,rollout.clashes.0.item]").Raw)
	s.Restart()
	assert.Contains(t, fee(), "fee = 55.00")
	assert.Equal(t, `[true,"hub"]`, s.Get(lateFee).Get("[revision.from_hub,runs.0.certified_by]").Raw)
	refused(t, 403, s.Do(put, lateFee, feeAt("1")))
	refused(t, 403, s.Do(post, lateFee+"/deprecate", nil))

	hub.Must(del, hubPolicies+"rates", nil)
	followPolicy(hub, s)
	assert.Contains(t, fee(), "fee = 25.00")
	assert.Equal(t, 202, publish(central).Status)
	ok(t, judgePolicy(second, "rates", "approve"))
	followPolicy(hub, s)
	assert.Contains(t, fee(), "certified version 2")
}

func previewRows() []row {
	return []row{{route: "POST /api/calculator-preview", may: members, body: Object{"calculator": feeAt("2")}}}
}

func (c *company) calculatorRows() []row {
	const at, path = "late-fee", "/api/calculators/"
	keepers, fee, writer := admins+"maintainer", feeAt("2", Object{"team": "finance"}), c.Add("writer", "admin")
	draft := func(*Client) string {
		name := c.fresh()
		writer.Must(put, path+name, fee)
		return name
	}
	certifyAs(writer, c.Client, lateFee, fee)
	return append(previewRows(), []row{
		{route: "GET /api/calculators", may: members},
		{route: "GET /api/calculators/{name}", may: members, at: at},
		{route: "GET /api/calculators/{name}/versions", may: members, at: at},
		{route: "GET /api/calculators/{name}/runs", may: members, at: at},
		{route: "POST /api/calculators/{name}/test", may: members, at: at},
		{route: "PUT /api/calculators", may: keepers, body: Object{"name": at}},
		{route: "PUT /api/calculators/{name}", may: keepers, at: at, body: fee},
		{route: "POST /api/calculators/{name}/discard", may: keepers, at: at},
		{route: "POST /api/calculators/{name}/certify", may: keepers, at: draft},
		{route: "POST /api/calculators/{name}/deprecate", may: keepers, at: draft},
		{route: "DELETE /api/calculators/{name}", may: keepers, at: draft},
	}...)
}

// The marker is in an earlier version, in a calculator that is out of use, and in a run.
func plantInCalculators(p *planter) {
	checker := p.Add("certifier", "admin")
	greet := func(description string) Object {
		return Object{
			"description": description, "inputs": []Object{{"name": "who", "type": "text"}}, "steps": []Object{{"name": "n", "formula": "len(who)"}},
			"cases": []Object{{"inputs": Object{"who": "Ana"}, "expected": Object{"n": 3}}},
		}
	}
	certifyAs(p.Client, checker, "/api/calculators/letters", greet("As agreed with "+markerName))
	certifyAs(p.Client, checker, "/api/calculators/letters", greet("As agreed"))
	p.Must(put, "/api/calculators/unused", greet(markerName))
	p.Must(post, "/api/calculators/unused/deprecate", nil)
	p.author.Await(p.give(Object{"body": p.driver.Plan(Use{Tool: "calculate", Arguments: Object{"calculator": "letters", "inputs": Object{"who": markerName}}})}), "done")
}
