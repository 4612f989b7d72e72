package conversations

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"deskhand/app/core/fault"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
	"deskhand/app/formats"
)

const longestThread = 20

// send stores the message before it leaves, since a reply or a status can come before its outcome is recorded, or instead.
func (s *Conversations) send(ctx context.Context, call tool.Call, _ arguments) (tool.Result, error) {
	out := &Outgoing{From: s.Access.Employees.ByID(call.Task.Employee), Key: call.Key}
	m, err := s.prepare(call, out)
	if err != nil {
		return tool.Result{}, fmt.Errorf("%w: %w", tool.ErrNotSent, err)
	}
	if m.Status == withdrawn {
		return tool.Result{Text: "Not sent: a person took it out of the outbox. Do not try it again.", Failed: true}, nil
	}
	wireID := ""
	overtaken, failure := s.listenFirst(ctx, m, out)
	if !overtaken && failure == nil {
		wireID, failure = s.channels[out.Channel].Send(ctx, out)
	}
	switch {
	case overtaken:
		return tool.Result{Text: "Not sent: news from " + out.To + " came first. Read it, and write again only if that is still needed.", Failed: true,
			Keep: func(e *task.Edit) error { return s.settle(e, m.ID, false) }}, nil
	case failure == nil:
		told := "Sent to " + out.To + "."
		if out.Waits != nil {
			told += " You will be told of the reply, or that none came."
		}
		return tool.Result{Text: told, Keep: func(e *task.Edit) error {
			return cmp.Or(e.Tx.Exec(`UPDATE conversation_messages SET wire_id = ? WHERE id = ?`, wireID, m.ID), s.settle(e, m.ID, true))
		}}, nil
	case errors.Is(failure, tool.ErrNotSent):
		m.Status = waiting
	case fault.Public(failure) != nil:
		m.Status, m.settled = Failed, true
	default:
		return tool.Result{}, failure
	}
	m.Problem = failure.Error()
	if _, err := s.Tasks.Tasks.Edit(call.Task.ID, func(e *task.Edit) error { return m.save(e.Tx) }); err != nil {
		return tool.Result{}, fmt.Errorf("%w: %w", tool.ErrNotSent, err)
	}
	return tool.Result{}, failure
}

// listenFirst takes in what has come, before a reminder leaves or a follow-up that has been in the outbox.
// It reports whether that has overtaken the message. Only a reminder waits for a channel that cannot be read.
func (s *Conversations) listenFirst(ctx context.Context, m *Message, out *Outgoing) (overtaken bool, _ error) {
	reminder := out.Reminder != 0
	if !reminder && (m.Problem == "" || len(out.Thread) == 0) {
		return false, nil
	}
	current := s.channels[out.Channel].CatchUp(ctx, out.From.ID, out.To)
	replied, replyErr := answered(s.DB, m)
	c, err := byID(s.DB, m.Conversation)
	switch err = cmp.Or(err, replyErr); {
	case err != nil:
		return false, fmt.Errorf("%w: %w", tool.ErrNotSent, err)
	case replied || c == nil || reminder && !c.Awaiting:
		return true, nil
	case reminder && !current:
		return false, fmt.Errorf("%w: incoming messages cannot be read yet, and the reply may be among them", tool.ErrNotSent)
	}
	return false, nil
}

// answered reports whether a reply has come since a message's last try began.
func answered(q store.Querier, m *Message) (bool, error) {
	return store.Value[bool](q, `SELECT 1 FROM conversation_messages WHERE conversation = ? AND kind = ?
		AND id > (SELECT follows FROM conversation_messages WHERE id = ?) LIMIT 1`, m.Conversation, Reply, m.ID)
}

// prepare keeps one row for a call, however often it is tried.
func (s *Conversations) prepare(call tool.Call, out *Outgoing) (m *Message, _ error) {
	if err := json.Unmarshal(call.Effect.Content, &out.Draft); err != nil {
		return nil, err
	}
	out.Files = nil
	for _, attached := range call.Attachments {
		data, err := s.Files.Read(call.Task.ID, attached.Name, attached.Version)
		if err != nil {
			return nil, err
		}
		out.Files, out.Attachments = append(out.Files, attached.Name), append(out.Attachments, formats.File{Name: attached.Name, Data: data})
	}
	_, err := s.Tasks.Tasks.Edit(call.Task.ID, func(e *task.Edit) error {
		c, err := begin(e, out.Channel, out.To, out.Subject)
		if err != nil {
			return err
		}
		if out.Code = c.Code; out.Channel == Email {
			err = thread(e.Tx, c, out)
		}
		err = cmp.Or(err, e.Tx.Exec(`INSERT INTO conversation_messages (task, conversation, kind, status, at, value, turn, call, key, settled, follows)
			VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, 0, (SELECT ifnull(max(id), 0) FROM conversation_messages)) ON CONFLICT (task, turn, call) WHERE turn > 0
			DO UPDATE SET conversation = ?2, status = ?4, key = ?9, follows = excluded.follows,
				value = json_patch(?6, json_object('problem', value ->> 'problem')) WHERE status != ?10`,
			e.ID, c.ID, Outbound, sending, e.Updated.UnixMilli(), store.JSON{To: &out.Body}, call.Ref.Turn, call.Ref.Index, call.Key, withdrawn))
		if err == nil {
			m, err = first(messagesWhere(e.Tx, `task = ? AND turn = ? AND call = ?`, e.ID, call.Ref.Turn, call.Ref.Index))
		}
		return err
	})
	return m, err
}

func thread(q store.Querier, c *Conversation, out *Outgoing) error {
	type link struct {
		id   string
		kind Kind
	}
	links, err := store.All(q, func(l *link) []any { return []any{&l.id, &l.kind} }, `SELECT wire_id, kind FROM conversation_messages
		WHERE conversation = ? AND wire_id != '' AND kind IN (?, ?, ?) ORDER BY id DESC LIMIT ?`, c.ID, Outbound, Reply, Request, longestThread)
	for _, l := range slices.Backward(links) {
		out.Thread, out.Answers = append(out.Thread, l.id), l.kind != Outbound
	}
	return err
}

// reconcile knows of a message that a status or a bounce has named.
func (s *Conversations) reconcile(_ context.Context, call tool.Call, _ arguments) (bool, error) {
	return store.Value[bool](s.DB, `SELECT 1 FROM conversation_messages m WHERE key = ? AND (`+went+` OR status = ? AND NOT settled)`, call.Key, Failed)
}

// settle has a conversation take in how a call ended, and starts the wait for the reply unless that has come already.
func (s *Conversations) settle(e *task.Edit, id store.ID, gone bool) error {
	m, err := first(messagesWhere(e.Tx, `id = ?`, id))
	if m == nil {
		return err
	}
	if m.settled = true; m.Status == sending && gone {
		m.Status, m.At, m.Problem = Sent, e.Updated, ""
	} else if m.Status == sending || m.Status == waiting {
		m.Status, m.Problem = withdrawn, ""
	}
	if err := m.save(e.Tx); err != nil || m.Waits == nil || m.Status == Failed || m.Status == withdrawn || e.Status.Ended() {
		return err
	}
	c, err := byID(e.Tx, m.Conversation)
	if err != nil {
		return err
	}
	if replied, err := answered(e.Tx, m); replied || err != nil {
		return err
	}
	if m.Reminder == 0 {
		c.Wait = Wait{Awaiting: true, Days: m.Waits.Days, RemindersLeft: m.Waits.Reminders}
	}
	c.Until = s.afterBusinessDays(e.Updated, c.Days)
	return s.arm(e.Tx, c, true)
}
