// Package content knows everything that the site stores of people's and models' words, so that it can be found and erased.
//
// Every table, and every folder of the home, belongs to a [Kind] or is declared free of content. A test fails for any other.
package content

import (
	"context"
	"slices"
	"time"

	"deskhand/app/core/label"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// Item is the unit that is exported and erased: a task with all that any kind holds of it, or else the thing that a kind knows by Key.
// A key is kept after the erasure, so it is an id and never a name.
type Item struct {
	Task store.ID
	Key  string
	// Unread is set by a Finder for an item that it could not look into, such as a file with a password. It is reported, and not erased.
	Unread bool
}

// Look is what one member may know of a keyed item.
type Look struct {
	// Open is set when the member may read the item. Otherwise they learn only that it exists, and it is not exported.
	Open bool
	// Title and Link, a path in the UI, are shown only when it is open.
	Title, Link string
	// Held is set while a legal hold covers it.
	Held bool
	// Manual, when set, is what a person must do, since Deskhand cannot erase the item: one of the constants, or a sentence.
	Manual string
}

// What a person must do, where Deskhand cannot.
const (
	EditIt      = "edit"
	Deactivate  = "deactivate"
	AtTheSource = "source"
)

// Finder calls found for each item that mentions the person. It may repeat one, and call from several goroutines.
type Finder func(ctx context.Context, person *Person, found func(Item)) error

// Mentions reports whether a file mentions a person, and whether it could be read. task is zero for a file that is no task's.
type Mentions func(ctx context.Context, person *Person, task store.ID, name string, data []byte) (mentions, read bool, err error)

// Put adds a file to an export.
type Put func(name string, data []byte) error

// Kind is one sort of stored content. Any function may be left out.
// None runs in a transaction, and those that erase run again after an error or a crash.
type Kind struct {
	// Name is a singular noun, as in knowledge_document.
	Name string
	// Tables and Folders, which are relative to the home, are where it lives.
	Tables, Folders []string
	// TaskTables are more tables, whose rows are deleted with the task that their column task names.
	TaskTables []string

	Find Finder
	// Export writes what the kind holds of an item: of any task, or of one of its own keys.
	Export func(ctx context.Context, item Item, put Put) error
	// EraseTasks removes what TaskTables do not cover. The tasks have ended, and are marked as erased.
	EraseTasks func(ctx context.Context, tasks []store.ID) error

	// Look describes a keyed item. It gives nil for one that is gone.
	Look func(m *people.Member, key string) (*Look, error)
	// Extract takes Export's place for keyed items that hold many people's data, and writes only the person's.
	Extract func(ctx context.Context, person *Person, key string, put Put) error
	// Erase removes what a keyed item holds of the person, in the actor's name. One that is gone is no error.
	Erase func(ctx context.Context, actor string, person *Person, key string) error

	// Expire erases the keyed items that ended more days ago than their classification is kept for, and reports whether there were any.
	Expire func(ctx context.Context, days map[label.Level]int, now time.Time) (bool, error)

	// Purge runs once at the end of an erasure, and rids the kind's caches and files of what was only marked as deleted.
	// The databases' own free pages and logs are seen to afterwards.
	Purge func(ctx context.Context) error
}

// Kinds is the register. It is filled while wiring.
type Kinds struct {
	all             []Kind
	tables, folders []string
}

// Add registers a kind.
func (k *Kinds) Add(kind Kind) {
	k.all = append(k.all, kind)
	k.tables = slices.Concat(k.tables, kind.Tables, kind.TaskTables)
	k.folders = append(k.folders, kind.Folders...)
}

// FreeTables declares that tables or collections hold no content: only ids, numbers, fixed words and settings.
func (k *Kinds) FreeTables(names ...string) { k.tables = append(k.tables, names...) }

// FreeFolders declares that folders or files of the home hold no content.
func (k *Kinds) FreeFolders(paths ...string) { k.folders = append(k.folders, paths...) }

// All lists the kinds in the order of their registration.
func (k *Kinds) All() []Kind { return k.all }

// Known lists the tables and the folders that somebody answers for.
func (k *Kinds) Known() (tables, folders []string) { return k.tables, k.folders }
