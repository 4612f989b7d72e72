package playbooks

import (
	"cmp"
	"slices"
	"time"

	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/work/mywork"
)

// The statuses of a step that has no work item yet.
const (
	pending = "pending"
	blocked = "blocked"
)

// Summary is a run in a list.
type Summary struct {
	ID store.ID `json:"id"`
	Run
	Late bool `json:"late" doc:"A step that is not done is past its deadline"`
}

// Board is a run with how each of its steps stands.
type Board struct {
	Summary
	Playbook      string  `json:"playbook,omitempty" doc:"Its name, if the caller sees it"`
	PlaybookTitle string  `json:"playbook_title,omitempty"`
	Steps         []Stage `json:"steps"`
	CanCancel     bool    `json:"can_cancel"`
}

// Stage is a step on a board. What it received and delivered is on its work item, for those who may read that.
type Stage struct {
	Key       string   `json:"key"`
	Title     string   `json:"title"`
	Owner     string   `json:"owner"`
	OwnerName string   `json:"owner_name"`
	DependsOn []string `json:"depends_on"`
	Deadline  string   `json:"deadline,omitempty"`
	Evidence  []string `json:"evidence" enum:"file,approval"`

	Status    string      `json:"status" enum:"pending,blocked,waiting,assigned,in_progress,with_employee,in_review,done,failed,cancelled" doc:"pending until those that it depends on are done, and blocked while one before it has failed or was cancelled. From then on its work item's"`
	BlockedBy []string    `json:"blocked_by,omitempty" doc:"The keys of those steps"`
	Reason    string      `json:"reason,omitempty" doc:"The item's, or why it went to the team: author_left, no_queue or unavailable"`
	Item      store.ID    `json:"item,omitzero" doc:"Its work item, if the caller sees it"`
	With      string      `json:"with,omitempty" doc:"The name of the member or employee who has it, or did it"`
	Waits     task.Status `json:"waits,omitempty" enum:"waiting_human,waiting_external,waiting_task" doc:"Its task's status, while the employee who has it cannot go on"`

	Due      time.Time `json:"due,omitzero"`
	Planned  bool      `json:"planned,omitzero" doc:"The deadline counts from a step that is not done, so it can still move"`
	Done     time.Time `json:"done,omitzero"`
	LateDays int       `json:"late_days" doc:"In business days"`
	Actions  []string  `json:"actions" enum:"retry,reassign" doc:"What the caller can do now"`
}

func (r *run) summary(now time.Time) Summary {
	return Summary{ID: r.id, Run: r.Run, Late: !r.NextDue.IsZero() && now.After(r.NextDue)}
}

// blockers lists, for each step, those before it that failed or were cancelled.
func (r *run) blockers(items stepItems) map[string][]string {
	found := map[string][]string{}
	for _, s := range r.inOrder() {
		var keys []string
		for _, key := range s.DependsOn {
			if keys = append(keys, found[key]...); stuck(items[r.step(key).Item]) {
				keys = append(keys, key)
			}
		}
		found[s.Key] = slices.Compact(slices.Sorted(slices.Values(keys)))
	}
	return found
}

func (f feature) board(m *people.Member, id store.ID) (*Board, error) {
	r, items, err := f.seenRun(f.DB, m, id)
	if err != nil {
		return nil, err
	}
	b, err := loadBook(f.DB, r.playbook)
	if err != nil {
		return nil, err
	}
	c, blockers := f.clock(), r.blockers(items)
	board := &Board{Summary: r.summary(c.now), CanCancel: r.Status == open && f.cancels(m, r)}
	if f.sees(m, b.Team) {
		board.Playbook, board.PlaybookTitle = b.Name, b.Title
	}
	if r.Status == open {
		c.plan(r) // since a planned deadline slips with each day that the step before it is late
	}
	for i := range r.steps {
		s := &r.steps[i]
		stage := f.stage(m, r, s, items[s.Item])
		if stage.LateDays = c.lateDays(s, r.Closed); stage.Status == pending && len(blockers[s.Key]) > 0 {
			stage.Status, stage.BlockedBy = blocked, blockers[s.Key]
		}
		board.Steps = append(board.Steps, stage)
	}
	return board, nil
}

func (f feature) stage(m *people.Member, r *run, s *runStep, it *mywork.Item) Stage {
	stage := Stage{
		Key: s.Key, Title: s.Title, Owner: s.Owner, OwnerName: f.ownerName(s.Owner, r.Team), DependsOn: s.DependsOn, Deadline: s.Deadline,
		Evidence: s.Evidence, Status: pending, Due: s.Due, Planned: s.Planned, Done: s.Done,
	}
	stage.Actions = slices.DeleteFunc([]string{retry, reassign}, func(action string) bool { return f.refusal(m, r, it, action) != nil })
	if it == nil {
		if r.Status == cancelled {
			stage.Status = cancelled
		}
		return stage
	}
	if stage.Status, stage.Reason = string(it.Status), it.Reason; it.Status == mywork.Waiting {
		stage.Reason = cmp.Or(it.Reason, s.Diverted)
	}
	if stage.Waits = f.Items.Waits(it); f.Items.Sees(m, it) {
		stage.Item = it.ID
	}
	if it.Assignee != "" {
		stage.With = f.ownerName(ownerPerson+":"+it.Assignee, "")
	} else if it.Status != mywork.Waiting {
		stage.With = f.ownerName(ownerEmployee+":"+it.Employee, "")
	}
	return stage
}
