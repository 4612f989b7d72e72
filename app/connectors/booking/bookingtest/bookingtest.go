// Package bookingtest is what the stand-ins for calendar services share.
package bookingtest

import (
	"slices"
	"sync"

	"deskhand/app/connectors/booking"
)

// Organizer is the mailbox that every stand-in lets its client book in.
const Organizer = "meetings@example.com"

// Post is what attendees were told, each as "invited", "updated" or "cancelled", a space and the title.
type Post struct {
	mu   sync.Mutex
	told map[string][]string
}

// Tell delivers one message.
func (p *Post) Tell(what, title string, people ...string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.told == nil {
		p.told = map[string][]string{}
	}
	for _, person := range people {
		p.told[person] = append(p.told[person], what+" "+title)
	}
}

// Told lists a person's messages.
func (p *Post) Told(person string) []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.told[person])
}

type person struct {
	zone string
	busy []booking.Span
}

// Diary is the state of a fake: its people, and the organizer's events.
type Diary struct {
	Post
	// Lock is held by the fake for each request.
	Lock   sync.Mutex
	Events []*Entry
	people map[string]person
}

// Entry is a stored event.
type Entry struct {
	booking.Event
	Cancelled bool
}

// AddPerson gives somebody a calendar in a zone, with appointments.
func (d *Diary) AddPerson(address, zone string, busy ...booking.Span) {
	d.Lock.Lock()
	defer d.Lock.Unlock()
	if d.people == nil {
		d.people = map[string]person{}
	}
	d.people[address] = person{zone, busy}
}

// Titles lists the events that stand.
func (d *Diary) Titles() (titles []string) {
	d.Lock.Lock()
	defer d.Lock.Unlock()
	for _, e := range d.Events {
		if !e.Cancelled {
			titles = append(titles, e.Title)
		}
	}
	return titles
}

// Schedule gives a person's zone, which is empty for a stranger, and their busy times.
func (d *Diary) Schedule(address string, within booking.Span) (zone string, busy []booking.Span) {
	busy = slices.Clone(d.people[address].busy)
	for _, e := range d.Events {
		if !e.Cancelled && slices.Contains(e.Attendees, address) {
			busy = append(busy, e.Span)
		}
	}
	return d.people[address].zone, slices.DeleteFunc(busy, func(s booking.Span) bool { return !s.Overlaps(within) })
}

// Find gives the event with an id, or nil.
func (d *Diary) Find(id string) *Entry {
	if at := slices.IndexFunc(d.Events, func(e *Entry) bool { return e.ID == id }); at >= 0 {
		return d.Events[at]
	}
	return nil
}

// Change replaces an event, and tells those who stay and those who go.
func (d *Diary) Change(e *Entry, to booking.Event) {
	d.Tell("cancelled", e.Title, slices.DeleteFunc(e.Attendees, func(a string) bool { return slices.Contains(to.Attendees, a) })...)
	d.Tell("updated", to.Title, to.Attendees...)
	to.ID, to.Key, to.Online = e.ID, e.Key, e.Online
	e.Event = to
}
