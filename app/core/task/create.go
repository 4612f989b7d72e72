package task

import (
	"cmp"
	"crypto/rand"
	"strings"

	"github.com/shopspring/decimal"

	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/store"
)

const titleLength = 80

var maxCost = decimal.NewFromInt(25)

// Create queues a task once begin has given it its files and its first message. When the requester already gave
// the employee a task with the same dedupe key, that one is returned and begin does not run.
func (s *Tasks) Create(state State, dedupeKey string, begin func(*Edit) error) (t *Task, err error) {
	if err := state.complete(); err != nil {
		return nil, err
	}
	if err := s.db.Reserve.Room(0); err != nil {
		return nil, err
	}
	state.Created = s.now().UTC()
	if state.Chat {
		state.Team = ""
	}
	err = s.db.Write(func(tx *store.Tx) error {
		if dedupeKey != "" {
			t, err = store.One(tx, fields, `SELECT `+columns+` FROM tasks t WHERE employee = ? AND requester = ? AND dedupe_key = ?`,
				state.Employee, state.Requester, dedupeKey)
			if t != nil || err != nil {
				return err
			}
		}
		if err := state.enter(tx); err != nil {
			return err
		}
		t = &Task{State: state, Salt: rand.Text()}
		t.ID, err = tx.Insert(`INSERT INTO tasks (employee, requester, team, chat, dedupe_key, salt, project) VALUES (?, ?, ?, iif(?, 'private', ''), nullif(?, ''), ?, ?)`,
			t.Employee, t.Requester, t.Team, t.Chat, dedupeKey, t.Salt, t.Project)
		if err != nil {
			return err
		}
		return (&Edit{Tx: tx, Task: t, tasks: s}).run(func(e *Edit) error {
			e.Set(Queued, "", "")
			if err := e.saveAudience(); err != nil {
				return err
			}
			return begin(e)
		})
	})
	return t, err
}

func (s *State) complete() error {
	s.Level = cmp.Or(s.Level, label.Internal)
	s.Priority = cmp.Or(s.Priority, "normal")
	s.Limits = Limits{Actions: cmp.Or(s.Limits.Actions, 100), Minutes: cmp.Or(s.Limits.Minutes, 60), Cost: cmp.Or(s.Limits.Cost, "2")}
	if cost, err := decimal.NewFromString(s.Limits.Cost); err != nil || cost.GreaterThan(maxCost) {
		return fault.Invalid("limits.cost", "expected a decimal up to %s", maxCost)
	}
	return nil
}

// TitleOf makes a title of a request's first line.
func TitleOf(request string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(request), "\n")
	if letters := []rune(line); len(letters) > titleLength {
		return string(letters[:titleLength-1]) + "…"
	}
	return strings.TrimSpace(line)
}
