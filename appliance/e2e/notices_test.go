package e2e

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/core/store"
	. "deskhand/appliance/harness"
)

const linkRoot = "https://deskhand.example.com"

func mailedAtOnce(c *Client) {
	c.Must(put, "/api/me/notices", Object{"results": Object{"in_app": true, "mail": "at_once"}})
}

func awaitMailStatus(s *Site, path, want string) (status Response) {
	s.T.Helper()
	Until(s.T, func() bool { status = s.Get("/api/mail/status"); return status.Get(path).String() == want }, func() string { return status.Body })
	return status
}

// awaitMailQueue waits until so many notices are queued, and all have been looked at.
func awaitMailQueue(s *Site, want int) {
	s.T.Helper()
	var queued int
	Until(s.T, func() bool {
		var err error
		queued, err = store.Value[int](s.Inner.DB, `SELECT iif(min(due) = 0, -1, count(*)) FROM notice_mail`)
		return err == nil && queued == want
	}, func() string { return fmt.Sprint(queued, " notices are queued") })
}

// plantNotice stores a notice of any kind as its sender would, and has the queue looked at.
func plantNotice(s *Site, c *Client, kind, task string, read bool) {
	require.NoError(s.T, s.Inner.DB.Write(func(tx *store.Tx) error {
		id, err := tx.Insert(`INSERT INTO notices (member, kind, task, at, read) VALUES (?, ?, ?, ?, ?)`, c.ID, kind, task, time.Now().UnixMilli(), read)
		return errors.Join(err, tx.Exec(`INSERT INTO notice_mail (notice, member) VALUES (?, ?)`, id, c.ID))
	}))
	c.Must(put, "/api/me/notices", Object{})
}

func TestATestMessageGetsThroughOrNamesTheCause(t *testing.T) {
	t.Parallel()
	s := Start(t)
	refused(t, 409, s.Do(post, "/api/mail/test", nil))
	var server *MailServer
	for _, security := range []string{"none", "tls", "starttls"} {
		server = s.Mail(security)
		s.Must(post, "/api/mail/test", nil)
		letter := server.Await(OwnerEmail, 1)
		assert.Equal(t, security != "none", letter.Encrypted)
		assert.Contains(t, letter.Text, linkRoot+"/inbox")
		assert.Equal(t, `"Deskhand" <deskhand@example.com>`, letter.GetHeader("From"))
	}
	assert.Equal(t, "mail.tested", s.Get("/api/audit").Get("items.0.action").Str)
	server.OfferLogin()
	s.Must(put, "/api/mail", Object{"sender": "Operações <avisos@example.com>"})
	s.Must(post, "/api/mail/test", nil)
	assert.Contains(t, server.Await(OwnerEmail, 2).GetHeader("From"), "Operações")

	cause := func() string {
		answer := s.Do(post, "/api/mail/test", nil)
		refused(t, 502, answer)
		return answer.Get("message").Str
	}
	s.Must(put, "/api/secrets/mail", Object{"value": "mistyped"})
	assert.Contains(t, cause(), "wrong password [secret]")
	s.Must(del, "/api/secrets/mail", nil)
	assert.Contains(t, cause(), "The secret mail is not set")
	s.Mail("starttls")
	s.Must(put, "/api/mail", Object{"ca": ""})
	assert.Contains(t, cause(), "unknown authority")
	plain := s.Mail("none")
	s.Must(put, "/api/mail", Object{"security": "starttls"})
	assert.Contains(t, cause(), "doesn't support STARTTLS")
	assert.Empty(t, plain.Letters(OwnerEmail))
}

func TestMailSettingsAreCheckedAndForAdminsOnly(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Mail("starttls")
	before := s.Get("/api/mail").Body
	for field, values := range map[string][]any{
		"host": {"mail.example.com:587", "smtp://mail.example.com", "a b", "a/b", "me@mail"}, "port": {70000}, "security": {"ssl", "none"},
		"password": {"typed in", ""}, "username": {""}, "ca": {"not PEM", "-----BEGIN PRIVATE KEY-----"},
		"sender": {"", "deskhand", "a@example.com\r\nBcc: b@example.com"}, "public_url": {"", "deskhand.example.com", linkRoot + "/?x", "javascript:alert(1)"},
	} {
		for _, value := range values {
			answer := s.Do(put, "/api/mail", Object{field: value})
			assert.True(t, answer.Get("data."+field).Exists(), "%s = %q: %s", field, value, answer.Body)
		}
	}
	assert.Equal(t, before, s.Get("/api/mail").Body)
	member := s.Add("member", "operator")
	refused(t, 403, member.Do(get, "/api/mail", nil))
	refused(t, 403, member.Do(put, "/api/mail", Object{}))
	refused(t, 403, member.Do(post, "/api/mail/test", nil))
	assert.Contains(t, s.SignIn("_superusers", OwnerEmail).Do(patch, "/api/settings", Object{"smtp": Object{"enabled": true}}).Body, "Admin, Mail")
}

func TestPromiseMailHoldsALinkAndNoContent(t *testing.T) {
	t.Parallel()
	s := Start(t, Call("pay", `{"to":"`+planted+`"}`), Say(planted))
	s.Tool("pay", "write_internal")
	server, author := s.Mail("starttls"), s.Add("author", "operator")
	author.Must(patch, "/api/members/"+author.ID, Object{"language": "pt-BR"})
	mailedAtOnce(author)
	slug := author.Must(post, "/api/employees", Object{"name": planted, "access": "private"}).Get("slug").Str
	task := author.Assign(slug, Object{"title": planted, "body": planted, "files": []Object{Attach(planted+".txt", planted)}})
	asked := server.Await("author@example.com", 1)
	ok(t, author.Decide(author.Decision(task), "approve"))
	done := server.Await("author@example.com", 2)
	assert.Equal(t, "[Deskhand] Sua decisão é necessária", asked.GetHeader("Subject"))
	assert.Equal(t, "[Deskhand] Uma tarefa foi concluída", done.GetHeader("Subject"))
	assert.NotEqual(t, asked.GetHeader("Message-ID"), done.GetHeader("Message-ID"))
	for _, letter := range []Letter{asked, done} {
		assert.Contains(t, strings.Fields(letter.Text), linkRoot+"/tasks/1")
		assert.NotContains(t, strings.ToLower(fmt.Sprint(letter.Root.Header, letter.Text)), strings.ToLower(planted))
		assert.Nil(t, letter.Root.FirstChild, "it has one part")
	}
	assert.Empty(t, server.Letters(OwnerEmail))
}

func TestEveryKindOfNoticeHasItsWordsInMail(t *testing.T) {
	s := paying(t, "write_internal")
	s.Decision(s.Assign("clerk", work))
	server, choices := s.Mail("none"), Object{}
	for group, value := range s.Get("/api/me/notices").Map() {
		if value.IsObject() {
			choices[group] = Object{"in_app": false, "mail": "at_once"}
		}
	}
	s.Must(put, "/api/me/notices", choices)
	subjects := map[string]bool{}
	kinds := Strings(s.Get("/api/openapi.json").Get("components.schemas.NoticeView.properties.kind.enum"))
	for i, kind := range kinds {
		plantNotice(s, s.Client, kind, "1", false)
		letter := server.Await(OwnerEmail, i+1)
		assert.Contains(t, letter.Text, linkRoot+"/tasks/1", kind)
		subjects[letter.GetHeader("Subject")] = true
	}
	assert.Len(t, subjects, len(kinds))
	assert.ElementsMatch(t, []string{"password_reset", "second_factor_cleared", "address_changed", "deputy_changed", "break_glass", "unconfirmed"},
		noticeKinds(s.Client), "these alone cannot be hidden")
	plantNotice(s, s.Client, "password_reset", "0", true)
	assert.Contains(t, server.Await(OwnerEmail, len(kinds)+1).Text, "tell an admin:\r\n"+linkRoot+"/profile", "whoever reset it may have read it")
}

func TestADigestComesAtItsHourWithWhatIsStillNews(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Must(put, "/api/site", Object{"timezone": "Asia/Tokyo"})
	tokyo, err := time.LoadLocation("Asia/Tokyo")
	require.NoError(t, err)
	server, people := s.Mail("none"), map[string]*Client{}
	for _, name := range []string{"reader", "leaver", "silent", "early", "current"} {
		people[name] = s.Add(name, "member", "finance")
		people[name].Must(put, "/api/me/notices", Object{"digest_hour": (time.Now().In(tokyo).Hour() + 6) % 24})
		people[name].Await(people[name].Assign("clerk", work), "done")
	}
	reader := people["reader"]
	reader.Await(reader.Assign("clerk", work), "done")
	reader.Await(reader.Assign("clerk", work), "done")
	reader.Must(post, "/api/notices/"+reader.Get("/api/notices").Get("items.1.id").Str+"/read", nil)
	people["silent"].Must(post, "/api/notices/1/read", nil) // not theirs
	s.Await(s.Assign("clerk", Object{"body": "Hello.", "chat": true}), "done")
	plantNotice(s, reader, "done", "8", false)  // of a task that they cannot see
	plantNotice(s, reader, "asked", "1", false) // of one that waits no longer
	s.Must(patch, "/api/members/"+people["leaver"].ID, Object{"active": false})
	people["silent"].Must(put, "/api/me/notices", Object{"results": Object{"in_app": true, "mail": "never"}})
	people["current"].Must(post, "/api/notices/read", Object{"through": "100"})
	mailedAtOnce(people["early"])
	assert.Equal(t, "[Deskhand] A task is done", server.Await("early@example.com", 1).GetHeader("Subject"))
	awaitMailStatus(s, "waiting", "0") // a restart before it is recorded as sent would repeat it

	s.Advance(4 * time.Hour)
	s.Restart()
	mailedAtOnce(s.Client)
	s.Await(s.Assign("clerk", work), "done")
	server.Await(OwnerEmail, 1)
	assert.Empty(t, server.Letters("reader@example.com"), "it is too early")

	s.Advance(2 * time.Hour)
	awaitMailQueue(s, 0)
	digest := server.Await("reader@example.com", 1)
	assert.Equal(t, "[Deskhand] Your digest: 2 new notices", digest.GetHeader("Subject"))
	assert.Equal(t, "A task is done: "+linkRoot+"/tasks/7 "+linkRoot+"/tasks/1 The details stay in Deskhand. Choose what it mails you: "+linkRoot+"/profile",
		strings.Join(strings.Fields(digest.Text), " "))
	for name, want := range map[string]int{"reader": 1, "early": 1, "leaver": 0, "silent": 0, "current": 0} {
		assert.Len(t, server.Letters(name+"@example.com"), want, name)
	}
}

func TestPreferencesAreEachMembersOwnAndAudited(t *testing.T) {
	t.Parallel()
	s := Start(t)
	member := s.Add("member", "member", "finance")
	usual := member.Get("/api/me/notices")
	assert.JSONEq(t, `["at_once","digest",8]`, usual.Get("[decisions.mail,results.mail,digest_hour]").Raw)
	for _, body := range []string{`{"digest_hour":24}`, `{"results":null}`, `{"results":{"in_app":true,"mail":"weekly"}}`, `{"password_reset":{"in_app":false,"mail":"never"}}`} {
		refused(t, 400, member.Do(put, "/api/me/notices", body))
	}
	member.Must(put, "/api/me/notices", Object{"results": Object{"in_app": false, "mail": "digest"}})
	assert.JSONEq(t, `["notice_preferences.changed","`+member.ID+`"]`, s.Get("/api/audit").Get("items.0.[action,actor]").Raw)
	assert.True(t, s.Get("/api/me/notices").Get("results.in_app").Bool())
	stale := Client{T: t, URL: s.URL, Token: member.Token, Header: map[string][]string{"If-Match": {usual.Get("version").Str}}}
	refused(t, 412, stale.Do(put, "/api/me/notices", Object{"digest_hour": 9}))

	server := s.Mail("none")
	member.Await(member.Assign("clerk", work), "done")
	assert.Empty(t, member.Get("/api/notices").Get("items").Array())
	member.Must(post, "/api/notices/read", Object{"through": "100"})
	s.Advance(24 * time.Hour)
	assert.Contains(t, server.Await("member@example.com", 1).Text, "/tasks/1", "what the app hid was not read")
}

func TestPromiseMailWaitsVisiblyAndResumes(t *testing.T) {
	t.Parallel()
	s := Start(t)
	server, member := s.Mail("tls"), s.Add("member", "member")
	mailedAtOnce(s.Client)
	server.Down()
	for range 3 {
		s.Await(s.Assign("clerk", work), "done")
	}
	assert.Contains(t, awaitMailStatus(s, "[state,waiting]", `["down",3]`).Get("problem").Str, "connection refused")
	assert.JSONEq(t, `{"state":"down","waiting":0,"rejected":[]}`, member.Get("/api/mail/status").Body)
	awaitMailQueue(s, 3)
	s.Restart()
	server.Up()
	s.Advance(2 * time.Minute)
	assert.Equal(t, "[Deskhand] 3 new notices", server.Await(OwnerEmail, 1).GetHeader("Subject"))
	awaitMailStatus(s, "[state,waiting]", `["ready",0]`)
	assert.Len(t, server.Letters(OwnerEmail), 1)
}

func TestPromiseMailPassesTheAllowList(t *testing.T) {
	t.Parallel()
	s := Start(t)
	server := s.Mail("none")
	mailedAtOnce(s.Client)
	assert.Contains(t, Strings(s.Get("/api/egress").Get("allow")), server.Host())
	s.Must(put, "/api/egress", Object{"allow": []string{s.Model.Host()}})
	s.Await(s.Assign("clerk", work), "done")
	assert.Contains(t, awaitMailStatus(s, "state", "down").Get("problem").Str, "allow-list")
	s.Must(put, "/api/egress", Object{"allow": []string{s.Model.Host(), server.Host()}})
	s.Advance(2 * time.Minute)
	server.Await(OwnerEmail, 1)
	assert.JSONEq(t, `[1,1]`, s.Get("/api/egress").Get(`hosts.#(host=="`+server.Host()+`").[made,refused]`).Raw)
}

func TestARefusedRecipientBlocksNobodyElse(t *testing.T) {
	t.Parallel()
	s := Start(t)
	server, unknown := s.Mail("none"), s.Add("unknown", "member", "finance")
	server.OnRecipient(func(address string) error {
		if address == OwnerEmail {
			return nil
		}
		return &smtp.SMTPError{Code: 550, Message: "no such mailbox"}
	})
	for _, c := range []*Client{unknown, s.Client} {
		mailedAtOnce(c)
		c.Await(c.Assign("clerk", work), "done")
	}
	server.Await(OwnerEmail, 1)
	status := awaitMailStatus(s, "[state,rejected.0.member]", `["ready","`+unknown.ID+`"]`)
	assert.Contains(t, status.Get("rejected.0.problem").Str, "no such mailbox")
	for tries := 1; tries < 13; tries++ {
		s.Advance(48 * time.Hour)
		Until(t, func() bool {
			made, _ := store.Value[int](s.Inner.DB, `SELECT tries FROM notice_mail`)
			return made != tries
		}, func() string { return "it was not tried again" })
	}
	awaitMailStatus(s, "rejected.#", "0")
	assert.Len(t, unknown.Get("/api/notices").Get("items").Array(), 1, "it stays in the app")
}

func TestPromiseAHungMailServerHoldsUpNoTimerAndLosesNothing(t *testing.T) {
	s := paying(t, "write_internal")
	server, hung := s.Mail("none"), make(chan struct{})
	defer close(hung)
	server.OnReceived(func(Letter) error { <-hung; return nil })
	s.Must(put, "/api/me/notices", Object{"decisions": Object{"in_app": true, "mail": "digest"}})
	s.Must(put, "/api/site", Object{"remind_hours": 30})
	s.Decision(s.Assign("clerk", work))
	s.Advance(25 * time.Hour)
	first := server.Await(OwnerEmail, 1)
	s.Advance(6 * time.Hour)
	awaitNotice(s.Client, "reminder")
	awaitMailStatus(s, "rejected.#", "0") // so the first message has not timed out

	s.Must(post, "/api/notices/"+s.Get("/api/notices").Get("items.0.id").Str+"/read", nil)
	server.OnReceived(func(Letter) error { return nil })
	s.Restart()
	assert.Equal(t, first.GetHeader("Message-ID"), server.Await(OwnerEmail, 2).GetHeader("Message-ID"), "a repeat can be told from a new message")
}
