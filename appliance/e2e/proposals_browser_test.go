package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

func TestBrowserAcceptsPartOfAProposalAndDecidesAMemo(t *testing.T) {
	t.Parallel()
	s := Start(t)
	driver := Drive(s.Model)
	lease := wordFileOf(t, "The tenant pays the rent within thirty days of the invoice, by bank transfer to the account that the landlord names.", "Pets are barred.", "The deposit is two months.")
	id := s.Must(post, kbSource(s.Client, "Contracts", Object{})+"/documents", kbFile("Lease.docx", lease)).Get("id").Str
	proposal := proposing("kb:"+id, "within thirty days", "within sixty working days", "Pets are barred.", "", "two months", "one month")
	proposal.Arguments["changes"].([]Object)[0]["reason"] = "The purchasing policy asks for sixty"
	s.Must(put, "/api/projects/deal", Object{"team": "finance", "classification": "confidential"})
	task := s.Assign("clerk", Object{"body": driver.Plan(proposal), "project": "deal"})
	s.Decision(task)

	p := browse(t, s.URL)
	p.signIn(OwnerEmail)
	p.open("/inbox")
	p.see("more restricted than the document")
	p.inspect("proposal")
	p.press("Change 2")
	p.press("Edit the text")
	p.fill("New text of change 3", "two months")
	p.press("Accept 2 of 3")
	p.see("Changes no word")
	p.inspect("proposal-edited")
	p.fill("New text of change 3", "six weeks")
	p.press("Accept 2 of 3")
	s.Await(task, "done")
	assert.Regexp(t, `(?s)within sixty working days.*Pets are barred.*is six weeks`, s.Get(kbDocuments+id+"/passages").Body)

	noCons := supplierMemo()
	noCons.Arguments["options"].([]Object)[1]["cons"] = []string{}
	memo, task := memoFrom(s.Client, Object{"body": driver.Plan(supplierMemo(Object{"risks": []string{}}), noCons)})
	p.open(strings.TrimPrefix(task, "/api"))
	p.press("Which supplier should we renew with?")
	p.see("has no cons")
	p.inspect("memo")
	p.press("Something else")
	p.press("Record the decision")
	p.see("Say what was decided.")
	p.press("Apex (recommended)")
	p.fill("Ask me how it went after", "1")
	p.press("Record the decision")
	p.see("as recommended")

	s.Advance(day)
	followUpOf(s.Client)
	p.open("/inbox")
	p.press("It worked")
	p.inspect("memo-follow-up")
	p.press("Record the outcome")
	p.see("Nothing is waiting for you.")
	assert.Equal(t, "good", s.Get(memo).Get("outcome.result").Str)

	p.open("/employees/clerk?tab=memos")
	p.see("1 of 1 (100%)")
	p.choose("Second model", "default (scripted)")
	p.told("Saved.")
	p.inspect("decision-record")
	assert.Equal(t, "default", s.Get("/api/employees/clerk/critic").Get("model").Str)
	s.Must(patch, "/api/members/"+s.ID, Object{"language": "pt-BR"})
	p.open(strings.TrimPrefix(memo, "/api"))
	p.see("A opção recomendada não tem nenhum contra.")
	p.inspect("memo-decided")
}
