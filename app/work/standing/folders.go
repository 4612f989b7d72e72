package standing

import (
	"cmp"
	"fmt"
	"slices"

	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/folder"
	"deskhand/app/core/people"
)

// Folder is a folder of the server that an admin lets employees use.
type Folder struct {
	config.Meta
	Name        string   `json:"name" readOnly:"true" pattern:"^[a-z][a-z0-9_-]{0,47}$" patternDescription:"up to 48 small letters, digits, hyphens and underscores"`
	Path        string   `json:"path" maxLength:"2000" doc:"Its full path on the server"`
	Use         string   `json:"use" enum:"watch,write" doc:"Standing tasks can watch it, or employees get the tool save_to_NAME"`
	Description string   `json:"description" maxLength:"500" doc:"Tells the model what belongs in it"`
	Teams       []string `json:"teams" maxItems:"1000" doc:"Slugs or ids. Empty means every employee"`
}

// NamedFolder is what any member may know of a folder that they can use.
type NamedFolder struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

const forWatching, forWriting = "watch", "write"

// host stands for the folder in labels and effects.
func (d *Folder) host() string { return "folder:" + d.Name }

func (f *feature) registerFolders() (err error) {
	teams := f.Access.Directory.Teams
	f.folders, err = config.Bind(f.Base, config.Kind[Folder]{
		Collection: "folders", Noun: "folder", KeyField: "name", Check: f.checkFolder,
		Defaults: func(d *Folder) {
			d.Path, d.Use, d.Teams = folder.Clean(d.Path), cmp.Or(d.Use, forWatching), teams.IDs(d.Teams)
		},
		Summary: func(d *Folder) string { return fmt.Sprintf("name=%s use=%s teams=%v", d.Name, d.Use, d.Teams) },
	})
	if err != nil {
		return err
	}
	teams.Follow(func(c config.Change[people.Team]) error {
		if c.New == nil && len(f.folders.Where(func(d *Folder) bool { return slices.Contains(d.Teams, c.Old.ID) })) > 0 {
			return fault.Conflict("A folder is kept for this team. Change that first.")
		}
		return nil
	})
	f.Registry.AddSource(deliveryGroup, f.deliveryTools)
	api.Resource(f.API, "/api/folders", "folder", f.folders, people.Configure)
	return nil
}

func (f *feature) checkFolder(c config.Change[Folder]) error {
	d := c.New
	if c.Old != nil && (d == nil || d.Use != forWatching) && len(f.standing.Where(func(t *Task) bool { return t.Folder == c.Old.ID })) > 0 {
		return fault.Conflict("A standing task watches this folder. Change that first.")
	}
	if c.Old != nil && (d == nil || d.Use != forWatching) && slices.ContainsFunc(f.allFeeds(), func(feed Feed) bool { return feed.Folder == c.Old.ID }) {
		return fault.Conflict("A batch of documents watches this folder. Cancel that first.")
	}
	if d == nil {
		return nil
	}
	if len(f.folders.Where(func(other *Folder) bool { return other.ID != d.ID && folder.Same(other.Path, d.Path) })) > 0 {
		return fault.Invalid("path", "is already listed; a run that wrote where it watches would start itself without end")
	}
	return f.Allowed.Check(d.Path)
}

func (f *feature) mayWatch(t *Task, d *Folder) bool {
	directory := f.Access.Directory
	return d != nil && d.Use == forWatching && (len(d.Teams) == 0 || slices.Contains(d.Teams, f.Access.Employees.ByID(t.Employee).Team)) &&
		f.Access.ReadsSource(directory.Acting(people.AccountOf(t.Employee)), d.Teams) && f.Access.ReadsSource(f.member(t.Owner), d.Teams)
}

func (f *feature) watchable(m *people.Member, e *employee.Employee) (named []NamedFolder) {
	for _, d := range f.folders.All() {
		if f.mayWatch(&Task{Employee: e.ID, Owner: m.ID}, d) {
			named = append(named, NamedFolder{d.ID, d.Name})
		}
	}
	return named
}
