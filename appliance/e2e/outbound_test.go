package e2e

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"io"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "deskhand/appliance/harness"
)

var takesAFile = Object{"parameters": Object{"type": "object", "properties": Object{"file": Object{"type": "string", "format": "task-file"}}}}

func archiveOf(t *testing.T, name, content string) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	member, err := archive.Create(name)
	require.NoError(t, err)
	io.WriteString(member, content)
	require.NoError(t, archive.Close())
	return data.String()
}

func TestPromiseBlockOutboundStopsIdentifiersHoweverTheyAreWritten(t *testing.T) {
	d := atDesk(t)
	masking(d.Site, true, "cpf", "cnpj", "email")
	d.Tool("send", "send_external")
	d.Tool("search", "read")
	d.Tool("page", "read", Object{"url": d.System.URL + "/page/{name}", "parameters": Object{"type": "object", "required": []string{"name"}}})
	d.Tool("upload", "publish", takesAFile)
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	holding := []Use{
		{Tool: "send", Arguments: Object{"text": "Hello [CPF_1]"}},
		{Tool: "send", Arguments: Object{"order": "[CPF_1]"}},
		{Tool: "send", Arguments: Object{"rows": []any{Object{anotherCPF: true}}}},
		{Tool: "send", Arguments: Object{"n": 11144477735}},
		{Tool: "send", Arguments: Object{"link": "https://example.org/?next=" + url.QueryEscape("/a?b="+url.QueryEscape("ana@example.org"))}},
		{Tool: "send", Arguments: Object{"data": encode("name,cpf\nAna," + anotherCPF)}},
		{Tool: "send", Arguments: Object{"data": encode(archiveOf(t, "list.txt", "Ana "+anotherCPF))}},
		{Tool: "search", Arguments: Object{"q": "12.ABC.345/01DE-35"}},
		{Tool: "search", Arguments: Object{"q": "111+444+777+35"}},
		{Tool: "page", Arguments: Object{"name": "%31%31%31%34%34%34%37%37%37%33%35"}},
		{Tool: "upload", Arguments: Object{"file": "list.csv"}},
		{Tool: "upload", Arguments: Object{"file": "list.zip"}},
		{Tool: "upload", Arguments: Object{"file": "page.html"}},
	}
	unreadable := []Use{{Tool: "upload", Arguments: Object{"file": "data.bin"}}, {Tool: "upload", Arguments: Object{"file": "mixed.zip"}}}
	files := []Object{
		Attach("list.csv", "\xff\xfe1\x001\x001\x004\x004\x004\x007\x007\x007\x003\x005\x00"), Attach("list.zip", archiveOf(t, "list.txt", anotherCPF)),
		Attach("page.html", "<p>Hello<!-- "+anotherCPF+" -->"), Attach("data.bin", "\x00\x01\x02\x03"), Attach("mixed.zip", archiveOf(t, "data.bin", "\x00\x01\x02")),
	}
	task := d.Assign("clerk", Object{"body": d.Plan(append(holding, unreadable...)...) + " for 52998224725", "files": files})
	results := d.Results(task)
	require.Len(t, results, len(holding)+len(unreadable))
	for i, result := range results {
		if i < len(holding) {
			assert.Contains(t, result, "Not done: it holds personal data (", "%v", holding[i])
		} else {
			assert.Contains(t, result, "Not done: an attachment cannot be checked")
		}
	}
	assert.Empty(t, d.System.Received())
	assert.Empty(t, d.Events(task, "asked", "seq"))
	assert.Contains(t, d.Get("/api/audit").Body, "denied publish")
}

func TestBlockOutboundLetsTheRestThrough(t *testing.T) {
	d := atDesk(t)
	masking(d.Site, true)
	d.Tool("search", "read")
	d.Tool("send", "send_external")
	search := func(q string) string { return d.do(Use{Tool: "search", Arguments: Object{"q": q}})[0] }
	assert.Contains(t, search(harmless), "HTTP 200")
	assert.Contains(t, search("F32.1"), "personal data (icd)", "with no kinds listed, all are blocked")
	assert.Contains(t, d.do(Use{Tool: "write_file", Arguments: Object{"name": "a.txt", "content": aCPF}})[0], "Saved")
	d.Must(put, "/api/egress", Object{"own": []string{d.System.Host()}})
	assert.Contains(t, search(aCPF), "HTTP 200")
	assert.Contains(t, d.do(Use{Tool: "send", Arguments: Object{"text": aCPF}})[0], "personal data (cpf)", "the company's own server passes it on")
	assert.Len(t, d.System.Received(), 2)
}

func TestPromiseNoApprovalOrEditGetsPastBlockOutbound(t *testing.T) {
	d := atDesk(t)
	d.Tool("send", "send_external")
	before := d.give(nil, Use{Tool: "send", Arguments: Object{"text": aCPF}})
	asked := d.Decision(before)
	masking(d.Site, true, "cpf")
	ok(t, d.Decide(asked, "approve"))
	assert.Contains(t, d.Results(before)[0], "personal data (cpf)")

	edited := d.give(nil, Use{Tool: "send", Arguments: Object{"text": "Hello"}})
	ok(t, d.Decide(d.Decision(edited), "edit", Object{"arguments": Object{"text": aCPF}}))
	assert.Contains(t, d.Results(edited)[0], "personal data (cpf)")
	assert.Empty(t, d.System.Received())
}

func TestPromiseAnAttachmentGoesAsTheVersionThatWasApproved(t *testing.T) {
	d := atDesk(t)
	masking(d.Site, true, "cpf")
	d.Tool("upload", "publish", takesAFile)
	assert.Contains(t, d.do(Use{Tool: "upload", Arguments: Object{"file": "none.txt"}})[0], `no file named "none.txt"`)
	refused(t, 400, d.Do(put, "/api/http-tools/upload", Object{"method": "GET", "action_type": "read"}))

	task := d.give([]Object{Attach("report.txt", harmless)}, Use{Tool: "upload", Arguments: Object{"file": "report.txt"}})
	decision := d.Decision(task)
	assert.Equal(t, d.Get(task+"/files").Get("items.0.sha256").Str, decision.Get("effect.attachments.0.sha256").Str)
	ok(t, d.Decide(decision, "approve"))
	d.Await(task, "done")
	assert.Equal(t, Attach("", harmless)["content_base64"], gjson.Get(d.System.Bodies()[0], "file").Str)

	task = d.give([]Object{Attach("report.txt", harmless)}, Use{Tool: "upload", Arguments: Object{"file": "report.txt"}})
	decision = d.Decision(task)
	d.Continue(task, "Here is a newer one.", Attach("report.txt", aCPF))
	d.Decide(decision, "approve")
	assert.Contains(t, d.Results(task)[0], "personal data (cpf)")
	assert.Len(t, d.System.Received(), 1)
}

func TestPromiseACardCalledAnOrderNeedsAPerson(t *testing.T) {
	t.Parallel()
	s := Start(t, Call("search", `{"order":"4111111111111111"}`), Say("Done."))
	masking(s, true)
	s.Tool("search", "read")
	assert.Contains(t, s.Decision(s.Assign("clerk", work)).Body, "could be personal data (card)")
	assert.Empty(t, s.System.Received())
}
