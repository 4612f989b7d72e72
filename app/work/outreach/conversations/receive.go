package conversations

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"deskhand/app/core/decision"
	"deskhand/app/core/file"
	"deskhand/app/core/notify"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/formats"
	"deskhand/app/formats/letter"
	"deskhand/app/formats/promise"
	"deskhand/app/formats/text"
)

const (
	// shownBytes is how much of a message the model is given. The whole of a longer one is a file.
	shownBytes = 4000
	keptBytes  = 100_000
	mostCodes  = 5
	// lateness is how long after a task is done a reply still takes it up again.
	lateness = 30 * 24 * time.Hour
)

// Arrival is a message that came in.
type Arrival struct {
	Kind   Kind
	WireID string
	Body
	Written time.Time

	staged   *file.Staged
	promises []promise.Promise
	// quotesMore is set when the quoted text is the last of the files.
	quotesMore bool
}

// Prepare does what may not happen in a transaction. No file of an outsider's takes the name of one that the task has.
// The task is zero for one that is yet to be made. Call Close afterwards.
func (s *Conversations) Prepare(a *Arrival, id store.ID, files []formats.File) error {
	own, err := s.Files.List(id)
	if err != nil {
		return err
	}
	if a.Kind != Reply && a.Kind != Request {
		files = nil
	} else if len(a.Text) > shownBytes {
		files = append([]formats.File{{Name: "message.txt", Data: []byte(a.Text)}}, files...)
	}
	if a.Kind == Reply {
		a.promises = s.promisesIn(a)
	}
	if a.Kind == Reply && a.Quoted != "" { // people answer inside what they quote, and forward what a third party wrote
		earlier, err := store.All(s.DB, store.Column[string], `SELECT (value ->> 'text') || ifnull(value ->> 'quoted', '') FROM conversation_messages
			WHERE task = ? AND kind IN (?, ?, ?)`, id, Outbound, Reply, Request)
		if err != nil {
			return err
		}
		if a.quotesMore = !letter.Repeats(text.Prefix(a.Quoted, keptBytes), earlier); a.quotesMore {
			files = append(slices.Clip(files), formats.File{Name: "quoted.txt", Data: []byte(a.Quoted)})
		}
	}
	a.Subject, a.Text, a.Quoted = text.Prefix(a.Subject, longestSubject), text.Prefix(a.Text, keptBytes), text.Prefix(a.Quoted, keptBytes)
	a.staged, err = s.Files.Stage(file.FromOutside(files, own)...)
	return err
}

// Close drops the files unless a task took them.
func (a *Arrival) Close() {
	if a.staged != nil {
		a.staged.Close()
	}
}

func (a *Arrival) store(e *task.Edit, c *Conversation) (id store.ID, err error) {
	if a.Files, err = a.staged.Attach(e, e.Employee); err != nil {
		return 0, err
	}
	id, err = e.Tx.Insert(`INSERT INTO conversation_messages (task, conversation, kind, at, value, wire_id) VALUES (?, ?, ?, ?, ?, ?)`,
		e.ID, c.ID, a.Kind, e.Updated.UnixMilli(), store.JSON{To: &a.Body}, a.WireID)
	return id, cmp.Or(err, c.audit(e, "", "received", string(a.Kind)))
}

// news is the message as the model reads it.
func (a *Arrival) news() string {
	words := cmp.Or(text.Head(a.Text, shownBytes), "(no text)")
	if a.Kind != Reply && a.Subject != "" {
		words = "Subject: " + a.Subject + "\n\n" + words
	}
	news := fmt.Sprintf("%s wrote this from outside the company:\n\n%s", a.From, quote(words))
	if len(a.Text) > shownBytes {
		news += "\n\nThat is only the start. The whole text is in " + a.Files[0] + "."
	}
	if a.quotesMore {
		news += "\n\nIt quotes text that is new to this conversation, which is in " + a.Files[len(a.Files)-1] + "."
	}
	return news
}

// Start opens a new task's conversation with whoever sent the message that it is for, and gives the message as news.
func (s *Conversations) Start(e *task.Edit, channel string, a *Arrival) (news string, _ error) {
	c, err := begin(e, channel, a.From, a.Subject)
	if err == nil {
		_, err = a.store(e, c)
	}
	if err != nil {
		return "", err
	}
	return a.news(), nil
}

// Take adds a message to a conversation. Only a reply ends the wait and reaches the model.
func (s *Conversations) Take(tx *store.Tx, conversation store.ID, a *Arrival) error {
	return s.edit(tx, conversation, func(e *task.Edit, c *Conversation) error {
		id, err := a.store(e, c)
		switch {
		case err != nil:
			return err
		case a.Kind == OtherSender:
			return s.Inbox.Notices.Send(e, notify.Replied, e.Requester)
		case a.Kind != Reply:
			return nil
		}
		wrote, err := store.Value[bool](tx, `SELECT 1 FROM conversation_messages WHERE conversation = ? AND kind = ? LIMIT 1`, c.ID, Outbound)
		note := ""
		if err == nil && wrote && s.GoesOn(tx, e.Task) {
			note, err = s.keepPromises(e, c, id, a.promises)
		}
		return cmp.Or(err, s.tell(e, c, a.news()+note, a.Files...))
	})
}

// GoesOn reports whether a task works on news from outside. It never takes up what a person stopped, or a run whose turn is over.
func (s *Conversations) GoesOn(q store.Querier, t *task.Task) bool {
	if !t.Status.Ended() {
		return true
	}
	before, _ := store.Value[int64](q, `SELECT updated FROM tasks WHERE id = ?`, t.ID) // without it the task counts as old
	return t.Status == task.Done && t.Decision == 0 && t.Run == nil && t.From == nil && s.Now().Sub(time.UnixMilli(before)) < lateness &&
		s.Access.May(s.Access.Directory.Acting(t.Requester), people.Use, s.Access.Employees.ByID(t.Employee))
}

// tell ends the wait for a reply, and gives the task the news. A message to the same address that waits for approval is judged afresh.
func (s *Conversations) tell(e *task.Edit, c *Conversation, news string, files ...string) (err error) {
	goesOn := s.GoesOn(e.Tx, e.Task)
	c.Awaiting = false
	e.Hear(news, files...)
	switch {
	case !goesOn:
		err = s.Inbox.Notices.Send(e, notify.Replied, e.Requester)
	case e.Status == task.Done:
		e.Reopen()
	case e.Status == task.WaitingHuman && e.Decision != 0:
		var d *decision.Decision
		if d, err = decision.Get(e.Tx, e.Decision); err == nil && d.Kind == "approval" && d.Tool == sendTool && d.Effect.Target == c.Address {
			err = s.Inbox.SupersedeIn(e, d)
		}
	default:
		wake(e)
	}
	return cmp.Or(err, s.arm(e.Tx, c, false))
}

// Clue is what a message that came in says of the conversation that it belongs to.
type Clue struct {
	Channel string
	// Employee is empty where a channel is the whole site's.
	Employee string
	// IDs are of the messages that it answers. One that holds a key of ours counts too.
	IDs     []string
	Subject string
}

// named is the condition on a message m whose id or key is in two lists.
const named = `(m.wire_id IN (SELECT value FROM json_each(?)) AND m.wire_id != '' OR m.key IN (SELECT value FROM json_each(?)) AND m.key != '')`

func (c Clue) lists() []any {
	keys := []string{}
	for _, id := range c.IDs {
		key, _, _ := strings.Cut(id, "@")
		keys = append(keys, key)
	}
	return []any{store.JSON{To: append([]string{}, c.IDs...)}, store.JSON{To: keys}}
}

// Find lists the conversations that a clue names: by ids, newest first, and then by the codes in the subject.
func (s *Conversations) Find(clue Clue) ([]Conversation, error) {
	const ours = ` AND channel = ? AND ? IN ('', employee) ORDER BY id DESC`
	found, err := conversationsWhere(s.DB, `id IN (SELECT conversation FROM conversation_messages m WHERE `+named+`)`+ours, append(clue.lists(), clue.Channel, clue.Employee)...)
	for _, code := range Code.FindAllStringSubmatch(clue.Subject, mostCodes) {
		more, moreErr := conversationsWhere(s.DB, `code = ?`+ours, strings.ToUpper(code[1]), clue.Channel, clue.Employee)
		found, err = append(found, more...), cmp.Or(err, moreErr)
	}
	return found, err
}

// Latest is the conversation that last wrote to an address, or nil. One that awaits a reply or a promise comes first.
func (s *Conversations) Latest(address string) (*Conversation, error) {
	const lastWord = `(SELECT max(at) FROM conversation_messages m WHERE conversation = c.id AND (` + went + ` OR m.status = 'sending'))`
	return first(conversationsWhere(s.DB, `address = ? AND (`+awaited+` OR `+lastWord+` > ?)
		ORDER BY c.wait ->> 'awaiting_reply' IS TRUE DESC, `+awaited+` IS TRUE DESC, `+lastWord+` DESC LIMIT 1`, address, s.Now().Add(-lateness).UnixMilli()))
}

// Report records what became of the last of our messages that a clue names, and tells whether there is one.
// A failure ends the wait, and is news for the task. Any other status only moves forward.
func (s *Conversations) Report(tx *store.Tx, clue Clue, status Status, problem string) (bool, error) {
	m, err := first(messagesWhere(tx, named+` AND kind = ? AND EXISTS (SELECT 1 FROM conversations WHERE id = m.conversation AND channel = ? AND ? IN ('', employee))
		ORDER BY id DESC LIMIT 1`, append(clue.lists(), Outbound, clue.Channel, clue.Employee)...))
	if order := []Status{Sent, Delivered, Read, Failed}; m == nil || slices.Index(order, status) <= slices.Index(order, m.Status) {
		return m != nil, err
	}
	return true, s.edit(tx, m.Conversation, func(e *task.Edit, c *Conversation) error {
		m.Status, m.Problem = status, problem
		if err := cmp.Or(m.save(tx), c.audit(e, "", "reported", string(status))); err != nil || status != Failed {
			return err
		}
		return s.tell(e, c, fmt.Sprintf("Your message to %s was not delivered, and no reply will come. The reason given:\n\n%s", c.Address, quote(cmp.Or(problem, "none"))))
	})
}
