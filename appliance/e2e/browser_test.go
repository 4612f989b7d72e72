package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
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
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, closeBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	require.NoError(t, chromedp.Do(ctx), "start Chromium")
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
	ctx, cancel := context.WithTimeout(p.ctx, time.Minute)
	defer cancel()
	if err := chromedp.Do(ctx, actions...); err != nil {
		require.FailNow(p.t, what, "%v; the page says:\n%s", err, p.text())
	}
}

func evaluate[T any](p *page, script string) T {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	require.NoError(p.t, err)
	return value
}

func (p *page) text() string { return evaluate[string](p, `document.body.innerText`) }

func (p *page) open(path string) {
	p.t.Helper()
	p.do("open "+path, chromedp.Navigate(p.url+path))
	evaluate[bool](p, `window.told = "";
		new MutationObserver(() => document.querySelectorAll(".mantine-Notification-root:not([data-told])").forEach((e) => {
			window.told += e.textContent;
			e.setAttribute("data-told", "");
		})).observe(document, { childList: true, subtree: true }); true`)
}

func (p *page) see(text string) {
	p.t.Helper()
	Until(p.t, func() bool { return strings.Contains(p.text(), text) }, func() string { return fmt.Sprintf("no %q in:\n%s", text, p.text()) })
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
	Until(p.t, func() bool { return evaluate[bool](p, script) }, func() string { return fmt.Sprintf("nothing is named %q in:\n%s", name, p.text()) })
	return "[data-found]"
}

// click aims again if the page moved between aiming and clicking, as a person would.
func (p *page) click(elements, name string) {
	p.t.Helper()
	Until(p.t, func() bool {
		p.find(elements, name)
		aim := evaluate[[]float64](p, `(() => {
			window.missed = true;
			addEventListener("click", (e) => { window.missed &&= !e.target.closest("[data-found]") }, { capture: true, once: true });
			const target = document.querySelector("[data-found]");
			target?.scrollIntoViewIfNeeded();
			const box = target?.getClientRects()[0];
			return box ? [box.x + box.width / 2, box.y + box.height / 2] : [];
		})()`)
		if len(aim) == 0 {
			return false
		}
		p.do("click "+name, chromedp.MouseClickXY(aim[0], aim[1]))
		missed := evaluate[bool](p, `window.missed === true`)
		if missed {
			p.t.Logf("the click on %q missed", name)
		}
		return !missed
	}, p.text)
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

// told waits for a passing message. They are noted as they appear, since on a busy machine one can come and go between two looks.
func (p *page) told(message string) {
	p.t.Helper()
	Until(p.t, func() bool { return strings.Contains(evaluate[string](p, `window.told`), message) }, p.text)
	evaluate[string](p, `window.told = ""`)
}

func (p *page) fill(name, value string) {
	p.t.Helper()
	field := p.find("input, textarea", name)
	evaluate[bool](p, `(() => { const e = document.querySelector("[data-found]"); e.focus(); e.select(); return true })()`)
	p.do("fill "+name, chromedp.SendKeys(field, value))
}

func (p *page) choose(name, option string) {
	p.t.Helper()
	p.click("input", name)
	p.press(option)
}

func (p *page) signIn(email string) {
	p.open("/")
	p.fill("E-mail", email)
	p.fill("Password", Password)
	p.press("Sign in")
	p.see("Notices")
}

// inspect holds the screen to axe-core and to the window's width.
func (p *page) inspect(name string) {
	p.t.Helper()
	Until(p.t, func() bool {
		return evaluate[bool](p, `![...document.querySelectorAll("[aria-busy=true], [data-loading]")].some((e) => e.checkVisibility()) &&
			document.getAnimations().every((a) => a.playState !== "running" || a.effect.getTiming().iterations === Infinity)`)
	}, p.text)
	axe, err := os.ReadFile(filepath.Join(Root(), "ui", "node_modules", "axe-core", "axe.min.js"))
	require.NoError(p.t, err)
	if !evaluate[bool](p, `"axe" in window`) {
		evaluate[bool](p, string(axe)+";true")
	}
	assert.Empty(p.t, evaluate[[]string](p, `axe.run().then(({ violations }) => violations.filter((v) => ["serious", "critical"].includes(v.impact))
		.flatMap((v) => v.nodes.map((n) => v.id + ": " + n.html.slice(0, 200) + " " + n.failureSummary)))`), name)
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
