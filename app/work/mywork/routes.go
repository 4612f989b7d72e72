package mywork

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"deskhand/app/core/api"
	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// Action is what a member does to an item.
type Action struct {
	Action   string `json:"action" enum:"assign,start,done,approve,reject,reopen,cancel,release,note"`
	Note     string `json:"note,omitempty" maxLength:"20000" doc:"Needed for note and reject. For done it is the result, unless result is given"`
	Result   string `json:"result,omitempty" maxLength:"100000" doc:"For done"`
	Assignee string `json:"assignee,omitempty" maxLength:"255" doc:"For assign: a member's id or e-mail address, or an employee's id or slug. By default the caller"`
}

type viewed = api.Versioned[View]

type listQuery struct {
	Queue     string    `query:"queue" doc:"A slug or an id"`
	Status    []string  `query:"status,explode" enum:"open,closed,waiting,assigned,in_progress,with_employee,in_review,done,failed,cancelled" doc:"Repeat it for several. open is all that is still owed"`
	Mine      bool      `query:"mine" doc:"What is with the caller, waits for their approval, or waits for their team outside any queue"`
	Requested bool      `query:"requested" doc:"What the caller asked for"`
	Limit     int       `query:"limit" default:"50" minimum:"1" maximum:"1000"`
	After     api.Param `query:"after"`
}

func (s *Items) registerRoutes() {
	const one = " /api/work-items/{id}"
	api.Handle(s.API, api.Route{Pattern: "GET /api/work-items", Summary: "List work items: the open ones in the order of taking, then the closed, latest first"}, s.list)
	api.Handle(s.API, api.Route{Pattern: "GET" + one, Summary: "Get a work item"},
		func(_ context.Context, m *people.Member, in *api.ByID) (*viewed, error) {
			return s.ViewOf(m, in.Key.ID)
		})
	api.Handle(s.API, api.Route{Pattern: "POST" + one, Summary: "Act on a work item"}, func(_ context.Context, m *people.Member, in *struct {
		api.ByID
		api.Guarded
		Body Action
	}) (*viewed, error) {
		return s.act(m, in.Key.ID, in.Body.Action, func(e *Edit) error {
			if seen := strings.Trim(in.IfMatch, `"`); seen != "" && seen != "*" && seen != strconv.Itoa(e.Version) {
				return fault.New(http.StatusPreconditionFailed, "This item changed after you loaded it. Look at it again.")
			}
			return e.apply(m, &in.Body)
		})
	})
	api.Handle(s.API, api.Route{Pattern: "GET" + one + "/events", Summary: "Get a work item's history, oldest first"}, s.events)
	api.Handle(s.API, api.Route{Pattern: "POST" + one + "/files", Summary: "Attach the body to a work item as a file", Upload: true}, s.attach)
	api.Handle(s.API, api.Route{Pattern: "GET" + one + "/files/{name}", Summary: "Download a work item's file"}, s.download)
	api.Handle(s.API, api.Route{Pattern: "DELETE" + one + "/files/{name}", Summary: "Remove a file that was added to a work item"}, s.detach)
}

// FindQueues names how a queue's slug or id gives its id and its team's, both empty unless the member knows of it.
// It is called while wiring.
func (s *Items) FindQueues(find func(m *people.Member, slugOrID string) (id, team string)) {
	s.findQueue = find
}

func (s *Items) list(_ context.Context, m *people.Member, in *listQuery) (*api.Body[api.Page[Card]], error) {
	f := Filter{Mine: in.Mine, Requested: in.Requested, After: int64(in.After.ID), Limit: in.Limit}
	for _, status := range in.Status {
		group := map[string][]Status{"open": open, "closed": closed}[status]
		if f.Statuses = append(f.Statuses, group...); group == nil {
			f.Statuses = append(f.Statuses, Status(status))
		}
	}
	if in.Queue != "" {
		var team string
		if f.Queue, team = s.findQueue(m, in.Queue); f.Queue == "" {
			return nil, fault.NotFound("queue")
		}
		f.Requested = f.Requested || !f.Mine && !s.SeesTeam(m, team)
	}
	return api.Answer(s.Cards(m, f))
}

// act runs an action for a member who has the right to it.
func (s *Items) act(m *people.Member, id store.ID, action string, do func(*Edit) error) (*viewed, error) {
	var after Item
	err := s.DB.Write(func(tx *store.Tx) error {
		it, err := s.seen(tx, m, id)
		if err != nil {
			return err
		}
		e := s.editOf(tx, it, m.ID)
		if err := cmp.Or(e.allows(action), s.refusal(m, it, action)); err != nil {
			return err
		}
		err = do(e)
		after = *it
		return err
	})
	if err != nil {
		return nil, err
	}
	if !s.Sees(m, &after) { // they gave away what they saw only for having it
		return &viewed{Body: &View{Card: s.CardOf(m, &after)}}, nil
	}
	return s.ViewOf(m, id)
}

func (s *Items) refusal(m *people.Member, it *Item, action string) error {
	switch {
	case s.may(m, it, action):
		return nil
	case (action == Approve || action == Reject) && slices.Contains(it.Workers, m.ID):
		return fault.Forbidden("You worked on this item, so somebody else must approve it.")
	case action == Approve || action == Reject:
		return fault.Forbidden("Evidence is approved by a maintainer of the item's team who may read it.")
	case it.Assignee != "" && it.Assignee != m.ID && s.inside(m, it):
		return fault.Forbidden("Somebody else has this item. They or a maintainer can give it to you.")
	}
	return fault.Forbidden("You can see this item, but you cannot do that to it.")
}

func (e *Edit) apply(m *people.Member, a *Action) error {
	note, result := strings.TrimSpace(a.Note), strings.TrimSpace(a.Result)
	switch a.Action {
	case Assign:
		s, to := e.items, cmp.Or(strings.TrimSpace(a.Assignee), m.ID)
		if member := s.Access.Directory.Find(to); member != nil {
			return e.Assign(member.ID, note)
		}
		if worker := s.Access.Employees.Find(to); s.Access.May(m, people.Use, worker) && s.Reads(m, e.Item) {
			return e.AssignEmployee(worker.ID, note)
		}
		return fault.Invalid("assignee", "name a member, or an employee to whom you can give work")
	case Start:
		return e.Start()
	case Finish:
		if result == "" {
			result, note = note, ""
		}
		return e.Finish(result, note)
	}
	return map[string]func(string) error{Approve: e.Approve, Reject: e.Reject, Reopen: e.Reopen, Cancel: e.Cancel, Release: e.Release, Note: e.Note}[a.Action](note)
}

var errUnreadable = fault.Forbidden("This item holds something that you may not read.")

func (s *Items) events(_ context.Context, m *people.Member, in *struct {
	api.ByID
	api.Paging
}) (*api.Body[api.Page[Event]], error) {
	events, eventsErr := Events(s.DB, in.Key.ID, in.After.ID, in.Limit+1)
	it, err := s.seen(s.DB, m, in.Key.ID)
	if err == nil && !s.Reads(m, it) {
		err = errUnreadable
	}
	return api.Answer(api.PageOf(events, in.Limit, func(e Event) string { return e.ID.String() }), cmp.Or(err, eventsErr))
}

func (s *Items) attach(_ context.Context, m *people.Member, in *struct {
	api.ByID
	Name    string `query:"name" required:"true"`
	RawBody []byte
}) (*viewed, error) {
	it, err := s.seen(s.DB, m, in.Key.ID) // before anything is written to disk
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(s.editOf(nil, it, m.ID).allows(Attach), s.refusal(m, it, Attach)); err != nil {
		return nil, err
	}
	staged, err := s.Files.Stage(file.Content{Name: in.Name, Data: in.RawBody})
	if err != nil {
		return nil, err
	}
	defer staged.Close()
	return s.act(m, it.ID, Attach, func(e *Edit) error { return e.Attach(staged.Take(e.Tx)[0]) })
}

func (s *Items) detach(_ context.Context, m *people.Member, in *struct {
	api.ByID
	api.Named
}) (*viewed, error) {
	name, _ := file.CleanName(in.Name) // a name that no file can have finds none
	return s.act(m, in.Key.ID, Detach, func(e *Edit) error { return e.Detach(name) })
}

func (s *Items) download(_ context.Context, m *people.Member, in *struct {
	api.ByID
	api.Named
	Given bool `query:"given" doc:"The file that came with the item, where one of the same name was added"`
}) (*api.Download, error) {
	v, err := s.ViewOf(m, in.Key.ID)
	if err != nil {
		return nil, err
	}
	files := v.Body.Given
	if !in.Given {
		files = slices.Concat(v.Body.Files, files)
	}
	name, _ := file.CleanName(in.Name) // a name that no file can have finds none
	i := slices.IndexFunc(files, func(f file.File) bool { return f.Name == name })
	if i < 0 {
		return nil, file.ErrNoSuchFile
	}
	data, err := s.Files.Bytes(&files[i])
	return api.Attachment(name, data, err)
}
