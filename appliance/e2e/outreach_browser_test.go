package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

func TestBrowserConnectsAMailboxAndFollowsAConversation(t *testing.T) {
	t.Parallel()
	s := Start(t)
	o := &postOffice{Site: s, mail: s.Mail("none"), driver: Drive(s.Model)}
	o.box = s.NewMailbox(o.mail, "tls")
	meta, p := s.WhatsApp(), browse(t, s.URL)
	p.signIn(OwnerEmail)
	p.open("/admin/mailboxes")
	p.press("Connect a mailbox")
	p.choose("Employee", "Clerk")
	p.fill("Address", MailboxAddress)
	p.fill("IMAP server", "127.0.0.1")
	p.fill("Port", fmt.Sprint(o.box.Settings["port"]))
	p.press("Save")
	p.see("Is needed, unless")
	p.fill("Password", MailPassword)
	p.inspect("mailbox-form")
	p.press("Save")
	p.see("certificate")
	s.Must(put, clerksMailbox, Object{"ca": o.mail.CA()})
	p.press("Read now")
	p.see("Connected")
	p.inspect("mailboxes")

	p.open("/templates")
	p.press("New template")
	p.fill("Key", "overdue")
	p.fill("Subject", "Invoice {{number}}")
	p.fill("Message", "Dear {{name}}, invoice {{number}} is overdue.")
	p.press("Save the draft")
	p.see("who did not edit it")
	s.Add("checker", "admin").Must(post, messageTemplates+"/overdue/approve", nil)
	p.see("In use: version 1")
	p.inspect("template")

	o.mail.Down()
	task := o.ask(writeTo(debtor, fromTemplate(Object{"follow_up_days": 3})))
	p.open("/tasks/" + number(task))
	p.see("Dear Ana, invoice 1042 is overdue.")
	p.inspect("message-approval")
	p.press("Approve")
	p.open("/tasks?tab=outbox")
	p.see("could not connect")
	p.inspect("outbox")
	o.mail.Up()
	Until(t, func() bool { s.Advance(time.Minute); return len(o.mail.Letters(debtor)) > 0 }, p.text)
	sent := o.mail.Await(debtor, 1)
	p.see("Nothing waits to be sent")
	o.box.Deliver(incoming(debtor, "Out of office", referring(sent), "I am away."), incoming(debtor, "Re", referring(sent), "Pago em 5 dias.\n\n> Dear Ana"))
	awaitReason(s.Client, task, "promise")

	p.open("/admin/whatsapp")
	p.press("Test the connection")
	p.see("5555-0100")
	p.inspect("whatsapp")
	p.open("/profile")
	p.choose("Who gets the work", "Clerk")
	p.press("Get a code")
	p.see("It works once")
	meta.Write(mobileID, readPage[string](p, `[...document.querySelectorAll("input")].find(i => i.value.startsWith("link ")).value`))
	p.see("+5511987654321")

	s.Must(patch, "/api/members/"+s.ID, Object{"language": "pt-BR"})
	p.open("/tasks/" + number(task))
	p.see("espera o que foi prometido")
	p.click("[role=tab]", "Mensagens externas")
	p.see("Pago em 5 dias.")
	assert.Contains(t, strings.ToLower(p.text()), "prometido até")
	p.inspect("conversation")
	p.press("Parar de esperar")
	s.Await(task, "done")
}
