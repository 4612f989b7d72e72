// Package conversations is a task's talk with people outside the company: sending through the gate, waiting for the reply,
// reminders, promises, and the outbox. A task has one conversation with each address. Channels carry the messages.
package conversations

import (
	"context"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/calendar"
	"deskhand/app/core/content"
	"deskhand/app/core/employee"
	"deskhand/app/core/portable"
	"deskhand/app/core/site"
	"deskhand/app/core/store"
	"deskhand/app/core/timer"
	"deskhand/app/core/tool"
	"deskhand/app/formats"
	"deskhand/app/work/outreach/templates"
)

// The channels.
const (
	Email    = "email"
	WhatsApp = "whatsapp"
)

// Channel is one way to reach people.
type Channel interface {
	// Host is the host:port that messages go to, or empty while the channel is not set up.
	Host() string
	// Address gives the one spelling of what a model typed.
	Address(typed string) (string, error)
	// Vet refuses a draft that could not go now.
	Vet(employee string, d *Draft) error
	// Send returns the id that replies will name. Its errors are those of a tool's Run.
	Send(context.Context, *Outgoing) (wireID string, err error)
	// Current reports whether all that came from an address before a moment has been taken in. If not, the channel calls [Conversations.Resume] once it has.
	Current(employee, address string, at time.Time) bool
	// CatchUp takes in what has come from an address by now, and reports whether it could.
	CatchUp(ctx context.Context, employee, address string) bool
}

// Outgoing is an approved draft on its way.
type Outgoing struct {
	Draft
	From *employee.Employee
	// Key is the same on each try. Code names the conversation.
	Key, Code string
	// Thread has the ids of the conversation's messages so far, and Answers is set when the last was the other side's.
	Thread      []string
	Answers     bool
	Attachments []formats.File
}

// Services are what conversations stand on.
type Services struct {
	api.Tasks
	DB        *store.Store
	Site      *site.Settings
	Calendar  *calendar.Settings
	Templates *templates.Templates
	Timers    *timer.Timers
	Registry  *tool.Registry
	Content   *content.Kinds
	API       *api.API
	Now       func() time.Time
}

// Conversations keeps them.
type Conversations struct {
	Services
	channels map[string]Channel
}

// Register adds the tools, the timers and the routes. The tools are off until a channel is set up.
func Register(services Services) (*Conversations, error) {
	s := &Conversations{Services: services, channels: map[string]Channel{}}
	s.Registry.AddCheck(s.checkRecipient)
	s.Tasks.Tasks.PauseWith(s.pause)
	s.Tasks.Tasks.FollowEnd(s.end)
	s.Timers.Handle(dueTimer, s.whenDue)
	s.routes()
	s.outboxRoutes()
	s.Content.Add(content.Kind{
		Name: "conversation", TaskTables: []string{"conversations", "conversation_messages", "conversation_promises"},
		Find: content.Together(
			content.InTasks(s.DB, `SELECT task, address FROM conversations`),
			content.InTasksJSON(s.DB, `SELECT task, value FROM conversation_messages`),
		),
		Export: s.export,
	})
	return s, s.registerTools()
}

// AddChannel is called while wiring.
func (s *Conversations) AddChannel(name string, channel Channel) { s.channels[name] = channel }

func (s *Conversations) isSetUp(*employee.Employee) bool {
	for _, channel := range s.channels {
		if channel.Host() != "" {
			return true
		}
	}
	return false
}

func (s *Conversations) export(_ context.Context, item content.Item, put content.Put) error {
	views, err := s.views(item.Task, 0, -1)
	if err != nil || len(views) == 0 {
		return err
	}
	return put("conversations.json", portable.Encode(views))
}
