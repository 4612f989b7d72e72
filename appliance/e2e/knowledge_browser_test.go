package e2e

import (
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

func TestKnowledgeInTheBrowser(t *testing.T) {
	t.Parallel()
	s := Start(t, Call("search_knowledge", `{"query":"hotel cost"}`),
		Say("A hotel may cost 140 euros a night [1]. Breakfast is extra [7], as `rates[2]` said in [2024]."))
	dir := t.TempDir()
	kbWrite(t, dir, "Travel policy.md", kbTravel+"\n\n## Rates\n\n| City | Night |\n|---|---|\n| Lisbon | 120 |\n| <b>Oslo</b> | 190 |")
	kbWrite(t, dir, "broken.docx", "\x00\x01")
	p := browse(t, s.URL)
	p.signIn(OwnerEmail)
	p.press("Knowledge")
	p.see("There is nothing to search yet")
	p.press("Sources")
	p.press("Add a source")
	p.fill("Name", "Policies")
	p.inspect("knowledge-source-form")
	p.press("Save")
	p.see("Upload files")
	p.do("choose files", chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{filepath.Join(dir, "Travel policy.md"), filepath.Join(dir, "broken.docx")}))
	p.see("1 of 2 added")
	p.see("broken.docx is damaged")
	p.see("Travel policy.md")
	p.inspect("knowledge-upload")

	policies := kbSources + "/Policies"
	kbAdd(s.Client, policies, "Conference rules", "Conference guests book their own hotel and keep the receipt.", Object{"date": "2019-05-06"})
	share := kbSource(s.Client, "Shared drive", Object{"kind": "folder", "teams": []string{"finance"}, "config": Object{"path": dir}})
	kbSettled(s.Client, policies, share)
	p.open("/knowledge?tab=sources")
	p.see("Shared drive")
	p.inspect("knowledge-sources")
	p.press("Shared drive")
	p.see("Not read: broken.docx is damaged")
	p.inspect("knowledge-folder")
	s.Must(del, share, nil)

	p.open("/knowledge")
	p.fill("Question or key words", "hote")
	p.see("Conference rules")
	assert.Equal(t, "hotel", evaluate[string](p, `document.querySelector("mark").textContent`))
	p.inspect("knowledge-search")
	p.press("Travel policy")
	p.see("Lisbon")
	assert.Contains(t, evaluate[string](p, `document.querySelector("main [aria-current=true]").innerText`), "140 euros")
	p.inspect("knowledge-document")
	evaluate[bool](p, `history.back(); true`)
	p.see("Conference rules")
	p.fill("Question or key words", "parental leave\r")
	Until(t, func() bool { return s.Get(kbGaps).Get("items.0.question").Str == "parental leave" }, p.text)
	p.press("Gaps")
	p.see("Once")
	p.inspect("knowledge-gaps")
	p.press("Dismiss")
	p.see("No question has gone unanswered")
	p.press("Outdated")
	p.see("Conference rules")
	p.inspect("knowledge-outdated")
	p.press("Mark as reviewed")
	p.see("is up to date")

	task := s.Assign("clerk", Object{"body": "What may a hotel cost?", "chat": true})
	s.Await(task, "done")
	p.open("/tasks/" + number(task))
	p.see("[7] unsupported")
	p.see("as rates[2] said in [2024].")
	p.inspect("knowledge-answer")
	p.press("[1]")
	p.see("Travel policy › Hotels · ")
	p.inspect("knowledge-citation")
	p.press("Open the document")
	p.see("Lisbon")

	mirror := kbSource(s.Client, "Board", Object{"acl_mode": "inherited"})
	p.open("/knowledge/documents/" + kbAdd(s.Client, mirror, "Minutes", "The board met."))
	p.press("Readers")
	p.press("The whole company")
	p.inspect("knowledge-readers")
	p.press("Save")
	kbAwaitTitles(s.Add("ana", "member"), "board", "Minutes")
}
