package report

import (
	"context"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func fromUI(t *testing.T, name string) []byte {
	content, err := os.ReadFile(filepath.Join("..", "..", "..", "ui", name))
	require.NoError(t, err, "run make build")
	return content
}

// tab starts Chromium, and fails the test if a page throws or asks for anything but what is under an address.
func tab(t *testing.T, address string) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.WindowSize(500, 900), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, stop := context.WithTimeout(context.Background(), 5*time.Minute)
	ctx, closeBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	require.NoError(t, chromedp.Do(ctx), "start Chromium")
	var watching sync.WaitGroup
	requests, exceptions := chromedp.Events(ctx, network.RequestWillBeSent), chromedp.Events(ctx, runtime.ExceptionThrown)
	watching.Go(func() {
		for event, err := range requests {
			if err == nil && !strings.HasPrefix(event.Request.URL, "data:") {
				assert.Contains(t, event.Request.URL, address)
			}
		}
	})
	watching.Go(func() {
		for event, err := range exceptions {
			assert.Error(t, err, "the page threw: %+v", event)
		}
	})
	t.Cleanup(func() { closeTab(); closeBrowser(); stop(); watching.Wait() })
	require.NoError(t, chromedp.Do(ctx, chromedp.Navigate(address)))
	return ctx
}

func run(ctx context.Context, t *testing.T, script string) string {
	t.Helper()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[string](`(async () => {
		const all = (selector) => [...document.querySelectorAll(selector)];
		const set = (field, value, event) => { field.value = value; field.dispatchEvent(new Event(event)) };
		const rows = (n) => [...all("[data-table] tbody")[n].rows].filter((r) => r.checkVisibility()).map((r) => r.innerText.replaceAll("\t", " "));
		const ink = () => all("canvas").map((c) => c.getContext("2d").getImageData(0, 0, c.width, c.height).data.reduce((a, b) => a + b));
		return String(await (async () => { `+script+` })());
	})()`, chromedp.EvalAwaitPromise))
	require.NoError(t, err)
	return value
}

func TestTheDashboardWorksFromAFile(t *testing.T) {
	t.Parallel()
	r := request(review)
	r.Script, r.Brand.Accent, r.Brand.Theme = fromUI(t, "dist/dashboard.js"), "#ffe066", "dark"
	name := filepath.Join(t.TempDir(), "dashboard.html")
	require.NoError(t, os.WriteFile(name, written(t, HTML, r), 0o600))
	ctx := tab(t, "file://"+name)
	for _, step := range [][2]string{
		{`return all("h1, dt, dd, footer").map((e) => e.innerText)`, "Sales review,Revenue,$250,120.40,R&D only"},
		{`return [rows(0), all("b").length, rows(1)[1]]`, "North 152,340.50,South 98,210.00,West -430.10,0,=1+1 -5"},
		{`return ink().map((n) => n > 0)`, "true,true,true"},
		{`const before = ink(); set(all("select[name=Region]")[0], "South", "change"); return [rows(0), ink().map((n, i) => n !== before[i])]`,
			"South 98,210.00,true,true,false"},
		{`return all(".figures .note")[0].innerText`, "Not filtered by: Region"},
		{`set(all("select[name=Region]")[0], "", "change"); all("th button")[1].click(); return rows(0)`, "West -430.10,South 98,210.00,North 152,340.50"},
		{`all(".pager button")[1].click(); return [rows(2)[0], all("[role=status]")[0].innerText]`, "16 Customer number 16 16.25,16–30 of 130"},
		{`set(all("input")[0], "NÚMBER 129", "input"); return rows(2)`, "129 Customer number 129 129.25"},
		{`return document.documentElement.scrollWidth <= innerWidth`, "true"},
		{string(fromUI(t, "node_modules/axe-core/axe.min.js")) + `; return (await axe.run({ preload: false })).violations.map((v) => v.id + v.nodes[0].html)`, ""},
	} {
		assert.Equal(t, step[1], run(ctx, t, step[0]), shorten(step[0], 200))
	}
}

// The web UI shows a dashboard in a frame without an origin, and with its own copy of the script.
func TestTheDashboardWorksInAPreview(t *testing.T) {
	t.Parallel()
	page := regexp.MustCompile(`<script>.*</script>`).ReplaceAllString(string(written(t, HTML, request(review))), `<script src="/dashboard.js"></script>`)
	script := append(fromUI(t, "dist/dashboard.js"), `;parent.postMessage(document.querySelectorAll("canvas").length, "*")`...)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/dashboard.js" {
			w.Write(script)
			return
		}
		fmt.Fprintf(w, `<!doctype html><script>drawn = new Promise((done) => onmessage = (e) => done(e.data))</script>
			<iframe sandbox="allow-scripts" srcdoc="%s"></iframe>`, html.EscapeString(page))
	}))
	t.Cleanup(server.Close)
	assert.Equal(t, "3", run(tab(t, server.URL), t, "return drawn"))
}
