package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

func TestBrowserWritesCertifiesAndPublishesACalculator(t *testing.T) {
	hub, s := linked(t)
	driver, checker := Drive(s.Model), s.Add("checker", "admin")
	const path = "/api/calculators/sales-commission"
	p := browse(t, s.URL, hub.URL)
	write := func() {
		p.fill("Title", "Sales commission")
		p.fill("Name of input 1", "sales")
		p.fill("Value to try for sales", "12,345,678,901,234,567.89")
		p.fill("Name of step 1", "commission")
		p.fill("Formula of step 1", "round(pct(sale, 10), 2)")
		p.see("Character 11: there is no input or step sale")
		p.inspect("calculator-error")
		p.fill("Formula of step 1", "round(pct(sales, 10), 2)")
		p.see("1,234,567,890,123,456.79")
		p.press("Add a case")
		p.fill("sales", "1,500")
		p.fill("Expected commission", "15")
		p.see("It gives 150.00")
		p.fill("Expected commission", "150")
		p.see("Passes")
	}
	p.signIn(OwnerEmail)
	p.open("/calculators")
	p.see("No calculators yet")
	p.press("New calculator")
	write()
	p.press("Save the draft")
	p.see("who did not edit it")
	checker.Must(post, path+"/certify", nil)
	p.see("In use: version 1")

	edit := func(formula string) {
		checker.Must(put, path, Object{"steps": []Object{{"name": "rate", "formula": formula}, {"name": "commission", "formula": "round(pct(sales, rate), 2)"}}})
	}
	edit("12 if sales > 50000 else 10")
	p.see("Somebody changed this")
	p.press("Load it")
	p.see("+ rate = 12 if sales > 50000 else 10")
	p.inspect("calculator-draft")
	p.press("Certify")
	p.see("In use: version 2")

	use := Use{Tool: "calculate", Arguments: Object{"calculator": "sales-commission", "inputs": Object{"sales": "60000"}}}
	s.Results(s.Assign("clerk", Object{"body": driver.Plan(use)}))
	s.Must(patch, "/api/members/"+s.ID, Object{"language": "pt-BR"})
	s.Must(put, "/api/site", Object{"number_format": "1.234,56"})
	p.open("/calculators/sales-commission?tab=runs")
	p.see("commission = 7.200,00")
	evaluate[bool](p, `document.querySelector(".mantine-Accordion-control").click(), true`)
	p.see("Abrir a tarefa")
	p.inspect("calculator-runs")

	p.url = hub.URL
	p.signIn(OwnerEmail)
	p.click("nav a", "Policies")
	p.press("New policy")
	p.fill("Name", "rates")
	p.press("Add a calculator")
	write()
	p.inspect("calculator-hub")
	p.press("Put in the policy")
	p.press("Publish to sites")
	p.see("Nobody can approve it yet")
	p.inspect("policy-proposal")
	hub.Add("second", "admin")
	p.open("/policies")
	p.see("Who can approve it: second")
	evaluate[bool](p, `localStorage.clear(), true`)
	p.signIn("second@example.com")
	p.click("nav a", "Policies")
	p.press("Approve and publish")
	p.see("rates v1")
	followPolicy(hub, s)
	assert.Equal(t, `[true,"1500"]`, s.Get(path).Get("[revision.from_hub,cases.0.inputs.sales]").Raw)
}
