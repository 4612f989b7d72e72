package mywork

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"deskhand/app/core/access"
	"deskhand/app/core/api"
	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// A checklist is Markdown's, which any model can write and any page can show. It is read from the task's result, so it has no copy.
const (
	reviewBrief = "You are reviewing a person's work. Compare what they did, and their files, with the request. Answer with a checklist, one line " +
		"for each thing that you checked: \"- [x] \" and what is right, or \"- [ ] \" and what is wrong or missing, with how to put it right."
	askForChecklist = "Answer with the checklist: lines that start with \"- [x] \" for what is right and \"- [ ] \" for what must change."
)

var checkLine = regexp.MustCompile(`(?m)^\s*(?:[-*+]|\d+[.)])?\s*\[([ xX✓✔]?)\][ \t]+(\S.*)$`)

// Review is an employee's look at a person's work.
type Review struct {
	Task      store.ID    `json:"task"`
	Status    task.Status `json:"status" enum:"queued,running,waiting_human,waiting_external,waiting_task,done,failed,stopped"`
	Text      string      `json:"text,omitempty" doc:"The whole answer, or the error"`
	Checklist []Check     `json:"checklist"`
}

// Check is one line of a review.
type Check struct {
	OK   bool   `json:"ok"`
	Text string `json:"text"`
}

type reviewRequest struct {
	Employee string `json:"employee" maxLength:"80" doc:"A slug or an id"`
	Note     string `json:"note,omitempty" maxLength:"100000" doc:"What you did, where the item does not say yet"`
}

func checklistOf(answer string) (checks []Check) {
	for _, line := range checkLine.FindAllStringSubmatch(answer, -1) {
		checks = append(checks, Check{OK: strings.TrimSpace(line[1]) != "", Text: strings.TrimSpace(line[2])})
	}
	return checks
}

func (s *Items) registerReviews() {
	s.Tasks.Tasks.CheckFinish(func(j *task.Journal) task.Finding {
		first := j.Task.Brief.Section == reviewBrief && !slices.ContainsFunc(j.Entries, func(entry task.Entry) bool { return entry.Kind == task.Ended })
		if first && checklistOf(j.Answer) == nil && !wasTold(j, askForChecklist) {
			return task.Finding{SendBack: askForChecklist}
		}
		return task.Finding{}
	})
	api.Handle(s.API, api.Route{Pattern: "POST /api/work-items/{id}/review-request", Summary: "Have an employee review the work on an item, in pair mode"},
		func(_ context.Context, m *people.Member, in *struct {
			api.ByID
			Body reviewRequest
		}) (*api.Body[api.TaskView], error) {
			var review *task.Task
			_, err := s.act(m, in.Key.ID, AskCheck, func(e *Edit) (err error) {
				review, err = e.askForReview(m, &in.Body)
				return err
			})
			if err != nil {
				return nil, err
			}
			return api.Answer(s.View(m, review), nil)
		})
}

// askForReview gives the review that is under way, if the same member asked the same employee for it.
func (e *Edit) askForReview(m *people.Member, r *reviewRequest) (*task.Task, error) {
	s := e.items
	worker := s.Access.Employees.Find(r.Employee)
	if !s.Access.May(m, people.Use, worker) {
		return nil, fault.Invalid("employee", "name an employee to whom you can give work")
	}
	if last, err := task.In(e.Tx, e.Review); err == nil && !last.Status.Ended() && last.Employee == worker.ID && last.Requester == m.ID {
		return last, nil
	}
	files, filesErr := allFiles(e.Tx, e.ID)
	history, historyErr := Events(e.Tx, e.ID, 0, -1)
	if err := cmp.Or(s.TakesWork(worker.ID), s.DB.Reserve.Room(0), filesErr, historyErr); err != nil {
		return nil, err
	}
	state := task.State{
		Scope: access.Scope{Employee: worker.ID, Requester: m.ID, Workspace: worker.Workspace, Team: worker.Team, Label: e.Label},
		Terms: task.Terms{Mode: task.Pair}, Title: "Review: " + e.Title, Brief: task.Brief{Section: reviewBrief},
	}
	if cmp.Or(m.Language, s.Inbox.Site.Only().Language) == "pt-BR" {
		state.Title = "Revisão: " + e.Title
	}
	if s.Access.Projects.ByID(e.Project) != nil {
		state.Project = e.Project
	}
	t, err := s.Tasks.Tasks.CreateIn(e.Tx, state, func(edit *task.Edit) error {
		names, err := file.Link(edit, m.ID, files)
		edit.Say(m.ID, e.reviewText(history, strings.TrimSpace(r.Note)), slices.Compact(slices.Sorted(slices.Values(names))))
		return err
	})
	if err != nil {
		return nil, err
	}
	e.Review = t.ID
	return t, e.record(AskCheck, "")
}

func (e *Edit) reviewText(history []Event, note string) string {
	asked := Item{Terms: Terms{Title: e.Title}, Texts: Texts{Body: e.Body, Criteria: e.Criteria}}
	done := []string{e.Result}
	for _, event := range history {
		if event.Kind == Attach {
			done = append(done, "Attached "+event.Text)
		} else if event.Text != "" {
			done = append(done, e.items.quote(event.Actor, event.Text))
		}
	}
	did := strings.TrimSpace(strings.Join(append(done, note), "\n"))
	return "Review my work.\n\nThe request:\n" + asked.request() + "\n\nWhat I did:\n" + cmp.Or(did, "Nothing is written down yet.")
}

// reviewFor is nil unless the member reads the review's task.
func (s *Items) reviewFor(m *people.Member, it *Item) (*Review, error) {
	if it.Review == 0 || !s.inside(m, it) {
		return nil, nil
	}
	t, err := s.Tasks.Tasks.Get(it.Review)
	if err != nil || t.Erased != nil || !s.Access.Reads(m, &t.Scope) {
		return nil, err
	}
	return &Review{Task: t.ID, Status: t.Status, Text: cmp.Or(t.Result, t.Error), Checklist: checklistOf(t.Result)}, nil
}
