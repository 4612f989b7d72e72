package api

import (
	"context"
	"slices"

	"deskhand/app/core/access"
	"deskhand/app/core/notify"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// Notices is the routes of a member's notices.
type Notices struct {
	Notices notify.Notices
	Access  access.Checker
	Tasks   *task.Tasks
}

// NoticeView is a notice, with its task's title or its project's name if the caller may still read it.
type NoticeView struct {
	notify.Notice
	Title string `json:"title"`
}

type readMark struct {
	Through store.ID `json:"through" doc:"The newest notice that was seen"`
}

// Register adds the routes.
func (s Notices) Register(a *API) {
	Handle(a, Route{Pattern: "GET /api/notices", Summary: "List the caller's notices, newest first"}, s.notices)
	Handle(a, Route{Pattern: "POST /api/notices/read", Summary: "Mark notices as read"},
		func(_ context.Context, m *people.Member, in *Body[readMark]) (*None, error) {
			return nil, s.Notices.MarkRead(m.ID, in.Body.Through)
		})
}

func (s Notices) notices(_ context.Context, m *people.Member, in *Paging) (*Body[Page[NoticeView]], error) {
	notices, err := s.Notices.List(m.ID, in.After.ID, in.Limit+1)
	views, barred := make([]NoticeView, len(notices)), map[store.ID]bool{}
	for i, notice := range notices {
		if views[i].Title, err = s.Notices.TitleOf(m, notice); err != nil {
			return nil, err
		}
		if p := s.Access.Projects.ByID(notice.Project); s.Access.Projects.Shows(m, p) {
			views[i].Title = p.Name
		}
		if views[i].Notice = notice; notice.Task == 0 {
			continue
		}
		t, err := s.Tasks.Get(notice.Task)
		if err != nil {
			return nil, err
		}
		if s.Access.Reads(m, &t.Scope) {
			views[i].Title = t.Title
		}
		barred[t.ID] = t.Confidential && !s.Access.Sees(m, &t.Scope)
	}
	page := PageOf(views, in.Limit, func(v NoticeView) string { return v.ID.String() })
	page.Items = slices.DeleteFunc(page.Items, func(v NoticeView) bool { return barred[v.Task] }) // even a notice's kind tells how a task fared
	return Answer(page, err)
}
