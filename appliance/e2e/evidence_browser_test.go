package e2e

import (
	"encoding/base64"
	"io"
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

// saves presses a button, and returns the name and bytes of the file that the page then hands to the browser.
func (p *page) saves(button string) (name, content string) {
	evaluate[bool](p, `window.saved = null;
		HTMLAnchorElement.prototype.click = function () {
			const name = this.download;
			fetchSaved(window.lastBlob).then((data) => (window.saved = [name, data]));
		};
		URL.createObjectURL = (blob) => ((window.lastBlob = blob), "blob:saved");
		window.fetchSaved = async (blob) => btoa(Array.from(new Uint8Array(await blob.arrayBuffer()), (b) => String.fromCharCode(b)).join("")); true`)
	p.click("button", button)
	Until(p.t, func() bool { return evaluate[bool](p, `!!window.saved`) }, p.text)
	saved := evaluate[[]string](p, `window.saved`)
	data, err := base64.StdEncoding.DecodeString(saved[1])
	require.NoError(p.t, err)
	return saved[0], string(data)
}

func TestEvidenceAndAuditExportInTheBrowser(t *testing.T) {
	s, _ := withEvidence(t)
	siem := startRsyslog(t, true)
	var summary string
	viewer := Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, summary) }))
	p := browse(t, s.URL, viewer.URL)
	p.signIn(OwnerEmail)
	p.open("/tasks/2")
	name, pack := p.saves("Export evidence")
	assert.Equal(t, "task-2-evidence.zip", name)
	require.NoError(t, packChecker(s)(pack))
	p.inspect("task-evidence")
	summary = unpack(t, pack)["summary.html"]
	p.do("open the summary", chromedp.Navigate(viewer.URL+"/"))
	p.see("Matches the order.")
	p.inspect("evidence-summary")

	p.open("/admin/audit")
	p.see("Evidence exported")
	p.inspect("audit-log")
	p.press("Export")
	p.see("Forwarding is off")
	p.choose("Format", "JSON lines, for a SIEM")
	name, lines := p.saves("Download")
	assert.Equal(t, "audit.jsonl", name)
	assert.Contains(t, lines, `"action":"task.exported"`)
	p.inspect("audit-export")

	s.Must(put, auditForwarding, Object{"ca": siem.ca})
	p.open("/admin/audit?tab=export")
	p.fill("Syslog server", "two words")
	p.press("Save")
	p.see("Expected a host")
	p.fill("Syslog server", siem.address)
	p.press("Save")
	p.see("Forwarding is held up")
	p.inspect("audit-forwarding-down")
	p.fill("Client certificate", siem.client)
	p.fill("Its private key", siem.key)
	p.press("Save")
	p.see("Every entry was delivered")
	siem.await(auditSize(s.Client))

	p.press("Light or dark")
	s.Must(put, "/api/site", Object{"language": "pt-BR"})
	p.do("narrow", chromedp.EmulateViewport(390, 800))
	p.open("/admin/audit?tab=export")
	p.see("Todas as entradas foram entregues")
	p.inspect("audit-export-pt-dark-phone")
}
