// Package extraction takes a schema's fields from documents, one at a time or in batches, and puts the doubtful ones to a person.
package extraction

import (
	"context"
	"errors"
	"runtime"

	lru "github.com/hashicorp/golang-lru/v2"

	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/content"
	"deskhand/app/core/portable"
	"deskhand/app/core/site"
	"deskhand/app/core/timer"
	"deskhand/app/core/tool"
	"deskhand/app/oversight/leavers"
	"deskhand/app/tools/extraction/fields"
	"deskhand/app/tools/files"
	"deskhand/app/work/standing"
)

// Services are what extraction stands on.
type Services struct {
	config.Base
	api.Tasks
	Site     *site.Settings
	Texts    *files.Texts
	Folders  standing.Folders
	Timers   *timer.Timers
	Registry *tool.Registry
	Content  *content.Kinds
	Leavers  *leavers.Belongings
	API      *api.API
}

type feature struct {
	Services
	schemas *config.Set[Schema]
	// texts spares a file its OCR while its task queues for the model, and readers keeps a batch from reading all of its files at once.
	texts   *lru.Cache[string, fields.Source]
	readers chan struct{}
}

const keptTexts = 1000

// Register adds schemas, the two tools, the field check and batches.
func Register(services Services) error {
	f := &feature{Services: services, readers: make(chan struct{}, runtime.GOMAXPROCS(0))}
	f.texts, _ = lru.New[string, fields.Source](keptTexts) // fails only for a size below one
	if err := errors.Join(f.registerSchemas(), f.registerTools()); err != nil {
		return err
	}
	f.registerCheck()
	f.registerBatches()
	f.registerFeeds()
	f.registerRoutes()
	f.registerContent()
	return nil
}

// say chooses the site's language.
func (f *feature) say(english, portuguese string) string {
	if f.Site.Only().Language == "pt-BR" {
		return portuguese
	}
	return english
}

func (f *feature) registerContent() {
	f.Content.FreeTables("extraction_schemas", "batches", "batch_marks")
	f.Content.Add(content.Kind{
		Name: "extraction", TaskTables: []string{"extractions", "batch_files"},
		Find: content.Together(
			content.InTasksJSON(f.DB, `SELECT task, json_remove(value, '$.form') FROM extractions UNION ALL SELECT task, source FROM extractions`),
			content.InTasks(f.DB, `SELECT task, name FROM batch_files`),
		),
		Export: func(_ context.Context, item content.Item, put content.Put) error {
			all, err := extractionsOf(f.DB, item.Task)
			if err != nil || len(all) == 0 {
				return err
			}
			return put("extractions.json", portable.Encode(all))
		},
		EraseTasks: f.forgetBatches,
		Purge: func(context.Context) error {
			f.texts.Purge()
			return nil
		},
	})
}
