package e2e

import (
	"net"
	"strconv"

	"github.com/stretchr/testify/require"

	"deskhand/app/core/store"
	. "deskhand/appliance/harness"
)

// outreachRows leave mail and WhatsApp off, as other rows expect, so the message that waits is put in place by hand.
func (c *company) outreachRows() []row {
	require.NoError(c.T, c.Inner.DB.Write(func(tx *store.Tx) error {
		require.NoError(c.T, tx.Exec(`INSERT INTO conversations (id, task, employee, channel, address, code, subject) VALUES (1, ?, '', 'email', 'a@b.example', '', '')`, number(c.task)))
		return tx.Exec(`INSERT INTO conversation_messages (id, task, conversation, kind, status, at, value) VALUES (1, ?, 1, 'outbound', 'waiting', 0, '{"text":"planted-team-text"}')`, number(c.task))
	}))
	host, port, _ := net.SplitHostPort(ReserveAddress(c.T))
	portNumber, _ := strconv.Atoi(port)
	mailbox := Object{"employee": "clerk", "address": MailboxAddress, "host": host, "port": portNumber, "password": "secret://erp"}
	connected := func(*Client) string {
		c.Must(put, clerksMailbox, mailbox)
		return "clerk"
	}
	const leads = admins + "maintainer "
	draft := func(*Client) string {
		name := c.fresh()
		c.Must(put, "/api/teams/finance/members/"+c.author.ID, Object{"role": "developer"})
		c.author.Must(put, messageTemplates+"/"+name, Object{"body": "Hello.", "team": "finance"})
		c.Must(put, "/api/teams/finance/members/"+c.author.ID, Object{"role": "member"})
		return name
	}
	template := draft(nil)
	return []row{
		{route: "GET /api/tasks/{id}/conversations", may: seers, at: number(c.task)},
		{route: "POST /api/tasks/{id}/conversations/{conversation}/close", may: workers, at: number(c.task) + " 1"},
		{route: "GET /api/outbox", may: members},
		{route: "POST /api/outbox/{id}/retry", may: workers, at: "1"},
		{route: "DELETE /api/outbox/{id}", may: workers, at: "1"},

		{route: "GET " + messageTemplates, may: members},
		{route: "GET " + messageTemplates + "/{name}", may: members, at: template},
		{route: "GET " + messageTemplates + "/{name}/versions", may: members, at: template},
		{route: "PUT " + messageTemplates, may: leads, body: Object{"name": template}},
		{route: "PUT " + messageTemplates + "/{name}", may: leads, at: template, body: Object{}},
		{route: "POST " + messageTemplates + "/{name}/approve", may: leads, at: draft},
		{route: "POST " + messageTemplates + "/{name}/discard", may: leads, at: template, status: 409},
		{route: "POST " + messageTemplates + "/{name}/retire", may: leads, at: template},
		{route: "DELETE " + messageTemplates + "/{name}", may: leads, at: draft},

		{route: "PUT /api/mailboxes/{name}", may: admins, at: "clerk", body: mailbox},
		{route: "GET /api/mailboxes", may: admins},
		{route: "GET /api/mailboxes/{name}", may: admins, at: "clerk"},
		{route: "GET /api/mailboxes/{name}/status", may: admins, at: "clerk"},
		{route: "POST /api/mailboxes/{name}/check", may: admins, at: "clerk"},
		{route: "DELETE /api/mailboxes/{name}", may: admins, at: connected},

		{route: "GET /api/whatsapp", may: admins},
		{route: "PUT /api/whatsapp", may: admins, body: Object{}},
		{route: "POST /api/whatsapp/test", may: admins, status: 409},
		{route: "GET /hooks/whatsapp/{company}", may: nobody},
		{route: "POST /hooks/whatsapp/{company}", may: nobody},
		{route: "GET /api/me/whatsapp", may: members},
		{route: "POST /api/me/whatsapp", may: inPerson, body: Object{"employee": "clerk"}, status: 409},
		{route: "DELETE /api/me/whatsapp", may: members},
	}
}

// plantInConversations has the marker only in a conversation's own rows: in what a reply quoted, and in a promise's words.
func plantInConversations(p *planter) {
	task := p.give(work)
	p.author.Await(task, "done")
	p.exec(`INSERT INTO conversations (id, task, employee, channel, address, code, subject) VALUES (1, ?, '', 'email', ?, '', '')`, number(task), markerAddress)
	task = p.give(work)
	p.author.Await(task, "done")
	p.exec(`INSERT INTO conversation_messages (task, conversation, kind, at, value) VALUES (?, 2, 'auto_reply', 0, json_object('quoted', ?))`, number(task), markerName)
	p.exec(`INSERT INTO conversation_promises (task, conversation, message, day, due, words, status) VALUES (?, 2, 1, '', 0, ?, 'passed')`, number(task), markerName)
	p.exec(`INSERT INTO whatsapp_contacts (number, user_id, wrote, seen) VALUES (?, '', 0, 0)`, markerAddress)
	p.exec(`INSERT INTO whatsapp_links (member, employee, number, code, expires) VALUES ('', '', ?, '', 0)`, markerAddress)
	p.exec(`INSERT INTO whatsapp_events (at, event) VALUES (0, json_object('text', ?))`, markerName)
	p.Add("template-writer", "admin").Must(put, messageTemplates+"/letter", Object{"body": "Dear " + markerName})
	p.Must(post, messageTemplates+"/letter/approve", nil)
	p.Must(post, messageTemplates+"/letter/retire", nil)
}
