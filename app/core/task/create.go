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
	if err := s.db.Reserve.Room(0); err != nil {
		return nil, err
	}
	err = s.db.Write(func(tx *store.Tx) error {
		if dedupeKey != "" {
			t, err = store.One(tx, fields, `SELECT `+columns+` FROM tasks t WHERE employee = ? AND requester = ? AND dedupe_key = ?`,
				state.Employee, state.Requester, dedupeKey)
			if t != nil || err != nil {
				return err
			}
		}
		t, err = s.create(tx, state, dedupeKey, begin)
		return err
	})
	return t, err
}

// CreateIn is Create as part of another change.
func (s *Tasks) CreateIn(tx *store.Tx, state State, begin func(*Edit) error) (*Task, error) {
	return s.create(tx, state, "", begin)
}

func (s *Tasks) create(tx *store.Tx, state State, dedupeKey string, begin func(*Edit) error) (t *Task, err error) {
	if err := state.complete(); err != nil {
		return nil, err
	}
	state.Created = s.now().UTC()
	if state.Chat {
		state.Team = ""
	}
	if err := state.enter(tx); err != nil {
		return nil, err
	}
	t = &Task{State: state, Salt: rand.Text()}
	t.ID, err = tx.Insert(`INSERT INTO tasks (employee, requester, team, chat, dedupe_key, salt, project) VALUES (?, ?, ?, iif(?, 'private', ''), nullif(?, ''), ?, ?)`,
		t.Employee, t.Requester, t.Team, t.Chat, dedupeKey, t.Salt, t.Project)
	if err != nil {
		return nil, err
	}
	return t, (&Edit{Tx: tx, Task: t, tasks: s}).run(func(e *Edit) error {
		e.Set(Queued, "", "")
		if err := e.saveAudience(); err != nil {
			return err
		}
		return begin(e)
	})
}

func (s *State) complete() error {
	s.Level = cmp.Or(s.Level, label.Internal)
	s.Priority = cmp.Or(s.Priority, "normal")
	s.Limits = s.Limits.Complete()
	return s.Limits.Check()
}

// Complete gives the limits that were left out their defaults.
func (l Limits) Complete() Limits {
	return Limits{Actions: cmp.Or(l.Actions, 100), Minutes: cmp.Or(l.Minutes, 60), Cost: cmp.Or(l.Cost, "2")}
}

// Check refuses a cost that is too high.
func (l Limits) Check() error {
	if cost, err := decimal.NewFromString(l.Cost); err != nil || cost.GreaterThan(maxCost) {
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
