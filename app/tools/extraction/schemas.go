package extraction

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/tools/extraction/fields"
)

// Schema is a form under a name. Every member and every employee can use it.
type Schema struct {
	config.Meta
	Name     string `json:"name" pattern:"^[a-z0-9][a-z0-9_-]{0,59}$" patternDescription:"up to 60 small letters, digits, hyphens and underscores"`
	Title    string `json:"title" maxLength:"200" doc:"Its name by default"`
	Team     string `json:"team" maxLength:"64" doc:"The id or slug of the team whose developers and maintainers edit it. Without one, only admins do"`
	Archived bool   `json:"archived" doc:"It takes no new work"`
	fields.Form
}

func (f *feature) registerSchemas() (err error) {
	teams := f.Access.Directory.Teams
	f.schemas, err = config.Bind(f.Base, config.Kind[Schema]{
		Collection: "extraction_schemas", Noun: "extraction_schema", KeyField: "name",
		Defaults: func(s *Schema) {
			s.Title = cmp.Or(strings.TrimSpace(s.Title), s.Name)
			s.Complete()
		},
		Check: func(c config.Change[Schema]) error {
			switch {
			case c.New == nil:
				return fault.Conflict("Extractions and batches go by a schema, so it is archived and never deleted.")
			case c.New.Team != "" && teams.ByID(c.New.Team) == nil:
				return fault.Invalid("team", "is not a team")
			}
			return c.New.Vet()
		},
		Summary: func(s *Schema) string { return fmt.Sprintf("name=%s team=%s archived=%t", s.Name, s.Team, s.Archived) },
	})
	const path = " /api/extraction/schemas"
	api.Handle(f.API, api.Route{Pattern: "GET" + path, Summary: "List the extraction schemas"}, func(_ context.Context, _ *people.Member, in *struct {
		api.Names
		Archived bool `query:"archived" doc:"The archived ones too"`
	}) (*api.Body[api.Page[*Schema]], error) {
		all := slices.DeleteFunc(f.schemas.All(), func(s *Schema) bool { return s.Archived && !in.Archived })
		return api.Answer(api.PageByName(all, &in.Names, f.schemas.KeyOf), nil)
	})
	api.Handle(f.API, api.Route{Pattern: "GET" + path + "/{name}", Summary: "Get an extraction schema"}, func(_ context.Context, _ *people.Member, in *api.Named) (*api.Versioned[Schema], error) {
		if s := f.schemas.ByKey(in.Name); s != nil {
			return api.WithVersion(s, nil)
		}
		return nil, fault.NotFound("schema")
	})
	api.Handle(f.API, api.Route{Pattern: "PUT" + path, Summary: "Create or change the extraction schema that the body names"}, f.putSchema)
	api.Handle(f.API, api.Route{Pattern: "DELETE" + path + "/{name}", Summary: "Archive an extraction schema"}, func(_ context.Context, m *people.Member, in *api.Named) (*api.None, error) {
		_, err := f.schemas.Save(config.Edit[Schema]{Actor: m.ID, Key: in.Name, Apply: func(s *Schema) error {
			s.Archived = true
			return f.mustBuild(m, s.Team)
		}})
		return nil, err
	})
	return err
}

func (f *feature) putSchema(_ context.Context, m *people.Member, in *struct {
	api.Change[Schema]
	IfNoneMatch string `header:"If-None-Match" doc:"* refuses to change one that exists"`
}) (*api.Versioned[Schema], error) {
	var named Schema
	if err := in.Body.Apply(&named); err != nil {
		return nil, err
	} else if named.Name == "" {
		return nil, fault.Invalid("name", "is required")
	}
	return api.WithVersion(f.schemas.Save(config.Edit[Schema]{Actor: m.ID, Key: named.Name, Create: true, IfMatch: in.IfMatch, Apply: func(s *Schema) error {
		if s.ID != "" && in.IfNoneMatch == "*" {
			return &fault.Error{Status: http.StatusPreconditionFailed, Field: "name", Message: "is taken"}
		}
		if err := f.mustBuild(m, s.Team); s.ID != "" && err != nil {
			return err
		}
		s.Archived = false // unless the body says otherwise
		if err := in.Body.Apply(s); err != nil {
			return err
		}
		if team := f.Access.Directory.Teams.Find(s.Team); team != nil {
			s.Team = team.ID
		}
		// A record's own fields would refuse a wrong choice less clearly.
		s.Complete()
		return cmp.Or(f.mustBuild(m, s.Team), config.Validate(s))
	}}))
}

func (f *feature) mustBuild(m *people.Member, id string) error {
	team := f.Access.Directory.Teams.ByID(id)
	if m.Administers() || team != nil && (team.MaintainedBy(m.ID) || slices.Contains(team.Developers, m.ID)) {
		return nil
	}
	return fault.Forbidden("Only admins, and the developers and maintainers of a schema's team, can change it.")
}

// usable finds a schema that takes new work, by its name or its title. The refusal lists those there are.
func (f *feature) usable(name string) (*Schema, error) {
	all := slices.DeleteFunc(f.schemas.All(), func(s *Schema) bool { return s.Archived })
	listed := make([]string, len(all))
	for i, s := range all {
		listed[i] = fmt.Sprintf("%s (%s)", s.Name, s.Title)
	}
	for _, key := range []func(*Schema) string{func(s *Schema) string { return s.Name }, func(s *Schema) string { return s.Title }} {
		if i := slices.IndexFunc(all, func(s *Schema) bool { return config.Fold(key(s)) == config.Fold(strings.TrimSpace(name)) }); i >= 0 {
			return all[i], nil
		}
	}
	return nil, fault.Invalid("schema", "there is no schema named %.80q. The schemas: %s", name, cmp.Or(strings.Join(listed, ", "), "none"))
}
