package ldap

import (
	"context"
	"maps"
	"slices"

	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/oversight/directory/roster"
)

const mostWarnings = 20

// Problem is why the directory cannot be used.
type Problem struct {
	Field   string `json:"field" doc:"The setting that is most likely at fault"`
	Message string `json:"message"`
}

// Warning is something wrong that does not stop a sync.
type Warning struct {
	Kind    string `json:"kind" enum:"missing_group,no_id,no_email,no_disabled_flag"`
	Subject string `json:"subject" doc:"The distinguished name of the group or the person"`
}

// Findings is what reading the whole directory showed.
type Findings struct {
	Problem  *Problem  `json:"problem,omitempty"`
	People   int       `json:"people"`
	Groups   int       `json:"groups"`
	Admitted int       `json:"admitted" doc:"How many of the people are enabled and in a mapped group"`
	Warnings []Warning `json:"warnings" doc:"The first 20"`
}

type survey struct {
	Findings
	// people are everybody, by key. Only those who may come in are active.
	people map[string]roster.Person
	// disabled holds the keys of those whom the directory itself marks so.
	disabled map[string]bool
}

func (v *survey) warn(kind, subject string) {
	if len(v.Warnings) < mostWarnings {
		v.Warnings = append(v.Warnings, Warning{kind, subject})
	}
}

func (f *feature) survey(ctx context.Context, settings *Settings) *survey {
	v := &survey{people: map[string]roster.Person{}, disabled: map[string]bool{}}
	if refusal := fault.Public(f.read(ctx, settings, v)); refusal != nil {
		v.Problem = &Problem{Field: refusal.Field, Message: refusal.Message}
	}
	return v
}

func inMappedGroup(mapped map[string][]*roster.Mapping, groups []string) bool {
	return slices.ContainsFunc(groups, func(group string) bool { return mapped[group] != nil })
}

// read fails only with a refusal.
func (f *feature) read(ctx context.Context, settings *Settings, v *survey) error {
	s, err := f.connect(ctx, settings)
	if err != nil {
		return err
	}
	defer s.close()
	entries, err := s.findPeople(s.UserFilter)
	if err != nil {
		return err
	}
	tree, err := s.readTree()
	if err != nil {
		return err
	}
	v.People, v.Groups = len(entries), len(tree.groups)
	mapped := f.Mapped(people.LDAP)
	for _, group := range slices.Sorted(maps.Keys(mapped)) {
		if !tree.groups[group] {
			v.warn("missing_group", group)
		}
	}
	for _, entry := range entries {
		p := s.person(entry, f.Now())
		p.Groups, v.disabled[p.Key] = tree.groupsOf(entry), !p.Active
		p.Active = p.Active && inMappedGroup(mapped, p.Groups)
		switch twin, taken := v.people[p.Key]; {
		case taken:
			return trouble("id_attribute", twin.Label+" and "+p.Label+" have the same "+s.IDAttribute, nil)
		case !p.Active:
		case p.Key == "":
			v.warn("no_id", p.Label)
		case p.Email == "":
			v.warn("no_email", p.Label)
		case s.Preset == activeDirectory && entry.GetEqualFoldAttributeValue(accountControl) == "":
			v.warn("no_disabled_flag", p.Label)
		}
		if p.Key != "" {
			v.people[p.Key] = p
			if p.Active {
				v.Admitted++
			}
		}
	}
	switch {
	case v.People == 0:
		return trouble("user_filter", "The server answers with nobody: nothing under "+s.BaseDN+" matches "+s.UserFilter, nil)
	case len(v.people) == 0:
		return trouble("id_attribute", "Nobody has a "+s.IDAttribute+" that the reading account can see", nil)
	case v.Groups == 0:
		return trouble("group_filter", "The server answers with no groups: nothing under "+s.GroupBaseDN+" matches "+s.GroupFilter, nil)
	}
	return nil
}
