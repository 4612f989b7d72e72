package task

// The reasons for which a task waits for somebody outside the company. A person's message ends either wait.
const (
	ForReply   = "reply"
	ForPromise = "promise"
)

// Pauser is asked before each turn of the model, and again when that turn is a final answer.
// It gives the edit that makes the task wait instead of going on or finishing, or nil.
type Pauser func(j *Journal, answered bool) (func(*Edit) error, error)

// PauseWith sets the pauser. It is called while wiring.
func (s *Tasks) PauseWith(pauser Pauser) { s.pauser = pauser }

// Pause asks the pauser.
func (j *Journal) Pause(answered bool) (func(*Edit) error, error) {
	if j.tasks.pauser == nil {
		return nil, nil
	}
	return j.tasks.pauser(j, answered)
}
