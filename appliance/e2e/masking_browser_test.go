package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

func TestClassificationAndMaskingInTheBrowser(t *testing.T) {
	t.Parallel()
	s := Start(t, Call("send_report", `{"file":"payroll.csv"}`), Say("Sent."))
	s.Tool("send_report", "send_external", takesAFile)
	task := s.Assign("clerk", Object{"body": "Send the payroll.", "files": []Object{Attach("payroll.csv", "a,b"), Attach("notes.txt", "c")}})
	s.Decision(task)
	p := browse(t, s.URL)
	p.signIn(OwnerEmail)
	p.open("/tasks/" + number(task))
	p.choose("Classification", "Confidential")
	p.see("classified the task as confidential")
	p.see("Sends the file payroll.csv, version 1")
	p.inspect("classification-task")
	p.click("[role=tab]", "Files")
	p.choose("Classification of payroll.csv", "Restricted")
	Until(t, func() bool {
		return evaluate[string](p, `document.querySelector("input[aria-label=Classification]").value`) == "Restricted"
	}, p.text)
	p.inspect("classification-files")

	p.admin("Data governance")
	p.press("CPF")
	p.press("Block outbound")
	p.press("Save these rules")
	p.see("Masked: CPF")
	assert.JSONEq(t, `{"mask":["cpf"],"block_outbound":true}`, s.Get("/api/governance").Get("dlp").Raw)
	p.inspect("masking-rules")

	p.admin("Models")
	p.press("Edit")
	p.choose("Personal data that is masked", "Every kind")
	p.inspect("masking-model")
	p.press("Save")
	Until(t, func() bool { return s.Get("/api/models/default").Get("masking").Str == "all" }, p.text)
	assert.Equal(t, "restricted", s.Get(task).Get("classification").Str)
}
