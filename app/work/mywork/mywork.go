// Package mywork holds work items: pieces of work that a person, a team or an employee owes.
//
// Queues, playbooks and meetings make items with [Items.Create], inside their own transactions, and hear what
// becomes of them through [Items.Follow]. They change one with [Items.EditIn]. People act on items through the routes here.
package mywork

import (
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/content"
	"deskhand/app/core/people"
	"deskhand/app/core/tool"
	"deskhand/app/oversight/leavers"
)

const (
	noun = "work_item"
	// pages is the folder of the items' pages in the web UI.
	pages = "/work-items/"
)

// Services are what work items stand on.
type Services struct {
	config.Base
	api.Tasks
	Registry *tool.Registry
	Content  *content.Kinds
	Mentions content.Mentions
	Leavers  *leavers.Belongings
	API      *api.API
	Now      func() time.Time
}

// Items is a site's work items.
type Items struct {
	Services
	followers []func(*Change) error
	findQueue func(m *people.Member, slugOrID string) (id, team string)
}

// Register adds the routes, the tool hand_to_person, and what keeps items moving.
func Register(services Services) (*Items, error) {
	s := &Items{Services: services, findQueue: func(*people.Member, string) (id, team string) { return "", "" }}
	s.registerDeadlines()
	s.registerAbsences()
	s.registerContent()
	s.registerRoutes()
	s.registerReviews()
	s.Inbox.Notices.Name(pages, s.titleFor)
	return s, s.registerEmployees()
}

// Follow runs fn in the transaction of every change, after the item is stored. An error undoes the change.
// fn may create and edit items, this one too. It is called while wiring.
func (s *Items) Follow(fn func(*Change) error) { s.followers = append(s.followers, fn) }
