package e2e

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

// page is Chromium, used as a person would: by the words on the screen.
type page struct {
	t   *testing.T
	ctx context.Context
	url string
}

// browse opens a site, and fails the test if a page throws or asks any origin but it and others for anything.
func browse(t *testing.T, url string, others ...string) *page {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.WindowSize(1280, 900), chromedp.Flag("lang", "en"),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("force-prefers-reduced-motion", true),
		// With no GPU, Chromium would imitate one. Its address bar is a web page of its own, which nobody sees here.
		chromedp.DisableGPU, chromedp.Flag("disable-software-rasterizer", true),
		chromedp.Flag("disable-features", "Translate,BlinkGenPropertyTrees,WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess,BackForwardCache"),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, closeBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	_, err := chromedp.Call(ctx, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: pageScript})
	require.NoError(t, err, "start Chromium")
	var watching sync.WaitGroup
	requests, exceptions := chromedp.Events(ctx, network.RequestWillBeSent), chromedp.Events(ctx, runtime.ExceptionThrown)
	watching.Go(func() {
		for event, err := range requests {
			if err == nil && strings.HasPrefix(event.Request.URL, "http") {
				from := func(origin string) bool { return strings.HasPrefix(event.Request.URL, origin+"/") }
				assert.True(t, from(url) || slices.ContainsFunc(others, from), "the page asked for %s", event.Request.URL)
			}
		}
	})
	watching.Go(func() {
		for event, err := range exceptions {
			if err == nil {
				t.Errorf("the page threw: %s", event.ExceptionDetails.Exception.Description)
			}
		}
	})
	t.Cleanup(func() { closeTab(); closeBrowser(); watching.Wait() })
	return &page{t, ctx, url}
}

func (p *page) do(what string, actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, 2*time.Minute)
	defer cancel()
	if err := chromedp.Do(ctx, actions...); err != nil {
		require.FailNow(p.t, what, "%v; the page says:\n%s", err, p.text())
	}
}

func runScript[T any](p *page, script string) (T, error) {
	ctx, cancel := context.WithTimeout(p.ctx, 2*time.Minute)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
}

func evaluate[T any](p *page, script string) T {
	p.t.Helper()
	value, err := runScript[T](p, script)
	require.NoError(p.t, err)
	return value
}

// readPage is evaluate for a script that may run twice. It asks the next page if this one goes away meanwhile.
func readPage[T any](p *page, script string) (value T) {
	p.t.Helper()
	var err error
	Until(p.t, func() bool {
		value, err = runScript[T](p, script)
		_, threw := errors.AsType[*chromedp.ExceptionError](err)
		require.False(p.t, threw || p.ctx.Err() != nil, "%v", err)
		return err == nil
	}, func() string { return err.Error() })
	return value
}

func (p *page) text() string { return readPage[string](p, `document.body?.innerText ?? ""`) }

func (p *page) await(condition string) {
	p.t.Helper()
	Until(p.t, func() bool { return readPage[bool](p, "!!("+condition+")") }, func() string { return condition + " in:\n" + p.text() })
}

// settle waits for the page's own requests and movements. What a timer or a live event brings later, a test must wait for itself.
func (p *page) settle() {
	p.t.Helper()
	readPage[bool](p, `window.settle?.() ?? true`)
}

func (p *page) open(path string) {
	p.t.Helper()
	p.settle()
	p.do("open "+path, chromedp.Navigate(p.url+path))
}

func (p *page) see(text string) {
	p.t.Helper()
	Until(p.t, func() bool { return strings.Contains(p.text(), text) }, func() string { return fmt.Sprintf("no %q in:\n%s", text, p.text()) })
	p.settle()
}

// find marks the last visible element that has a name, which is the one on top, and returns its selector.
func (p *page) find(elements, name string) chromedp.CSS {
	p.t.Helper()
	script := fmt.Sprintf(`(() => {
		document.querySelector("[data-found]")?.removeAttribute("data-found");
		const named = (e) => (e.ariaLabel ?? e.labels?.[0]?.innerText ?? e.innerText).replace("*", "").trim().split("\n")[0] === %q;
		const found = [...document.querySelectorAll(%q)].findLast((e) => e.checkVisibility() && !e.disabled && named(e));
		found?.setAttribute("data-found", "");
		return !!found;
	})()`, name, elements)
	Until(p.t, func() bool { return readPage[bool](p, script) }, func() string { return fmt.Sprintf("nothing is named %q in:\n%s", name, p.text()) })
	return "[data-found]"
}

// click aims again if the page moved between aiming and clicking, as a person would. It returns once what it asked for is answered.
func (p *page) click(elements, name string) {
	p.t.Helper()
	Until(p.t, func() bool {
		p.find(elements, name)
		p.settle()
		p.find(elements, name)
		aim := readPage[[]float64](p, `aimClick(document.querySelector("[data-found]"))`)
		if len(aim) == 0 {
			return false
		}
		p.do("click "+name, chromedp.MouseClickXY(aim[0], aim[1]))
		return readPage[bool](p, `landed(true)`)
	}, func() string {
		return fmt.Sprintf("%q is under %s in:\n%s", name, readPage[string](p, `String(window.covering)`), p.text())
	})
	p.settle()
}

func (p *page) press(name string) {
	p.t.Helper()
	p.click("button, a, [role=option], [role=radio], [role=radiogroup] label, input[type=checkbox]", name)
}

// admin goes to one of the admin pages by the menu.
func (p *page) admin(name string) {
	p.t.Helper()
	if p.find("nav button", "Admin"); evaluate[bool](p, `document.querySelector("[data-found]").ariaExpanded !== "true"`) {
		p.click("nav button", "Admin")
	}
	p.click("nav a", name)
}

// told waits for a passing message, and forgets those so far.
func (p *page) told(message string) {
	p.t.Helper()
	p.await(fmt.Sprintf(`told.includes(%q) && !(told = "")`, message))
}

// pastedPart finds the middle of a long run of plain text. Typing it would test nothing that its ends do not.
var pastedPart = regexp.MustCompile(`[^\pC,]{2}([^\pC,]{14,})[^\pC,]`)

func keystrokes(text string) (actions []chromedp.Action[chromedp.Void]) {
	for at := pastedPart.FindStringSubmatchIndex(text); at != nil; at = pastedPart.FindStringSubmatchIndex(text) {
		middle := input.InsertTextParams{Text: text[at[2]:at[3]]}
		actions = append(actions, chromedp.KeyEvent(text[:at[2]]), chromedp.Func(func(ctx context.Context, tab *chromedp.Target) error {
			_, err := cdp.Call(ctx, tab, input.InsertText, middle)
			return err
		}))
		text = text[at[3]:]
	}
	return append(actions, chromedp.KeyEvent(text))
}

func (p *page) fill(name, value string) {
	p.t.Helper()
	p.typeInto(value, func() { p.find("input, textarea", name) })
}

// typeInto starts over if the field that find marks loses the focus, as it does to a dialog that has just opened.
func (p *page) typeInto(value string, find func()) {
	p.t.Helper()
	Until(p.t, func() bool {
		find()
		p.settle()
		find()
		if readPage[bool](p, `aimKeys(document.querySelector("[data-found]"))`) {
			p.do("type "+value, keystrokes(value)...)
			return readPage[bool](p, `landed(false)`)
		}
		return false
	}, p.text)
}

func (p *page) choose(name, option string) {
	p.t.Helper()
	p.click("input", name)
	p.press(option)
}

func (p *page) signIn(email string) {
	p.open("/")
	p.typeInto(email, func() { // whose label depends on whether there is a directory
		p.await(`document.querySelector("[autocomplete=username]")?.toggleAttribute("data-found", true)`)
	})
	p.fill("Password", Password)
	p.press("Sign in")
	p.see("Notices")
}

// seriousFindings skips the rules that cannot be serious. It looks again if the page changed under it, since half a change can look like a fault.
const seriousFindings = `(async () => {
	const rules = Object.fromEntries(axe._audit.rules.filter((r) => ["minor", "moderate"].includes(r.impact)).map((r) => [r.id, { enabled: false }]));
	for (let tries = 1; ; tries++) {
		let changed = document.getAnimations().some((a) => a.playState === "running");
		const watch = new MutationObserver(() => (changed = true));
		watch.observe(document.body, { subtree: true, childList: true, attributes: true });
		const found = (await axe.run({ rules, resultTypes: ["violations"] })).violations.filter((v) => ["serious", "critical"].includes(v.impact))
			.flatMap((v) => v.nodes.map((n) => v.id + ": " + n.html.slice(0, 200) + " " + n.failureSummary));
		watch.disconnect();
		if (!found.length || !changed || tries === 3) return found;
		await settle();
	}
})()`

// inspect holds the screen to axe-core and to the window's width.
func (p *page) inspect(name string) {
	p.t.Helper()
	p.await(`![...document.querySelectorAll("[aria-busy=true], [data-loading]")].some((e) => e.checkVisibility())`)
	p.settle()
	if !evaluate[bool](p, `"axe" in window`) {
		axe, err := os.ReadFile(filepath.Join(Root(), "ui", "node_modules", "axe-core", "axe.min.js"))
		require.NoError(p.t, err)
		evaluate[bool](p, string(axe)+";true")
	}
	assert.Empty(p.t, evaluate[[]string](p, seriousFindings), name)
	assert.True(p.t, evaluate[bool](p, `document.documentElement.scrollWidth <= innerWidth`), "%s is wider than the window", name)
	p.picture(name)
}

// picture saves the screen in the folder that DESKHAND_SHOTS names, if it does.
func (p *page) picture(name string) {
	if folder := os.Getenv("DESKHAND_SHOTS"); folder != "" {
		picture, err := chromedp.Run(p.ctx, chromedp.FullScreenshot(100))
		require.NoError(p.t, err)
		require.NoError(p.t, os.WriteFile(filepath.Join(folder, name+".png"), picture, 0o600))
	}
}
