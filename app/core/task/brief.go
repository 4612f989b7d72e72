package task

import (
	"context"

	"github.com/shopspring/decimal"
)

// Brief is what a task is told and held to, beyond its messages. It is fixed when the task is made.
type Brief struct {
	Section     string   `json:"section,omitempty" doc:"Ends the system prompt"`
	Criteria    []string `json:"criteria,omitempty" doc:"What the employee must report on before it finishes"`
	Approval    string   `json:"approval,omitempty" enum:"always,marked" doc:"Changing calls wait for a person: always, or unless the model marks them as not needing to"`
	RemindHours int      `json:"remind_hours,omitzero" doc:"Takes the place of the site's"`
}

// The ways in which a brief adds approvals.
const (
	AskAlways       = "always"
	AskUnlessWaived = "marked"
)

// AddSection has fn add to the system prompt of the tasks that it gives a text for. The text must change only with
// configuration, or the model's cache is lost. It is called while wiring.
func (s *Tasks) AddSection(fn func(*Task) string) { s.sections = append(s.sections, fn) }

// Sections is the end of the task's system prompt.
func (j *Journal) Sections() (text string) {
	for _, section := range j.tasks.sections {
		if more := section(j.Task); more != "" {
			text += "\n\n" + more
		}
	}
	if j.Task.Brief.Section != "" {
		text += "\n\n" + j.Task.Brief.Section
	}
	return text
}

// Finding is what a finish check makes of an answer. The zero value accepts it.
type Finding struct {
	// SendBack is told to the model, which goes on. Fail is the error that the task ends with.
	SendBack, Fail string
}

// CheckFinish has fn look at a task each time that its model gives a final answer. It is called while wiring.
func (s *Tasks) CheckFinish(fn func(*Journal) Finding) { s.finishChecks = append(s.finishChecks, fn) }

// Finding is that of the first finish check that does not accept an answer.
func (j *Journal) Finding(answer string) Finding {
	j.Answer = answer
	for _, check := range j.tasks.finishChecks {
		if found := check(j); found != (Finding{}) {
			return found
		}
	}
	return Finding{}
}

// Reservation is money that is set aside for one turn.
type Reservation struct {
	// Charge records what a turn that came has cost. Release follows in any case.
	Charge  func(decimal.Decimal) error
	Release func()
}

// Purse pays for a run's turns. It sets aside the most that one can cost, or refuses it, and may wait to know which.
type Purse func(ctx context.Context, t *Task, most decimal.Decimal) (Reservation, error)

// PayFrom sets the purse. It is called while wiring.
func (s *Tasks) PayFrom(purse Purse) { s.purse = purse }

// Reserve asks the purse about a run's next turn. Any other task needs none.
func (j *Journal) Reserve(ctx context.Context, most func() decimal.Decimal) (Reservation, error) {
	if j.Task.Run == nil {
		return Reservation{Charge: func(decimal.Decimal) error { return nil }, Release: func() {}}, nil
	}
	return j.tasks.purse(ctx, j.Task, most())
}
