package api

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/access"
	"deskhand/app/core/live"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

const (
	heartbeat = 20 * time.Second
	// gather lets a burst of changes go out in one write.
	gather       = 40 * time.Millisecond
	writeTimeout = 30 * time.Second
)

// Events is the live stream.
type Events struct {
	Hub    *live.Hub
	Access access.Checker
	Tasks  *task.Tasks
}

type streamQuery struct {
	After int64 `query:"after" doc:"The sequence number of the last event seen. Without it, the stream starts with a reset"`
	Task  Param `query:"task" doc:"Also send this task's answer while the model writes it"`
}

// Register adds the route.
func (s Events) Register(a *API) {
	Handle(a, Route{Pattern: "GET /api/events", Summary: "Follow changes as server-sent events, each {sequence, kind, task, text}"},
		func(ctx context.Context, m *people.Member, in *streamQuery) (*huma.StreamResponse, error) {
			return &huma.StreamResponse{Body: func(out huma.Context) {
				out.SetHeader("Content-Type", "text/event-stream")
				out.SetHeader("X-Accel-Buffering", "no")
				s.stream(ctx, a, m.ID, *in)
			}}, nil
		})
}

// stream checks access for each batch, so it ends or narrows as soon as the member's rights do.
func (s Events) stream(ctx context.Context, a *API, member string, q streamQuery) {
	e := event(ctx)
	control, shown := http.NewResponseController(e.Response), ""
	for s.Access.Directory.Members.ByID(member).Present() {
		m := s.Access.Directory.Members.ByID(member)
		events, more := s.Hub.Since(q.After)
		if !a.stillSignedIn(e, events) {
			return
		}
		var visible []live.Event
		principals := s.Access.Principals(m)
		for _, change := range events {
			if q.After = change.Sequence; change.Audience == nil || access.Meet(principals, change.Audience) {
				visible = append(visible, change)
			}
		}
		draft, rewritten := s.draft(m, q.Task.ID)
		if draft != shown {
			shown, visible = draft, append(visible, live.Event{Sequence: q.After, Kind: "draft", Task: q.Task.ID, Text: draft})
		}
		out := []byte(":\n\n")
		for _, change := range visible {
			data, _ := json.Marshal(change, jsontext.AllowInvalidUTF8(true)) // numbers and strings always encode
			out = fmt.Appendf(out, "id: %d\ndata: %s\n\n", change.Sequence, data)
		}
		if len(visible) > 0 || len(events) == 0 {
			_ = control.SetWriteDeadline(time.Now().Add(writeTimeout)) // without one, the server's own applies
			if _, err := e.Response.Write(out); err != nil || control.Flush() != nil {
				return
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-more:
		case <-rewritten:
		case <-time.After(heartbeat):
		}
		time.Sleep(gather)
	}
}

func (s Events) draft(m *people.Member, id store.ID) (string, <-chan struct{}) {
	if id == 0 {
		return "", nil
	}
	text, rewritten := s.Hub.Draft(id)
	if t, err := s.Tasks.Get(id); err != nil || !s.Access.Reads(m, &t.Scope) {
		return "", nil
	}
	return text, rewritten
}

// stillSignedIn is false once the key or the sign-in that opened the stream has ended.
// Checking a sign-in costs more, so that waits for an event that can end one.
func (a *API) stillSignedIn(e call, events []live.Event) bool {
	token := bearer(e.RequestEvent)
	if e.keyHolder != "" {
		return a.keys(token) != ""
	}
	if !slices.ContainsFunc(events, func(change live.Event) bool { return slices.Contains(endingKinds, change.Kind) }) {
		return true
	}
	_, err := e.App.FindAuthRecordByToken(token, core.TokenTypeAuth)
	return err == nil
}

var endingKinds = []string{"member", "signin", "reset"}
