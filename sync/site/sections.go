package site

import (
	"encoding/json/jsontext"
	"encoding/json/v2"

	"deskhand/app/core/employee"
	"deskhand/app/core/store"
	"deskhand/sync/bundle"
)

// names leaves private employees out, which the hub then knows by id alone.
func (l *Link) names() (any, error) {
	names, d := map[string]string{}, l.Access.Directory
	for _, m := range d.Members.All() {
		names[m.ID] = m.Name
	}
	for _, t := range d.Teams.All() {
		names[t.ID] = t.Name
	}
	for _, r := range d.Roles.All() {
		names[r.ID] = r.Name
	}
	for _, w := range d.Workspaces.All() {
		names[w.ID] = w.Name
	}
	for _, e := range l.Access.Employees.All() {
		if e.Access == employee.Team {
			names[e.ID] = e.Name
		}
	}
	return names, nil
}

func (l *Link) usage() (any, error) {
	return store.All(l.DB, func(u *bundle.ModelUse) []any { return []any{&u.Month, &u.Calls, &u.InputTokens, &u.OutputTokens} },
		`SELECT month, sum(calls), sum(input_tokens), sum(output_tokens) FROM model_usage GROUP BY month ORDER BY month`)
}

// report gives the sections, but for those that the hub holds as they are.
func (l *Link) report(held map[string]string) (bundle.Sections, error) {
	sections := bundle.Sections{}
	for name, section := range l.sections {
		if section.Report == nil {
			continue
		}
		value, err := section.Report()
		if err != nil {
			return nil, err
		}
		data, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
		if err != nil {
			return nil, err
		}
		if bundle.Digest(data) != held[name] {
			sections[name] = data
		}
	}
	return sections, nil
}
