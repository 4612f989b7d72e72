package e2e

import (
	"net"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

func TestMailAndPreferencesInTheBrowser(t *testing.T) {
	t.Parallel()
	s := Start(t)
	server := NewMailServer(t, "tls")
	host, port, _ := net.SplitHostPort(server.Host())
	p := browse(t, s.URL)
	p.signIn(OwnerEmail)
	p.open("/admin/mail")
	p.see("Mail is off")
	p.inspect("mail-off")
	p.fill("Server", host)
	p.choose("Encryption", "TLS")
	p.fill("Port", port)
	p.fill("User name", "deskhand")
	p.fill("Password", MailPassword)
	p.fill("Sender", "deskhand")
	p.press("Save")
	p.see("Expected an address")
	p.fill("Sender", "deskhand@example.com")
	p.press("Save")
	p.told("Saved")
	p.press("Send me a test message")
	p.told("unknown authority")
	p.see("Mail is not getting through")
	p.inspect("mail-down")
	s.Must(put, "/api/mail", Object{"ca": server.CA()})
	p.open("/admin/mail")
	p.press("Send me a test message")
	p.told("Sent to " + OwnerEmail)
	assert.Contains(t, server.Await(OwnerEmail, 1).Text, s.URL+"/inbox")
	p.inspect("mail")

	p.open("/profile")
	p.choose("Tasks that are done or approved: e-mail", "E-mail at once")
	p.press("Actions that an employee reports: in the app")
	p.choose("The digest's hour", "00:00")
	p.inspect("notice-preferences")
	p.press("Save notices")
	p.told("Saved")
	assert.JSONEq(t, `["at_once",false,0]`, s.Get("/api/me/notices").Get("[results.mail,actions.in_app,digest_hour]").Raw)
	s.Await(s.Assign("clerk", work), "done")
	assert.Contains(t, server.Await(OwnerEmail, 2).Text, s.URL+"/tasks/1")

	plantNotice(s, s.Client, "password_reset", "0", false)
	plantNotice(s, s.Client, "handed_over", "0", false)
	p.open("/inbox")
	p.see("A link to reset your password was made")
	p.inspect("notices")
	p.press("Done · Do the work.")
	Until(t, func() bool { return s.Get("/api/notices").Get("items.#.read").Raw == "[false,false,true]" }, p.text)

	p.press("Light or dark")
	s.Must(put, "/api/site", Object{"language": "pt-BR"})
	p.do("narrow", chromedp.EmulateViewport(390, 800))
	for _, screen := range [][3]string{{"/admin/mail", "Remetente", "mail"}, {"/profile", "Hora do resumo", "notice-preferences"}, {"/inbox", "redefinir sua senha", "notices"}} {
		p.open(screen[0])
		p.see(screen[1])
		p.inspect(screen[2] + "-pt-dark-phone")
	}
}
