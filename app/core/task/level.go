package task

import "deskhand/app/core/label"

// FollowLevel runs fn in the transaction in which a person finds what a task already holds to be more sensitive.
// It is called while wiring.
func (s *Tasks) FollowLevel(fn func(*Edit) error) { s.levelFollowers = append(s.levelFollowers, fn) }

// Classify sets the task's level. It is the only way in which one falls.
func (e *Edit) Classify(actor string, level label.Level) error {
	before := e.Level
	if level == before {
		return nil
	}
	e.Level, e.stateChanged = level, true
	if e.Append(Entry{Kind: Classified, Actor: actor, Level: level}); before.Above(level) {
		return nil
	}
	return e.tellOfRise()
}

func (e *Edit) tellOfRise() error {
	for _, follow := range e.tasks.levelFollowers {
		if err := follow(e); err != nil {
			return err
		}
	}
	return nil
}
