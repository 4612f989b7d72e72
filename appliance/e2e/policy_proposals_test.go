package e2e

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

const hubProposals = "/api/hub/policy-proposals"

func letters(body string) Object {
	return Object{"message_templates": Object{"welcome": Object{"subject": "Welcome", "body": body}}}
}

// judgePolicy approves or rejects a policy's proposal as it now stands.
func judgePolicy(c *Client, name, verdict string) Response {
	digest := c.Get(hubProposals).Get(`items.#(policy.name=="` + name + `").digest`).Str
	return c.Do(post, hubProposals+"/"+name+"/"+verdict, Object{"digest": digest})
}

func TestPromiseAHubsTemplateReachesSitesOnlyAsASecondAdminApprovedIt(t *testing.T) {
	hub, s := linked(t)
	const approve = hubProposals + "/base/approve"
	waiting := func(path string) string { return hub.Get(hubProposals).Get("items.0." + path).String() }
	assert.Equal(t, 202, hub.Do(put, hubPolicies+"base", Object{"content": letters("Hello")}).Status)
	assert.Equal(t, "[]", waiting("approvers"))
	assert.Equal(t, "Hello", waiting(`changes.#(field=="body").after`))
	refused(t, 403, judgePolicy(hub.Client, "base", "approve"))
	refused(t, 404, hub.Do("GET", hubPolicies+"base", nil))

	second, third := hub.Add("second", "admin"), hub.Add("third", "admin")
	seen := Object{"digest": waiting("digest")}
	third.Must(put, hubPolicies+"base", Object{"content": letters("Hello")})
	assert.Equal(t, "2", waiting("approvers.#"), "the same again is no edit")
	second.Must(put, hubPolicies+"base", Object{"content": letters("Good day")})
	refused(t, 409, third.Do(post, approve, seen))
	refused(t, 409, third.Do(post, approve, Object{"digest": ""}))
	refused(t, 403, judgePolicy(hub.Client, "base", "approve"))
	refused(t, 403, judgePolicy(second, "base", "approve"))
	assert.Equal(t, `["`+third.ID+`"]`, waiting("approvers"))

	seen = Object{"digest": waiting("digest")}
	publishPolicy(hub, "base", Object{"floor": demanding("financial", "never")})
	hub.Restart()
	followPolicy(hub, s)
	assert.Equal(t, "never", floorFor(s, "financial"))
	refused(t, 404, s.Do("GET", messageTemplates+"/welcome", nil))
	refused(t, 409, third.Do(post, approve, seen))

	seen = Object{"digest": waiting("digest")}
	assert.Equal(t, `[2,"`+third.ID+`"]`, third.Must(post, approve, seen).Get("[version,approved_by]").Raw)
	refused(t, 404, third.Do(post, approve, seen))
	followPolicy(hub, s)
	assert.Equal(t, "Good day", s.Get(messageTemplates+"/welcome").Get("body").Str)
	assert.Equal(t, "never", floorFor(s, "financial"), "the approval undid nothing")
	assert.Len(t, policyAudit(hub, "policy.proposed"), 3)
	assert.Contains(t, policyAudit(hub, "policy.published"),
		"version=2 groups=[] kinds=[floor message_templates] editors=["+hub.ID+" "+second.ID+"] proposal="+seen["digest"].(string))
}

func TestWhichPublicationsWaitForASecondAdmin(t *testing.T) {
	for name, database := range map[string]func(*testing.T) string{
		"sqlite":   func(*testing.T) string { return "" },
		"postgres": func(t *testing.T) string { return StartPostgres(t).Database(t) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			whichPublicationsWait(t, StartHub(t, database(t)))
		})
	}
}

func whichPublicationsWait(t *testing.T, hub *Site) {
	const base = hubPolicies + "base"
	second := hub.Add("second", "admin")
	waits := func(edit Object) bool { return hub.Must(put, base, edit).Status == 202 }
	approved := func(edit Object) {
		require.True(t, waits(edit), edit)
		ok(t, judgePolicy(second, "base", "approve"))
	}
	fees := func(all Object) Object { return Object{"content": Object{"calculators": all}} }
	fee, renamed := feeAt("2"), feeAt("2", Object{"title": "Penalty"})
	approved(Object{"groups": []string{"banks", "shops"}, "content": Object{"calculators": Object{"a": fee, "b": fee}, "floor": demanding("read", "notify")}})

	var content Object // as a browser sends back what it was given
	require.NoError(t, json.Unmarshal([]byte(hub.Get(base).Get("content").Raw), &content))
	content["floor"] = demanding("financial", "never")
	assert.False(t, waits(Object{"content": content}), "the calculators are as they were")
	assert.False(t, waits(Object{"groups": []string{"banks"}}), "fewer groups")
	for _, groups := range [][]string{{"banks", "shops"}, {"shops"}, {}} {
		assert.True(t, waits(Object{"groups": groups}), groups)
		assert.Equal(t, `[["banks"],["a","b"]]`, hub.Get(hubProposals).Get(`items.0.[groups_before,changes.#(field=="steps")#.item]`).Raw)
		assert.Equal(t, 204, judgePolicy(second, "base", "reject").Status)
	}
	assert.Len(t, policyAudit(hub, "policy.rejected"), 3)
	assert.Equal(t, `[3,["banks"]]`, hub.Get(base).Get("[version,groups]").Raw)

	assert.True(t, waits(fees(Object{"a": renamed, "b": fee})))
	assert.False(t, waits(fees(Object{"a": fee})), "a removal")
	ok(t, judgePolicy(second, "base", "approve"))
	assert.Equal(t, `[["a"],"Penalty"]`, hub.Get(base).Get("content.calculators.[@keys,a.title]").Raw)
	approved(fees(Object{"a": fee})) // going back

	assert.True(t, waits(fees(Object{"a": renamed})))
	hub.Must(del, base, nil)
	assert.Equal(t, "[]", hub.Get(hubProposals).Get("items").Raw)
	assert.True(t, waits(fees(Object{"a": fee})), "after a withdrawal")
	second.Must(put, base, Object{"groups": []string{}, "content": Object{"floor": demanding("read", "notify")}})
	refused(t, 403, judgePolicy(second, "base", "approve")) // who widens the policy widens its proposal
}
