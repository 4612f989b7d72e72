package e2e

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

func (p *page) closeDialog() {
	p.t.Helper()
	p.press("Close")
	p.await(`!document.querySelector("[role=dialog]")`)
}

func TestDeliverablesInABrowser(t *testing.T) {
	t.Parallel()
	s := Start(t)
	d, p, downloads := desk{s, Drive(s.Model)}, browse(t, s.URL), t.TempDir()
	p.signIn(OwnerEmail)
	_, err := chromedp.Call(p.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: downloads})
	require.NoError(t, err)
	downloaded := func(name string) (content []byte) {
		Until(t, func() bool { content, _ = os.ReadFile(filepath.Join(downloads, name)); return len(content) > 0 }, p.text)
		return content
	}

	picture, _ := base64.StdEncoding.DecodeString(logo())
	require.NoError(t, os.WriteFile(filepath.Join(downloads, "logo.png"), picture, 0o600))
	p.admin("Deliverables")
	p.fill("Company", "Acme Fasteners")
	p.fill("Footer", "For internal use")
	p.do("choose a logo", chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{filepath.Join(downloads, "logo.png")}))
	p.see("Remove")
	p.press("Save")
	p.told("Saved")
	assert.Equal(t, logo(), d.Get("/api/brand").Get("logo_base64").Str)

	hostile := fmt.Sprintf(`<h1>Mine</h1><script>parent.postMessage("ran", "*"); fetch("%[1]s/script")</script><img src="%[1]s/image" alt=""
		onerror="parent.postMessage('ran', '*')"><link rel=prefetch href="%[1]s/link"><meta http-equiv=refresh content="0;%[1]s/refresh">`, s.System.URL)
	task := d.give(sales, SQL(totals), Python("sales.groupby('region').amount.sum().plot.bar()\nplt.show()"), deliver("pptx"), deliver("html"), deliver("xlsx"),
		Use{Tool: "write_file", Arguments: Object{"name": "mine.html", "content": hostile}}, Shell("mkdir -p ~/tools && echo 'print(1)' > ~/tools/check.py; ln -s /etc ~/out"))
	d.Await(task, "done")
	p.open(task[len("/api"):])
	p.press("sales-by-region.pptx")
	p.await(`document.querySelector("[role=dialog] img")?.naturalWidth`)
	p.inspect("preview-deck")
	p.press("Text")
	p.see("2,111.11")
	p.press("Download")
	assert.Equal(t, d.Get(task+"/files/sales-by-region.pptx").Body, string(downloaded("sales-by-region.pptx")))
	p.closeDialog()
	p.inspect("analysis")
	p.press("figure-1.png")
	p.await(`document.querySelector("[role=dialog] img")?.naturalWidth`)
	p.closeDialog()

	p.press("Timeline")
	p.see(totals)
	p.see("sales.groupby('region')")
	p.inspect("timeline-code")
	p.press("Files")
	p.press("sales-by-region.xlsx")
	p.see("2111.11")
	p.inspect("preview-workbook")
	p.closeDialog()
	evaluate[bool](p, `window.heard = []; addEventListener("message", (e) => heard.push(e.data)); true`)
	for _, name := range []string{"mine.html", "sales-by-region.html"} {
		evaluate[bool](p, `window.loaded = false; document.addEventListener("load", (e) => window.loaded ||= e.target.matches("iframe"), true); true`)
		p.press(name)
		p.await(`window.loaded`)
		assert.True(t, evaluate[bool](p, `document.querySelector("iframe").contentDocument === null`), "the frame is of another origin")
		p.picture("preview-" + name)
		p.closeDialog()
	}
	assert.Empty(t, evaluate[[]string](p, `window.heard`))
	assert.Empty(t, s.System.Received())
	p.inspect("task-files")
	p.press("Folder")
	p.see("figure-1.png")

	p.open("/employees/clerk")
	p.press("Files")
	p.see("A link, which is not followed")
	p.inspect("home")
	p.press("tools")
	p.press("check.py")
	assert.Equal(t, "print(1)\n", string(downloaded("check.py")))

	d.Sandbox.Python = t.TempDir()
	d.Restart()
	p.open("/inbox")
	p.press("See why")
	p.see("Python packages are missing")
	p.inspect("sandbox-off")

	p.open("/employees/clerk")
	p.press("Settings")
	p.see("Off for everyone")
	p.press("Delete")
	p.press("Really delete")
	p.see("Hire an employee")
	assert.Empty(t, d.Get("/api/employees").Get("items").Array())
}
