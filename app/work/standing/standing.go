// Package standing is work that starts by itself: an instruction that an employee carries out on a schedule, on an event
// or when somebody asks, as its service account. Each run is a task, and a standing task has at most one open.
package standing

import (
	"errors"
	"sync"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/content"
	"deskhand/app/core/folder"
	"deskhand/app/core/schedule"
	"deskhand/app/core/site"
	"deskhand/app/core/store"
	"deskhand/app/core/timer"
	"deskhand/app/core/tool"
	"deskhand/app/oversight/leavers"
)

// Services are what standing tasks stand on.
type Services struct {
	config.Base
	api.Tasks
	Site     *site.Settings
	Ticker   *schedule.Ticker
	Timers   *timer.Timers
	Registry *tool.Registry
	Allowed  folder.Policy
	Content  *content.Kinds
	Leavers  *leavers.Belongings
	// Erase destroys a finished task's content, unless a legal hold covers it.
	Erase func(tx *store.Tx, id store.ID, actor string) error
	API   *api.API
	Now   func() time.Time
}

type feature struct {
	Services
	standing *config.Table[Task]
	accounts *config.Table[Account]
	folders  *config.Set[Folder]
	purse    purse
	lookout  lookout
	built    sync.Map // by folder: builtTool
}

// Register adds standing tasks, their accounts, triggers and runs. Folders are watched while [Folders.Run] does.
func Register(services Services) (Folders, error) {
	f := &feature{Services: services}
	if err := errors.Join(f.registerAccounts(), f.registerFolders(), f.registerTasks(), f.registerCriteria()); err != nil {
		return Folders{}, err
	}
	f.Access.Standing.Naming = f
	f.Registry.AddCheck(askInAuthorsWords)
	f.registerPurse()
	f.registerRuns()
	f.registerTriggers()
	f.registerWebhooks()
	f.registerLookout()
	f.registerRoutes()
	f.registerCockpit()
	f.registerContent()
	f.Leavers.Add(leavers.Belonging{Name: "standing_tasks", Count: func(member string) int { return len(f.ownedBy(member)) }, Move: f.handOver})
	return Folders{f}, nil
}
