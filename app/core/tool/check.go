package tool

import (
	"context"

	"deskhand/app/core/authority"
	"deskhand/app/core/task"
)

// Proposal is a call as the gate is about to judge it.
type Proposal struct {
	Journal   *task.Journal
	Tool      string
	Arguments []byte
	Effect    *task.Effect
}

// Objection is the least that a call must take, and why. The zero value is no objection.
type Objection struct {
	Mode authority.Mode
	// Reason's detail is what the model is told when the mode is never.
	Reason authority.Reason
}

// Check looks at every call, and again after its approval. It can only tighten, and after an error nothing runs.
// It is not called in a transaction, so it may read files.
type Check func(context.Context, Proposal) (Objection, error)

// AddCheck adds a check to the gate. It is called while wiring.
func (r *Registry) AddCheck(check Check) { r.checks = append(r.checks, check) }

// Objections asks every check about a call.
func (r *Registry) Objections(ctx context.Context, p Proposal) (all []Objection, _ error) {
	for _, check := range r.checks {
		objection, err := check(ctx, p)
		if err != nil {
			return nil, err
		}
		if objection.Mode != "" {
			all = append(all, objection)
		}
	}
	return all, nil
}
