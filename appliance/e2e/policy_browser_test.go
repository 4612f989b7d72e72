package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

func TestBrowserPublishesAPolicyAndASiteHiresFromIt(t *testing.T) {
	hub, s := linked(t)
	teachKeeping(hub)
	applied := teachKeeping(s)
	p := browse(t, s.URL, hub.URL)
	addRole := func(name, submit string) {
		p.press("Add a role")
		p.fill("Name", name)
		p.fill("Key", "teller")
		p.fill("What it is for", "Answers questions about accounts.")
		p.inspect("policy-role")
		p.press(submit)
		Until(t, func() bool { return !evaluate[bool](p, `!!document.querySelector("[role=dialog]")`) }, p.text)
	}
	p.signIn(OwnerEmail)
	p.admin("Starting roles")
	addRole("Our teller", "Save")
	p.see("Our teller")

	p.url = hub.URL
	p.signIn(OwnerEmail)
	p.click("nav a", "Policies")
	p.press("New policy")
	p.fill("Name", "baseline")
	p.choose("Change a company system", "Two people approve")
	p.fill("Tools that always ask", "wire_money")
	addRole("Bank teller", "Put in the policy")
	p.inspect("policy-new")
	p.press("Publish to sites")
	p.see("baseline v1")
	publishPolicy(hub, "records", Object{"keeping": Object{"days": 20}})
	hub.SiteToken("Branch")
	followPolicy(hub, s)
	p.open("/policies")
	p.see("In force at 1 of 2")
	p.see("Waits for its admin")
	p.inspect("policy-list")
	p.press("Plant")
	p.see("First report")
	p.inspect("policy-configuration")
	p.open("/policies/baseline?tab=versions")
	p.see("Every site")
	p.inspect("policy-versions")

	p.url = s.URL
	p.open("/admin/hub?tab=policy")
	p.see("Starting roles: teller")
	p.inspect("policy-state")
	p.press("Erase and apply")
	p.press("Really erase and apply")
	Until(t, func() bool { return applied.Load() != nil }, p.text)
	p.admin("Company floor")
	p.see("Also always ask: wire_money")
	p.choose("Change a company system", "Never")
	p.inspect("policy-floor")
	p.press("Save")
	p.told("Saved.")
	assert.Equal(t, "never", floorFor(s, "write_internal"))
	p.admin("Starting roles")
	p.see("Hidden by the hub's role")
	p.inspect("policy-roles")
	p.open("/hire")
	p.press("Next")
	p.press("Bank teller")
	p.inspect("policy-hire")
	p.press("Next")
	p.press("Hire")
	Until(t, func() bool { return s.Get("/api/employees").Get(`items.#(role=="teller").name`).Str == "Bank teller" }, p.text)
}
