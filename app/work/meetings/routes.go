package meetings

import (
	"context"

	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/people"
)

type shown = api.Versioned[Detail]

// editOf takes a whole answer as a body too, and heeds only what can be chosen.
func editOf(ifMatch string, patch api.Patch[Detail]) config.Edit[Meeting] {
	return config.Edit[Meeting]{IfMatch: ifMatch, Apply: func(m *Meeting) error {
		whole := Detail{View: View{Meeting: *m}}
		err := patch.Apply(&whole)
		*m = whole.Meeting
		return err
	}}
}

func (s *Meetings) registerRoutes() {
	route := func(pattern, summary string) api.Route { return api.Route{Pattern: pattern, Summary: summary} }
	api.Handle(s.API, route("GET /api/meetings", "List the meetings that the caller can see"), s.list)
	api.Handle(s.API, route("GET /api/meetings/choices", "Tell whether meetings can be booked, and name the caller's series"), s.choices)
	api.Handle(s.API, route("POST /api/meetings", "Make a meeting"), func(ctx context.Context, m *people.Member, in *api.Body[api.Patch[Detail]]) (*shown, error) {
		r, err := s.create(m, editOf("", in.Body))
		return s.answer(ctx, m, r, err)
	})
	api.Handle(s.API, route("GET /api/meetings/{id}", "Get a meeting with its briefing, minutes and actions"), func(_ context.Context, m *people.Member, in *api.ByID) (*shown, error) {
		return s.show(m, in.Key.ID)
	})
	api.Handle(s.API, route("PUT /api/meetings/{id}", "Change a meeting. If it is booked, its attendees are told"), func(ctx context.Context, m *people.Member, in *struct {
		api.ByID
		api.Change[Detail]
	}) (*shown, error) {
		r, err := s.change(m, in.Key.ID, editOf(in.IfMatch, in.Body))
		return s.answer(ctx, m, r, err)
	})
	api.Handle(s.API, route("DELETE /api/meetings/{id}", "Delete a meeting, and cancel its invitations. Its actions stay"), func(ctx context.Context, m *people.Member, in *struct {
		api.ByID
		Untold bool `query:"untold" doc:"Leave the calendar as it is"`
	}) (*api.None, error) {
		if err := s.delete(m, in.Key.ID, in.Untold); err != nil {
			return nil, err
		}
		r, err := load(s.DB, in.Key.ID)
		if r != nil {
			s.awaitCalendar(ctx)
		}
		return nil, err
	})
	api.Handle(s.API, route("POST /api/meetings/{id}/booking", "Try the calendar again"), func(ctx context.Context, m *people.Member, in *api.ByID) (*api.None, error) {
		err := s.tryAgain(m, in.Key.ID)
		if err == nil {
			s.awaitCalendar(ctx)
		}
		return nil, err
	})
	api.Handle(s.API, route("POST /api/meetings/{id}/briefing", "Have the briefing prepared now"), func(_ context.Context, m *people.Member, in *api.ByID) (*shown, error) {
		if err := s.briefNow(m, in.Key.ID); err != nil {
			return nil, err
		}
		return s.show(m, in.Key.ID)
	})
	api.Handle(s.API, route("POST /api/meetings/{id}/transcript", "Send the transcript, to have the minutes written"), s.sendTranscript)
}

func (s *Meetings) answer(ctx context.Context, m *people.Member, r *record, err error) (*shown, error) {
	if err != nil {
		return nil, err
	}
	if r.Booking.Status == waiting {
		s.awaitCalendar(ctx)
	}
	return s.show(m, r.id)
}
