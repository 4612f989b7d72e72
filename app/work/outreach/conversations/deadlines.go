package conversations

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"deskhand/app/core/llm"
	"deskhand/app/core/site"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/formats/promise"
)

const dueTimer = "conversation.due"

func (s *Conversations) zone() *time.Location {
	return site.Locale{Timezone: s.Calendar.Timezone()}.Location()
}

// afterBusinessDays keeps the time of day, within working hours.
func (s *Conversations) afterBusinessDays(from time.Time, n int) time.Time {
	day, week := s.Calendar.Days().After(from.In(s.zone()), n), s.Calendar.Only()
	if clock, err := time.Parse("15:04", min(max(day.Format("15:04"), week.Opens), week.Closes)); err == nil {
		day = time.Date(day.Year(), day.Month(), day.Day(), clock.Hour(), clock.Minute(), 0, 0, day.Location())
	}
	return day.UTC()
}

// arm stores a conversation's wait, and sets its timer for the first deadline. Without remind, that is a promise's.
func (s *Conversations) arm(tx *store.Tx, c *Conversation, remind bool) (err error) {
	if c.due, err = store.Value[int64](tx, `SELECT ifnull(min(due), 0) FROM conversation_promises WHERE conversation = ? AND status = 'open'`, c.ID); err != nil {
		return err
	}
	if until := c.Until.UnixMilli(); !c.Awaiting {
		c.Until = time.Time{}
	} else if remind {
		c.due = min(cmp.Or(c.due, until), until)
	}
	if err := tx.Exec(`UPDATE conversations SET wait = ?, due = ? WHERE id = ?`, store.JSON{To: &c.Wait}, c.due, c.ID); err != nil {
		return err
	}
	if c.due == 0 {
		return s.Timers.Cancel(tx, dueTimer, c.ID.String())
	}
	return s.Timers.Set(tx, dueTimer, c.ID.String(), time.UnixMilli(c.due))
}

// Resume takes up the deadlines that passed while a channel was behind. An empty employee means every one.
func (s *Conversations) Resume(channel, employee string) error {
	if passed, err := s.overdue(s.DB, channel, employee); len(passed) == 0 {
		return err
	}
	return s.DB.Write(func(tx *store.Tx) error { return s.ResumeIn(tx, channel, employee) })
}

// ResumeIn is Resume as part of another change.
func (s *Conversations) ResumeIn(tx *store.Tx, channel, employee string) error {
	passed, err := s.overdue(tx, channel, employee)
	for _, c := range passed {
		err = cmp.Or(err, s.Timers.Set(tx, dueTimer, c.ID.String(), s.Now()))
	}
	return err
}

func (s *Conversations) overdue(q store.Querier, channel, employee string) ([]Conversation, error) {
	return conversationsWhere(q, `due > 0 AND due <= ? AND channel = ? AND ? IN ('', employee)`, s.Now().UnixMilli(), channel, employee)
}

// whenDue chases nobody whose answer may lie unread.
func (s *Conversations) whenDue(_ context.Context, key string) error {
	c, err := first(conversationsWhere(s.DB, `id = ? AND due > 0`, key))
	if c == nil || !s.channels[c.Channel].Current(c.Employee, c.Address, time.UnixMilli(min(c.due, s.Now().UnixMilli()))) {
		return err
	}
	return s.DB.Write(func(tx *store.Tx) error {
		return s.edit(tx, c.ID, func(e *task.Edit, c *Conversation) error {
			if err := passPromises(e, c); err != nil {
				return err
			}
			idle := e.Status == task.WaitingExternal && (e.Reason == task.ForReply || e.Reason == task.ForPromise)
			switch {
			case !c.Awaiting || c.Until.After(e.Updated):
			case c.RemindersLeft == 0:
				e.Hear(fmt.Sprintf("No reply came from %s. Reminders: %d. You are no longer waiting for one.", c.Address, c.Reminded))
				c.Awaiting = false
				wake(e)
			case idle:
				s.remind(e, c)
			default:
				return s.arm(tx, c, false) // the reminder goes when the task next waits
			}
			return s.arm(tx, c, true)
		})
	})
}

func (s *Conversations) remind(e *task.Edit, c *Conversation) {
	c.RemindersLeft, c.Reminded, c.Until = c.RemindersLeft-1, c.Reminded+1, s.afterBusinessDays(e.Updated, c.Days)
	call, _ := json.Marshal(arguments{To: c.Address, Reminder: c.Reminded}) // text and a number always encode
	e.Call(llm.Call{Name: sendTool, Arguments: call})
	wake(e)
}

func passPromises(e *task.Edit, c *Conversation) error {
	const due = `conversation = ? AND status = 'open' AND due <= ?`
	passed, err := promisesWhere(e.Tx, due, c.ID, e.Updated.UnixMilli())
	if len(passed) == 0 {
		return err
	}
	for _, p := range passed {
		e.Hear(fmt.Sprintf("%s promised this by %s, and that day has passed:\n\n%s\n\nCheck whether it was kept, and follow up if not.", c.Address, p.Day, quote(p.Words)))
	}
	wake(e)
	return e.Tx.Exec(`UPDATE conversation_promises SET status = 'passed' WHERE `+due, c.ID, e.Updated.UnixMilli())
}

// promisesIn reads a reply as of the day on which it was written.
func (s *Conversations) promisesIn(a *Arrival) []promise.Promise {
	const longestDelay = 60 * 24 * time.Hour
	written := a.Written
	if now := s.Now(); written.After(now) || now.Sub(written) > longestDelay { // the writer's clock is wrong
		written = now
	}
	year, month, day := written.In(s.zone()).Date()
	order := map[string]promise.Order{"DD/MM/YYYY": promise.DayFirst, "DD.MM.YYYY": promise.DayFirst, "MM/DD/YYYY": promise.MonthFirst}[s.Site.Only().DateFormat]
	return promise.Reader{Today: time.Date(year, month, day, 0, 0, 0, 0, time.UTC), Order: order, Business: s.Calendar.Days().Business}.Find(a.Text)
}

// keepPromises puts a reply's promises in the place of the earlier ones, and says so for the model.
func (s *Conversations) keepPromises(e *task.Edit, c *Conversation, message store.ID, found []promise.Promise) (note string, err error) {
	if len(found) == 0 {
		return "", nil
	}
	err = e.Tx.Exec(`UPDATE conversation_promises SET status = 'replaced' WHERE conversation = ? AND status = 'open'`, c.ID)
	for _, p := range found {
		day, end := p.Day.Format(time.DateOnly), time.Date(p.Day.Year(), p.Day.Month(), p.Day.Day()+1, 0, 0, 0, 0, s.zone())
		err = cmp.Or(err, e.Tx.Exec(`INSERT INTO conversation_promises (task, conversation, message, day, due, words) VALUES (?, ?, ?, ?, ?, ?)`,
			e.ID, c.ID, message, day, end.UnixMilli(), p.Words))
		note += "\nA deadline was set for " + day + ". You will be told when it has passed."
	}
	return "\n" + note, err
}
