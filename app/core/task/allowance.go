package task

import "time"

// StepsPerRound is how many turns a model usually takes before others have theirs.
const StepsPerRound = 12

// Allowance is what a task may do after a person's message, and how much of it is used.
type Allowance struct {
	Limits
	// Steps is the length of a round.
	Steps int
	Used  Usage
}

// TimeLeft is the working time that remains.
func (a Allowance) TimeLeft() time.Duration {
	return time.Duration(a.Minutes)*time.Minute - time.Duration(a.Used.Millis)*time.Millisecond
}

// Allow lets fn change a task's allowance. It runs at every step, so it returns at once for a task that it is not about.
// It is called while wiring.
func (s *Tasks) Allow(fn func(*Journal, Allowance) (Allowance, error)) {
	s.allowers = append(s.allowers, fn)
}

// Allowance is the task's as of now.
func (j *Journal) Allowance() (a Allowance, err error) {
	a = Allowance{Limits: j.Task.Limits, Steps: StepsPerRound}
	recent := j.SinceMessage()
	for i := range recent {
		a.Used.Add(recent[i].Usage)
	}
	for i := 0; err == nil && i < len(j.tasks.allowers); i++ {
		a, err = j.tasks.allowers[i](j, a)
	}
	return a, err
}

// Rescuer may keep a task from failing for a technical reason, by making it wait. It reports whether it did.
// A limit, a budget or a refusal is no such reason.
type Rescuer func(j *Journal, e *Edit, why string) (bool, error)

// RescueWith sets the rescuer. It is called while wiring.
func (s *Tasks) RescueWith(rescuer Rescuer) { s.rescuer = rescuer }

// Rescue offers the rescuer a task that is about to fail for a technical reason.
func (j *Journal) Rescue(e *Edit, why string) (bool, error) {
	if j.tasks.rescuer == nil {
		return false, nil
	}
	return j.tasks.rescuer(j, e, why)
}
