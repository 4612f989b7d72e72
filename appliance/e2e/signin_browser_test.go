package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

func (p *page) valueOf(name string) string {
	return evaluate[string](p, fmt.Sprintf(`document.querySelector(%q).value`, p.find("input", name)))
}

// scan sets up the secret that the screen shows, and notes the recovery codes that follow.
func (p *page) scan(s *Site, picture string) *authenticator {
	p.see("Scan this")
	p.inspect(picture)
	app := &authenticator{site: s, secret: strings.ReplaceAll(regexp.MustCompile(`(\w{4} ){7}[A-Z2-7]{4}`).FindString(p.text()), " ", "")}
	p.fill("Code", app.code())
	p.press("Confirm")
	p.see("If you lose your device")
	p.inspect(picture + "-codes")
	app.recovery = regexp.MustCompile(`\w{4}(-\w{4}){3}`).FindAllString(p.text(), -1)
	return app
}

func TestBrowserInvitationResetSecondFactorAndKeys(t *testing.T) {
	t.Parallel()
	s := Start(t)
	p := browse(t, s.URL)
	p.signIn(OwnerEmail)
	p.press("owner")
	p.press("Set up")
	own := p.scan(s, "signin-enrol")
	p.press("Done")
	p.press("Make a key")
	p.fill("What it is for", "Nightly ledger import")
	p.press("Make the key")
	script := bearing(s, p.valueOf("Key"))
	p.inspect("signin-key")
	p.press("Done")

	p.admin("Sign-in")
	p.choose("Second factor", "Required of everyone")
	p.press("Save")
	p.told("Saved.")
	p.admin("People")
	p.press("Invite")
	p.fill("E-mail", "kim@example.com")
	p.choose("Teams", "Finance")
	p.fill("Name", "Kim Lee")
	p.inspect("signin-invite")
	p.press("Make the link")
	invitation := strings.TrimPrefix(p.valueOf("Link"), s.URL)
	p.inspect("signin-link")
	p.press("Done")
	p.see("invited by owner")
	p.inspect("signin-invitations")

	p.open(invitation)
	p.fill("Password", Password)
	p.inspect("signin-join")
	p.press("Join")
	app := p.scan(s, "signin-required")
	p.press("Continue")
	p.see("Kim Lee")
	p.press("Sign out")
	p.open(invitation)
	p.see("This link no longer works")
	p.inspect("signin-dead-link")

	p.press("Go to Deskhand")
	p.fill("E-mail", OwnerEmail)
	p.fill("Password", Password)
	p.press("Sign in")
	p.fill("Code", "12345")
	p.press("Confirm")
	p.see("Is wrong, or was used already")
	p.inspect("signin-code")
	p.fill("Code", own.recovery[0])
	p.press("Confirm")
	p.admin("People")
	p.press("Actions for Kim Lee")
	p.find("button", "Reset the password")
	p.inspect("signin-menu")
	p.press("Reset the password")
	p.press("Make the link")
	reset := strings.TrimPrefix(p.valueOf("Link"), s.URL)
	p.press("Done")
	p.press("Actions for owner")
	p.press("API keys")
	p.see("Nightly ledger import")
	p.inspect("signin-keys")
	script.Get("/api/me")
	p.press("Revoke")
	p.press("Really revoke")
	p.see("They have made no keys.")
	refused(t, 401, script.Do(get, "/api/me", nil))

	p.open(reset)
	p.fill("Password", newPassword)
	p.press("Set the password")
	p.fill("Code", app.code())
	p.press("Confirm")
	p.press("Kim Lee")
	p.see("Link made by owner")
	p.press("New recovery codes")
	p.fill("Code", app.recovery[0])
	p.press("Confirm")
	p.press("Done")
	p.inspect("signin-profile")
	p.do("use a phone", chromedp.EmulateViewport(390, 800))
	p.inspect("signin-profile-phone")
}

func TestBrowserCompanySignInAndTheDashboard(t *testing.T) {
	t.Parallel()
	s := Start(t)
	provider := newIdentityProvider(t, s)
	p, kim := browse(t, s.URL, provider.URL), s.Add("kim", "owner")
	p.signIn("kim@example.com")
	p.admin("Sign-in")
	p.press("Connect a provider")
	assert.Equal(t, provider.callback(), p.valueOf("Redirect address"))
	p.fill("Issuer", provider.URL)
	p.fill("Client ID", "deskhand")
	p.fill("Client secret", oidcSecret)
	p.fill("Name on the sign-in page", "Acme ID")
	p.inspect("signin-provider")
	p.press("Save")
	p.told("Saved.")
	p.see(provider.URL)
	p.inspect("signin-options")

	s.SignIn("_superusers", OwnerEmail).Must(patch, "/api/settings", Object{"meta": Object{"hideControls": false}})
	p.admin("Dashboard")
	p.do("reach the dashboard", chromedp.WaitVisible(chromedp.CSS(".btn-collection-settings")))
	for _, step := range [][2]string{
		{"button", "Collection settings"}, {"button", "Options"}, {"summary", "Identity/Password"}, {`[name="passwordAuth.enabled"] + label`, "Enable"}, {"button", "Save changes"},
	} {
		evaluate[bool](p, fmt.Sprintf(`document.querySelector(%q).click(); true`, p.find(step[0], step[1]))) // its panels slide from under a pointer
	}
	Until(t, func() bool { return !s.Get("/api/signin").Get("passwords").Bool() }, p.text)
	p.open("/")
	p.press("Sign out")
	assert.NotContains(t, evaluate[string](p, `Object.keys(localStorage).join()`), "__pb_superusers__")

	visit := func(name string) {
		p.press("Sign in with Acme ID")
		p.do("sign in at the provider", chromedp.SendKeys(chromedp.CSS("#username"), name), chromedp.SendKeys(chromedp.CSS("form[method=POST] #password"), Password+"\r"),
			chromedp.WaitVisible(chromedp.CSS("#root main")))
	}
	p.open("/signin/callback?state=another&code=" + provider.authorise("kim@example.com")["code"].(string))
	p.see("This sign-in did not start here")
	visit("stranger@example.com")
	p.see("No member has the address stranger@example.com")
	p.inspect("signin-company")
	p.open("/profile")
	visit("kim@example.com")
	p.see("Your profile")
	assert.Equal(t, kim.ID, s.Get("/api/audit").Get("items.0.actor").Str)

	p.press("Sign out")
	p.press("I am an owner, with a password")
	p.fill("E-mail", OwnerEmail)
	p.fill("Password", Password)
	p.press("Sign in")
	p.see(OwnerEmail + " · Owner")
}
