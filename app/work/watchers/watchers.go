// Package watchers looks at a source on a schedule, and acts only when something happens.
package watchers

import (
	"context"
	"strings"
	"sync"
	"time"

	"deskhand/app/core/access"
	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/content"
	"deskhand/app/core/egress"
	"deskhand/app/core/file"
	"deskhand/app/core/label"
	"deskhand/app/core/notify"
	"deskhand/app/core/people"
	"deskhand/app/core/schedule"
	"deskhand/app/core/task"
	"deskhand/app/core/timer"
)

const (
	noun = "watcher"
	// closest is how near two scheduled looks may be, and how soon one that failed is tried again.
	closest = 15 * time.Minute
)

// Library is the knowledge base, whose way of reading the web and whose search a watcher shares.
type Library interface {
	// Download and PageText refuse with faults that a member can be shown.
	Download(ctx context.Context, address string) ([]byte, error)
	PageText(ctx context.Context, address string) (string, error)
	Matches(ctx context.Context, m *people.Member, words string) ([]task.Passage, label.Label, error)
}

// Services are what watchers stand on.
type Services struct {
	config.Base
	Access  access.Checker
	Tasks   *task.Tasks
	Files   *file.Files
	Notices notify.Notices
	Egress  *egress.Guard
	Timers  *timer.Timers
	Ticker  *schedule.Ticker
	Library Library
	Content *content.Kinds
	API     *api.API
	Now     func() time.Time
}

// Watchers is a site's watchers.
type Watchers struct {
	Services
	numbers []Number
	// turns holds a lock for each watcher, so that two looks cannot both see one change.
	turns sync.Map
	wake  chan struct{}
}

// Register adds the routes and the schedules. Run does the looking.
func Register(services Services) *Watchers {
	s := &Watchers{Services: services, wake: make(chan struct{}, 1)}
	s.addTaskNumbers()
	s.Ticker.Handle(noun, s.tick)
	s.Timers.Handle(retryTimer, s.retry)
	s.registerContent()
	s.registerRoutes()
	return s
}

// Source is what a watcher looks at.
type Source struct {
	Kind   string `json:"kind" enum:"web,json,search,number"`
	URL    string `json:"url,omitempty" maxLength:"2000" doc:"For web and json. Only an admin chooses one, which puts its host on the allow-list"`
	Path   string `json:"path,omitempty" maxLength:"300" doc:"For json, as in data.0.price. Empty is the whole answer"`
	Query  string `json:"query,omitempty" maxLength:"2000" doc:"For search"`
	Number string `json:"number,omitempty" maxLength:"200" doc:"For number: one of GET /api/watchers/numbers"`
}

// Condition is what makes a watcher fire.
type Condition struct {
	Kind     string `json:"kind" enum:"changed,threshold,contains"`
	Operator string `json:"operator,omitempty" enum:">,>=,<,<=,==,!=" doc:"For threshold"`
	Value    string `json:"value,omitempty" maxLength:"40" doc:"For threshold: a decimal"`
	Phrase   string `json:"phrase,omitempty" maxLength:"500" doc:"For contains. Case and accents do not count"`
}

// Watcher is what its creator chose.
type Watcher struct {
	config.Meta
	schedule.Spec
	Name        string      `json:"name" minLength:"1" maxLength:"200"`
	Team        string      `json:"team" maxLength:"64" doc:"A team's id or slug. Without one, only its creator sees it"`
	Source      Source      `json:"source"`
	Condition   Condition   `json:"condition"`
	Action      string      `json:"action" enum:"task,notice,log"`
	Employee    string      `json:"employee" maxLength:"64" doc:"For the action task: an id or a slug"`
	Instruction string      `json:"instruction" maxLength:"20000" doc:"For the action task: what the employee should do about a change"`
	Level       label.Level `json:"classification" enum:"internal,confidential,restricted" doc:"Of what it reads. A search can raise it"`
	Enabled     bool        `json:"enabled"`
	Creator     string      `json:"creator" readOnly:"true" doc:"The member whose access it looks with. Whoever changes it takes their place"`
}

func blank() *Watcher {
	return &Watcher{Spec: schedule.Spec{Schedule: "0 * * * *"}, Condition: Condition{Kind: "changed"}, Level: label.Internal, Enabled: true}
}

// only drops what the kind does not use, so that equal sources compare as equal.
func (s Source) only() Source {
	kept := Source{Kind: s.Kind}
	switch s.Kind {
	case "json":
		kept.Path, kept.URL = strings.TrimSpace(s.Path), strings.TrimSpace(s.URL)
	case "web":
		kept.URL = strings.TrimSpace(s.URL)
	case "search":
		kept.Query = strings.TrimSpace(s.Query)
	case "number":
		kept.Number = strings.TrimSpace(s.Number)
	}
	return kept
}

func (c Condition) only() Condition {
	kept := Condition{Kind: c.Kind}
	switch c.Kind {
	case "threshold":
		kept.Operator, kept.Value = c.Operator, strings.TrimSpace(c.Value)
	case "contains":
		kept.Phrase = strings.TrimSpace(c.Phrase)
	}
	return kept
}
