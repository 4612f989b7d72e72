package conversations

import (
	"cmp"
	"slices"
	"strings"

	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// awaited is the condition on a conversation c from which a reply or a promise is outstanding.
const awaited = `(c.wait ->> 'awaiting_reply' OR EXISTS (SELECT 1 FROM conversation_promises WHERE conversation = c.id AND status = 'open'))`

// pause makes a task wait after a turn that asked for replies, once all its calls are over, so that it can write to several
// people at once. It also keeps a task from finishing while a reply or a promise is outstanding.
func (s *Conversations) pause(j *task.Journal, answered bool) (func(*task.Edit) error, error) {
	entries := j.Entries
	if !answered {
		entries = unseen(entries)
	}
	if !slices.ContainsFunc(entries, func(entry task.Entry) bool { return entry.Kind == task.Result && entry.Tool == sendTool }) {
		return nil, nil
	}
	query, args := `SELECT 1 FROM conversations c WHERE task = ? AND `+awaited+` LIMIT 1`, []any{j.Task.ID}
	if !answered {
		unsettled, err := messagesWhere(s.DB, `task = ? AND NOT settled`, j.Task.ID)
		if len(unsettled) > 0 {
			return s.settleFromJournal(j, unsettled), nil
		}
		if err != nil || slices.ContainsFunc(entries, needsModel) {
			return nil, err
		}
		query, args = `SELECT 1 FROM conversation_messages m JOIN conversations c ON c.id = m.conversation
			WHERE m.task = ? AND m.turn >= ? AND m.value ->> 'waits' IS NOT NULL AND c.wait ->> 'awaiting_reply' LIMIT 1`, append(args, entries[0].Seq)
	}
	if waits, err := store.Value[bool](s.DB, query, args...); !waits {
		return nil, err
	}
	return s.wait, nil
}

// unseen is the entries since the model last looked. A reminder's turn is not the model's.
func unseen(entries []task.Entry) []task.Entry {
	for i := range slices.Backward(entries) {
		if entries[i].Kind == task.Turn && entries[i].Model != "" {
			return entries[entries[i].Through:]
		}
	}
	return entries
}

func needsModel(entry task.Entry) bool {
	return entry.Kind.IsNews() || entry.Instructs() || entry.Kind == task.Result && entry.Outcome != task.OK
}

// settleFromJournal is for the calls that ended without the tool: those whose outcome a person gave, and those that never left the outbox.
func (s *Conversations) settleFromJournal(j *task.Journal, messages []Message) func(*task.Edit) error {
	return func(e *task.Edit) (err error) {
		for _, m := range messages {
			err = cmp.Or(err, s.settle(e, m.ID, slices.ContainsFunc(j.Entries, func(entry task.Entry) bool {
				return entry.Kind == task.Result && entry.Call == m.call && entry.Outcome == task.OK
			})))
		}
		return err
	}
}

func (s *Conversations) wait(e *task.Edit) error {
	open, err := conversationsWhere(e.Tx, `task = ? AND `+awaited+` ORDER BY id`, e.ID)
	if len(open) == 0 {
		return err
	}
	reason, addresses := task.ForPromise, []string{}
	for i := range open {
		if addresses = append(addresses, open[i].Address); open[i].Awaiting {
			reason = task.ForReply
		}
		err = cmp.Or(err, s.arm(e.Tx, &open[i], true))
	}
	e.Set(task.WaitingExternal, reason, strings.Join(addresses, ", "))
	return err
}

func wake(e *task.Edit) {
	e.Wake(task.ForReply)
	e.Wake(task.ForPromise)
}

// close ends the wait for a reply and for every promise.
func (s *Conversations) close(tx *store.Tx, c *Conversation) error {
	c.Wait = Wait{}
	return cmp.Or(tx.Exec(`UPDATE conversation_promises SET status = 'closed' WHERE conversation = ? AND status = 'open'`, c.ID), s.arm(tx, c, false))
}

// end leaves no reminder to go out for a task that was stopped or has failed.
func (s *Conversations) end(e *task.Edit, _ *task.Entry) error {
	open, err := conversationsWhere(e.Tx, `task = ? AND `+awaited, e.ID)
	for i := range open {
		err = cmp.Or(err, s.close(e.Tx, &open[i]))
	}
	return err
}
