// Package memos keeps decision memos: an employee's weighed options, a critic's notes, what a person decided, and how it went.
// A memo belongs to its task, and is read by whoever reads that.
package memos

import (
	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/connection"
	"deskhand/app/core/content"
	"deskhand/app/core/decision"
	"deskhand/app/core/tool"
)

const noun = "memo"

// Services are what memos stand on.
type Services struct {
	config.Base
	Inbox    *decision.Inbox
	Models   *connection.Models
	Registry *tool.Registry
	Content  *content.Kinds
	API      *api.API
}

type memos struct {
	Services
	// core is what the inbox stands on too: tasks, access, the site and timers.
	core decision.Services
}

// Register adds the tool, the follow-up and the routes.
func Register(services Services) error {
	s := &memos{services, services.Inbox.Services}
	s.registerFollowUp()
	s.registerContent()
	s.registerRoutes()
	s.registerCriticRoutes()
	return s.registerTool()
}
