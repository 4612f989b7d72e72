package knowledge

import (
	"context"
	"slices"
	"time"

	"deskhand/app/core/label"
)

// Kind is a sort of source.
type Kind struct {
	// Check refuses or tidies a configuration. Its refusals name the configuration's own fields.
	Check func(*Config) error
	// Open gives the origin, without reaching it yet. An origin that hears of changes calls changed, and is an [io.Closer].
	Open func(c Config, changed func()) Origin
	// Every is the time between syncs. Watches also has one at each start of the site.
	Every   time.Duration
	Watches bool
	// Permissions says that its items have readers, so that a source can inherit them.
	Permissions bool
}

// Origin is the system that a source copies from.
type Origin interface {
	// List reports every item. What it does not report is deleted, unless it fails.
	List(ctx context.Context, to *Listing) error
}

// Listing is one pass over an origin.
type Listing struct {
	// Found takes an item.
	Found func(Item)
	// Version gives the version of an item that is held already, or nothing.
	Version func(key string) string
	// Mark is the origin's own note, kept from one complete pass to the next.
	Mark string
}

// Item is a document at its origin.
type Item struct {
	// Key names it for good. Version, if it has one, changes with its content.
	Key, Version string
	// Name is a file's name, which helps to tell the format. Location says where it is, for people.
	Name, Location string
	// Title is by default the name. Link is its address on the web, if any.
	Title, Link string
	Modified    time.Time
	Readers     label.Readers
	// Read gives its bytes, and is not called for a version that is held. After a failure, what was read before stays.
	Read func(context.Context) ([]byte, error)
	// Refused says why it is not read, as a phrase that follows its name. What was read before goes.
	Refused string
	// Covers keeps the items whose keys start with this one's, as for a folder that cannot be listed.
	Covers bool
}

// AddKind registers a kind of source.
func (l *Library) AddKind(name string, kind Kind) { l.kinds.Store(name, kind) }

func (l *Library) kind(name string) (Kind, bool) {
	found, _ := l.kinds.Load(name)
	kind, ok := found.(Kind)
	return kind, ok
}

func (l *Library) kindNames() (names []string) {
	for name := range l.kinds.Range {
		names = append(names, name.(string))
	}
	slices.Sort(names)
	return names
}

func failing(err error) func(context.Context) ([]byte, error) {
	return func(context.Context) ([]byte, error) { return nil, err }
}
