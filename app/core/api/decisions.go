package api

import (
	"context"
	"net/http"

	"golang.org/x/sync/errgroup"

	"deskhand/app/core/decision"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// Decisions is the routes of decisions.
type Decisions struct{ *decision.Inbox }

// DecisionView is a decision as a member sees it.
type DecisionView struct {
	decision.Decision
	Title        string   `json:"title" doc:"The task's"`
	EmployeeName string   `json:"employee_name"`
	Requester    string   `json:"requester"`
	Confidential bool     `json:"confidential,omitzero" doc:"The task's project is, so only its members can decide"`
	Choices      []string `json:"choices"`
	CanDecide    bool     `json:"can_decide" doc:"The caller has a say"`
	CanVote      bool     `json:"can_vote" doc:"The caller's approval is still wanted"`
	Waiting      []string `json:"waiting_for" doc:"Ids of the members who can vote"`
	TooFew       bool     `json:"too_few_approvers"`
	ShareWith    []string `json:"share_with" doc:"Ids of the members who would qualify if the task were shared with them"`
}

// DecisionPage is a page of decisions, with the like ones in it grouped.
type DecisionPage struct {
	Page[DecisionView]
	Groups []decision.Group `json:"groups"`
}

type batchItem struct {
	ID store.ID `json:"id"`
	decision.Answer
}

type batch struct {
	Items []batchItem `json:"items" minItems:"1" maxItems:"1000"`
}

// Outcome is what became of one item of a batch.
type Outcome struct {
	ID      store.ID `json:"id"`
	Status  int      `json:"status" doc:"The HTTP status that it would have had alone"`
	Message string   `json:"message,omitempty"`
}

// Register adds the routes.
func (s Decisions) Register(a *API) {
	Handle(a, Route{Pattern: "GET /api/decisions", Summary: "List the decisions of tasks that the caller can read, newest first"}, s.list)
	Handle(a, Route{Pattern: "GET /api/decisions/{id}", Summary: "Get a decision"},
		func(_ context.Context, m *people.Member, in *ByID) (*Body[DecisionView], error) {
			return s.answer(m)(s.Readable(m, in.Key.ID))
		})
	Handle(a, Route{Pattern: "POST /api/decisions/{id}", Summary: "Decide"}, func(_ context.Context, m *people.Member, in *struct {
		ByID
		Body decision.Answer
	}) (*Body[DecisionView], error) {
		return s.answer(m)(s.Decide(m, in.Key.ID, in.Body))
	})
	Handle(a, Route{Pattern: "POST /api/decisions", Summary: "Decide several, each on its own digest"}, s.decideMany)
	Handle(a, Route{Pattern: "POST /api/decisions/{id}/ask-again", Summary: "Open an expired decision anew"}, s.askAgain)
}

func (s Decisions) view(m *people.Member, d *decision.Decision, t *task.Task) DecisionView {
	view := DecisionView{Decision: *d, Title: t.Title, EmployeeName: s.Access.Employees.ByID(t.Employee).Name, Requester: t.Requester, Choices: s.Choices(d)}
	if view.Confidential = t.Confidential; d.Status == decision.Open {
		s.Shown(m.ID, t)
		panel := s.Panel(t, d)
		view.CanDecide, view.CanVote, view.Votes = panel.HasSay(m.ID), panel.CanVote(m.ID), panel.Valid
		view.Waiting, view.TooFew, view.ShareWith = panel.Voters(), panel.Short, panel.Outsiders
	}
	return view
}

func (s Decisions) answer(m *people.Member) func(*decision.Decision, *task.Task, error) (*Body[DecisionView], error) {
	return func(d *decision.Decision, t *task.Task, err error) (*Body[DecisionView], error) {
		if err != nil {
			return nil, err
		}
		return Answer(s.view(m, d, t), nil)
	}
}

func (s Decisions) list(_ context.Context, m *people.Member, in *struct {
	Paging
	Status string `query:"status" enum:"open,decided,expired,withdrawn"`
	Mine   bool   `query:"mine" doc:"Only those that wait for the caller"`
	OfEmployee
}) (*Body[DecisionPage], error) {
	employee, err := in.ID(s.Access, m)
	if err != nil {
		return nil, err
	}
	listed, err := s.List(m, decision.Filter{Status: in.Status, Mine: in.Mine, Employee: employee, After: in.After.ID, Limit: in.Limit + 1})
	views := mapped(listed, func(l decision.Listed) DecisionView { return s.view(m, l.Decision, l.Task) })
	page := PageOf(views, in.Limit, func(v DecisionView) string { return v.ID.String() })
	return Answer(DecisionPage{Page: page, Groups: s.Groups(m.ID, listed[:len(page.Items)])}, err)
}

func (s Decisions) decideMany(_ context.Context, m *people.Member, in *Body[batch]) (*Body[Page[Outcome]], error) {
	outcomes := make([]Outcome, len(in.Body.Items))
	var deciding errgroup.Group
	deciding.SetLimit(32)
	for i, item := range in.Body.Items {
		deciding.Go(func() error {
			outcomes[i] = Outcome{ID: item.ID, Status: http.StatusOK}
			if _, _, err := s.Decide(m, item.ID, item.Answer); err != nil {
				problem := newProblem(http.StatusInternalServerError, "", err)
				outcomes[i].Status, outcomes[i].Message = problem.GetStatus(), problem.Error()
			}
			return nil
		})
	}
	err := deciding.Wait()
	return Answer(Page[Outcome]{Items: outcomes}, err)
}

func (s Decisions) askAgain(_ context.Context, m *people.Member, in *ByID) (*Body[DecisionView], error) {
	d, _, err := s.Readable(m, in.Key.ID)
	if err != nil {
		return nil, err
	}
	t, err := s.Tasks.Edit(d.Task, func(e *task.Edit) error {
		if !s.Access.Steers(m, &e.Scope) {
			return fault.Forbidden("You can read this task, but you cannot continue it.")
		}
		return s.AskAgain(e, d.ID, m.ID)
	})
	if err != nil {
		return nil, err
	}
	return s.answer(m)(s.Readable(m, t.Decision))
}
