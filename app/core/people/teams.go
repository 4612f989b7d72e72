package people

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"deskhand/app/core/config"
)

// Team is a group of members who share employees.
type Team struct {
	config.Meta
	Slug        string   `json:"slug" pattern:"^[a-z0-9][a-z0-9_-]{0,63}$" patternDescription:"up to 64 small letters, digits and hyphens"`
	Name        string   `json:"name" maxLength:"200"`
	Maintainers []string `json:"maintainers" doc:"Member ids"`
	Developers  []string `json:"developers" doc:"Member ids"`
	Members     []string `json:"members" doc:"Member ids"`
}

// Has reports whether a member is in the team, in any role. A nil team has nobody.
func (t *Team) Has(member string) bool {
	return t.MaintainedBy(member) || t != nil && (slices.Contains(t.Developers, member) || slices.Contains(t.Members, member))
}

// MaintainedBy reports whether a member is one of the team's maintainers.
func (t *Team) MaintainedBy(member string) bool {
	return t != nil && slices.Contains(t.Maintainers, member)
}

// Place gives a member one role in the team. The empty role takes them out.
func (t *Team) Place(member, role string) {
	for name, ids := range map[string]*[]string{"maintainer": &t.Maintainers, "developer": &t.Developers, "member": &t.Members} {
		*ids = slices.DeleteFunc(*ids, func(id string) bool { return id == member })
		if name == role {
			*ids = append(*ids, member)
		}
	}
}

func teamDefaults(t *Team) { t.Name = cmp.Or(strings.TrimSpace(t.Name), t.Slug) }

func teamSummary(t *Team) string {
	return fmt.Sprintf("maintainers=%v developers=%v members=%v", t.Maintainers, t.Developers, t.Members)
}

// teamDifference names only who came and went: the log keeps every entry for good, and a team may have thousands.
func teamDifference(before, after *Team) string {
	moves := func(was, is []string) string { return fmt.Sprintf("+%v-%v", without(is, was), without(was, is)) }
	return fmt.Sprintf("maintainers=%s developers=%s members=%s",
		moves(before.Maintainers, after.Maintainers), moves(before.Developers, after.Developers), moves(before.Members, after.Members))
}

func without(ids, others []string) []string {
	known := make(map[string]bool, len(others))
	for _, id := range others {
		known[id] = true
	}
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return known[id] })
}
