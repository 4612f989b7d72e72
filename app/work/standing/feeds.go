package standing

import (
	"context"

	"deskhand/app/core/label"
	"deskhand/app/core/people"
)

// Feed takes the files that arrive in a watched folder, each once and only when it is whole.
type Feed struct {
	// ID is unique among all feeds. Folder, Employee and Owner are ids.
	ID, Folder, Employee, Owner string
	// Wants, when set, tells the names that it takes, given in small letters.
	Wants func(name string) bool
	// Has reports whether it took the file with this mark, which Take stores in the transaction that keeps the file.
	Has  func(mark string) (bool, error)
	Take func(mark, name string, data []byte, l label.Label) error
	// Changed is told when its problem does.
	Changed func()
}

// Label is that of the folder's files.
func (d *Folder) Label() (l label.Label) {
	if len(d.Teams) > 0 {
		l.Sources = []label.Source{{Host: d.host(), Teams: d.Teams}}
	}
	return l
}

// Folders is where other features watch the folders that admins list.
type Folders struct{ f *feature }

// Run watches until ctx ends.
func (w Folders) Run(ctx context.Context) { w.f.watchFolders(ctx) }

// AddFeeds has list asked before each look. It is called while wiring.
func (w Folders) AddFeeds(list func() []Feed) { w.f.lookout.feeds = append(w.f.lookout.feeds, list) }

// LookNow is for when the feeds have changed.
func (w Folders) LookNow() { w.f.lookout.ring() }

// Problem is what went wrong in the last look for a feed, or empty.
func (w Folders) Problem(feed string) string { return (*w.f.lookout.problems.Load())[feed] }

// Watchable finds a folder by its name or id, if the member may have the employee watch it.
func (w Folders) Watchable(m *people.Member, employee, folder string) *Folder {
	if d := w.f.folders.Find(folder); w.f.mayWatch(&Task{Employee: employee, Owner: m.ID}, d) {
		return d
	}
	return nil
}

// Name is a folder's, or empty.
func (w Folders) Name(id string) string {
	if d := w.f.folders.ByID(id); d != nil {
		return d.Name
	}
	return ""
}

func (f *feature) allFeeds() (feeds []Feed) {
	for _, list := range f.lookout.feeds {
		feeds = append(feeds, list()...)
	}
	return feeds
}
