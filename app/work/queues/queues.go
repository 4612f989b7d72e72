// Package queues gives a team one entry point for requests. Each becomes a work item with a category, a deadline
// in business time, and a destination: the least busy of some employees, or the team's people.
package queues

import (
	"time"

	"deskhand/app/core/calendar"
	"deskhand/app/core/config"
	"deskhand/app/core/label"
	"deskhand/app/work/mywork"
	"deskhand/app/work/watchers"
)

const noun = "queue"

// Queue is what a team's maintainers chose.
type Queue struct {
	config.Meta
	Slug        string      `json:"slug" readOnly:"true" pattern:"^[a-z0-9][a-z0-9_-]{0,63}$" patternDescription:"up to 64 small letters, digits and hyphens"`
	Name        string      `json:"name" maxLength:"200"`
	Description string      `json:"description" maxLength:"2000" doc:"Tells people what to send here"`
	Team        string      `json:"team" maxLength:"64" doc:"An id or a slug. It is fixed"`
	Categories  []Category  `json:"categories" maxItems:"100"`
	Default     string      `json:"default_category" maxLength:"100" doc:"For a request that no keyword matches. A name that is not among the categories is added to them"`
	TeamOnly    bool        `json:"team_only" doc:"Only the team knows of the queue. Otherwise every member can send it a request"`
	Level       label.Level `json:"classification" enum:"internal,confidential,restricted" doc:"Of its new items"`
}

// Category is one sort of request.
type Category struct {
	Name      string          `json:"name" maxLength:"100"`
	Keywords  []string        `json:"keywords" required:"false" maxItems:"200" doc:"Case and accents do not count"`
	Hours     float64         `json:"sla_hours" required:"false" minimum:"0" maximum:"10000" doc:"Working hours of the site's calendar. 0 is no deadline"`
	Employees []string        `json:"employees" required:"false" maxItems:"50" doc:"Ids or slugs. The least busy gets the item. With none, it is for the team's people"`
	Evidence  mywork.Evidence `json:"evidence" required:"false"`
}

// Services are what queues stand on.
type Services struct {
	*mywork.Items
	Calendar *calendar.Settings
	Watchers *watchers.Watchers
}

// Queues is a site's queues.
type Queues struct {
	Services
	// Set finds a queue, and lets another feature vet its deletion.
	Set *config.Set[Queue]
}

// Register adds the collection, its routes and webhooks, and the numbers that watchers can watch.
func Register(services Services) (*Queues, error) {
	s := &Queues{Services: services}
	if err := s.bind(); err != nil {
		return nil, err
	}
	s.Content.FreeTables("queues", "queue_seen")
	s.FindQueues(s.find)
	s.Follow(keepClosed)
	s.registerRoutes()
	s.registerWebhooks()
	s.addNumbers()
	return s, nil
}

func (s *Queues) deadline(c *Category) time.Time {
	if c.Hours == 0 {
		return time.Time{}
	}
	return s.Calendar.AfterWorking(s.Now(), time.Duration(c.Hours*float64(time.Hour)).Round(time.Second))
}
