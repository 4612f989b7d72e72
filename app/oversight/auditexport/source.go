package auditexport

import (
	"cmp"
	"os"
	"slices"

	"deskhand/app/core/audit"
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
)

// source is this machine's own log and then, on a hub, its sites'.
type source struct {
	Services
	name string
}

func newSource(s Services) source {
	if s.Sites != nil {
		return source{s, "hub"}
	}
	machine, _ := os.Hostname() // without one, the log's origin names the site
	return source{s, cmp.Or(machine, s.Log.Origin())}
}

func (s source) Streams() ([]audit.Stream, error) {
	size, err := s.Log.Size()
	own := []audit.Stream{{ID: s.Log.Origin(), Site: s.name, SiteID: s.Log.Origin(), Size: size, Names: s.names}}
	if err != nil || s.Sites == nil {
		return own, err
	}
	others, err := s.Sites.Streams()
	return append(own, others...), err
}

func (s source) Leaves(stream string, from, to int64) ([][]byte, error) {
	if stream == s.Log.Origin() {
		return s.Log.Leaves(from, to)
	}
	return s.Sites.Leaves(stream, from, to)
}

// names leaves out private employees, whose names are their managers' alone.
func (s source) names() (map[string]string, error) {
	names := map[string]string{}
	for _, m := range s.Access.Directory.Members.All() {
		names[m.ID] = m.Name
	}
	for _, team := range s.Access.Directory.Teams.All() {
		names[team.ID] = team.Name
	}
	for _, e := range s.Access.Employees.All() {
		if e.Access == employee.Team {
			names[e.ID] = e.Name
		}
	}
	return names, nil
}

// streams returns one site's streams, by its name or id, or all for neither.
func (x *Exporter) streams(site string) ([]audit.Stream, error) {
	streams, err := x.source.Streams()
	if err != nil || site == "" {
		return streams, err
	}
	if streams = slices.DeleteFunc(streams, func(s audit.Stream) bool { return s.Site != site && s.SiteID != site }); len(streams) == 0 {
		return nil, fault.Invalid("site", "no site of this name has an audit log here")
	}
	return streams, nil
}
