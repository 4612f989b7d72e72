package conversations

import (
	"strings"
	"time"

	"deskhand/app/core/audit"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// Conversation is a task's talk with one address.
type Conversation struct {
	ID       store.ID `json:"id"`
	Task     store.ID `json:"task"`
	Employee string   `json:"-"`
	Channel  string   `json:"channel" enum:"email,whatsapp"`
	Address  string   `json:"address"`
	Code     string   `json:"code" doc:"Stands in each e-mail's subject, as [#H-code]"`
	Subject  string   `json:"subject"`
	Wait
	// due is when its timer is set for, in Unix milliseconds, or zero.
	due int64
}

// Wait is where the wait for a reply stands.
type Wait struct {
	Awaiting      bool      `json:"awaiting_reply"`
	Until         time.Time `json:"until,omitzero" doc:"When the next reminder goes or, with none left, the task goes on"`
	Days          int       `json:"follow_up_days"`
	RemindersLeft int       `json:"reminders_left"`
	Reminded      int       `json:"reminded"`
}

// Kind says what a message is.
type Kind string

// The kinds. The letters that no person wrote keep the kinds that package letter gives them.
const (
	Outbound Kind = "outbound"
	Reply    Kind = "reply"
	// Request started the task.
	Request Kind = "request"
	// OtherSender names the conversation, and came from an address that we did not write to.
	OtherSender Kind = "other_sender"
)

// Status is how far an outbound message has come.
type Status string

// The statuses. A message stays at sending while nobody knows whether it went.
const (
	sending   Status = "sending"
	waiting   Status = "waiting"
	withdrawn Status = "withdrawn"
	Sent      Status = "sent"
	Delivered Status = "delivered"
	Read      Status = "read"
	Failed    Status = "failed"
)

// went is the condition on a message m that has left and has not come back.
const went = `m.status IN ('sent', 'delivered', 'read')`

// Message is one message of a conversation, in either direction.
type Message struct {
	ID           store.ID  `json:"id"`
	Conversation store.ID  `json:"-"`
	Kind         Kind      `json:"kind" enum:"outbound,reply,request,other_sender,auto_reply,automatic"`
	Status       Status    `json:"status,omitempty" enum:"sending,waiting,withdrawn,sent,delivered,read,failed" doc:"Of an outbound one. It stays at sending while nobody knows whether it went"`
	At           time.Time `json:"at"`
	Body
	call task.Ref
	// settled is set once the conversation has taken in the outcome of the call.
	settled bool
}

// Body is a message's content.
type Body struct {
	From     string   `json:"from,omitempty"`
	Subject  string   `json:"subject,omitempty"`
	Text     string   `json:"text"`
	Quoted   string   `json:"quoted,omitempty" doc:"The earlier messages that it quoted"`
	Files    []string `json:"files,omitempty" doc:"Names among the task's files"`
	Problem  string   `json:"problem,omitempty" doc:"Why it waits or failed"`
	Template string   `json:"template,omitempty"`
	// TemplateDigest and Variables let a reminder be made from the same approved version.
	TemplateDigest string            `json:"template_digest,omitempty"`
	Variables      map[string]string `json:"variables,omitempty"`
	Reminder       int               `json:"reminder,omitzero" doc:"Which reminder it is"`
	Waits          *Patience         `json:"waits,omitempty"`
}

// Patience is how a task waits for a reply.
type Patience struct {
	Days      int `json:"days" doc:"Business days"`
	Reminders int `json:"reminders"`
}

// Promise is a deadline that the other side set itself.
type Promise struct {
	ID      store.ID  `json:"id"`
	Message store.ID  `json:"message"`
	Day     string    `json:"day" doc:"The last day that it allows"`
	Due     time.Time `json:"due" doc:"The end of that day"`
	Words   string    `json:"words"`
	Status  string    `json:"status" enum:"open,passed,replaced,closed"`
}

func conversationsWhere(q store.Querier, where string, args ...any) ([]Conversation, error) {
	return store.All(q, func(c *Conversation) []any {
		return []any{&c.ID, &c.Task, &c.Employee, &c.Channel, &c.Address, &c.Code, &c.Subject, store.JSON{To: &c.Wait}, &c.due}
	}, `SELECT c.id, c.task, c.employee, c.channel, c.address, c.code, c.subject, c.wait, c.due FROM conversations c WHERE `+where, args...)
}

func first[T any](all []T, err error) (*T, error) {
	if len(all) == 0 {
		return nil, err
	}
	return &all[0], err
}

func byID(q store.Querier, id store.ID) (*Conversation, error) {
	return first(conversationsWhere(q, `id = ?`, id))
}

func with(q store.Querier, id store.ID, address string) (*Conversation, error) {
	return first(conversationsWhere(q, `task = ? AND address = ?`, id, address))
}

func messagesWhere(q store.Querier, where string, args ...any) ([]Message, error) {
	return store.All(q, func(m *Message) []any {
		return []any{&m.ID, &m.Conversation, &m.Kind, &m.Status, store.Millis{To: &m.At}, store.JSON{To: &m.Body}, &m.call.Turn, &m.call.Index, &m.settled}
	}, `SELECT m.id, m.conversation, m.kind, m.status, m.at, m.value, m.turn, m.call, m.settled FROM conversation_messages m WHERE `+where, args...)
}

func promisesWhere(q store.Querier, where string, args ...any) ([]Promise, error) {
	return store.All(q, func(p *Promise) []any {
		return []any{&p.ID, &p.Message, &p.Day, store.Millis{To: &p.Due}, &p.Words, &p.Status}
	},
		`SELECT id, message, day, due, words, status FROM conversation_promises WHERE `+where+` ORDER BY due, id`, args...)
}

func (m *Message) save(tx *store.Tx) error {
	return tx.Exec(`UPDATE conversation_messages SET status = ?, at = ?, value = ?, settled = ? WHERE id = ?`,
		m.Status, m.At.UnixMilli(), store.JSON{To: &m.Body}, m.settled, m.ID)
}

// begin returns a task's conversation with an address, which it makes if there is none.
func begin(e *task.Edit, channel, address, subject string) (*Conversation, error) {
	const codeLength = 8
	code := strings.ToUpper(audit.Digest(e.Salt, []byte(address))[:codeLength])
	err := e.Tx.Exec(`INSERT OR IGNORE INTO conversations (task, employee, channel, address, code, subject) VALUES (?, ?, ?, ?, ?, ?)`,
		e.ID, e.Employee, channel, address, code, subject)
	if err != nil {
		return nil, err
	}
	return with(e.Tx, e.ID, address)
}

// edit changes a conversation and its task, as they are in a transaction. It does nothing once they are erased.
func (s *Conversations) edit(tx *store.Tx, id store.ID, fn func(*task.Edit, *Conversation) error) error {
	c, err := byID(tx, id)
	if c == nil {
		return err
	}
	t, err := task.In(tx, c.Task)
	if err != nil || t.Erased != nil {
		return err
	}
	return s.Tasks.Tasks.EditIn(tx, t, func(e *task.Edit) error { return fn(e, c) })
}

func (c *Conversation) audit(e *task.Edit, actor, action, detail string) error {
	return e.Audit(audit.Entry{Actor: actor, Action: "conversation." + action, Detail: strings.TrimSpace("conversation/" + c.ID.String() + " " + c.Channel + " " + detail)})
}
