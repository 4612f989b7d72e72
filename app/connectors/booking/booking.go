// Package booking is what the calendar services have in common: who is busy when, and events with invitations.
package booking

import (
	"context"
	_ "embed" // for the names of zones
	"net/http"
	"strings"
	"time"

	"deskhand/app/connectors/rest"
)

// Span is the time from Start up to End.
type Span struct{ Start, End time.Time }

// Overlaps reports whether two spans share any time.
func (s Span) Overlaps(other Span) bool {
	return s.Start.Before(other.End) && other.Start.Before(s.End)
}

// Availability is what a service tells of one person. The zero value tells nothing, so nobody is free by omission.
type Availability struct {
	Known bool
	// Problem says why it is not known.
	Problem string
	Busy    []Span
	// Hours are the person's own, as far as the service has them: it may give none, or only the zone.
	Hours Hours
}

// Event is a meeting in the organizer's calendar.
type Event struct {
	// Key is 32 hexadecimal digits, the same each time that this event is tried.
	Key string
	// ID is the service's own, once the event is booked.
	ID                           string
	Title, Description, Location string
	Span
	Attendees []string
	// Online asks for a link to a call, where the service makes them.
	Online bool
	// Sequence counts the changes since the first invitation.
	Sequence int
}

// Booked is an event that is in the calendar, with its invitations sent.
type Booked struct {
	ID string
	// UID is its name in iCalendar, and Link the way into its call.
	UID, Link string
	// Before is set when an earlier try had booked it.
	Before bool
}

// Earlier turns what Find gave, an event or an error, into Book's answer.
func Earlier(found *Booked, err error) (Booked, error) {
	if err != nil {
		return Booked{}, err
	}
	found.Before = true
	return *found, nil
}

// ErrGone refuses a change to an event that somebody took out of the calendar.
var ErrGone error = &rest.Refusal{Status: http.StatusGone, Message: "the event is no longer in the calendar"}

// Calendar is a service, used as one organizer. Its errors are those of package rest.
type Calendar interface {
	// Busy takes addresses in lower case, and at most two months.
	Busy(ctx context.Context, people []string, within Span) (map[string]Availability, error)
	// Book adds an event and invites its attendees, unless one with its key is there.
	Book(ctx context.Context, e Event) (Booked, error)
	// Find gives nil for an event that is not booked, or was cancelled.
	Find(ctx context.Context, e Event) (*Booked, error)
	// Change and Cancel tell the attendees. To cancel an event that is gone is no error.
	Change(ctx context.Context, e Event) error
	Cancel(ctx context.Context, e Event) error
}

//go:embed windows_zones.txt
var windowsZones string

// Zone finds a time zone by its IANA or Windows name, with or without a program's prefix such as /mozilla.org/20050126_1/.
// It gives nil for any other.
func Zone(name string) *time.Location {
	if _, line, found := strings.Cut(windowsZones, "\n"+name+"="); found {
		name, _, _ = strings.Cut(line, "\n")
	}
	for ; name != "" && name != "Local"; _, name, _ = strings.Cut(name, "/") {
		if zone, err := time.LoadLocation(name); err == nil {
			return zone
		}
	}
	return nil
}
