package label

import (
	"slices"
	"strings"
)

// Readers are those whom another system lets read one document. No role here adds to them.
type Readers struct {
	Everyone bool     `json:"everyone,omitzero"`
	Members  []string `json:"members,omitempty" maxItems:"10000" doc:"Ids or e-mail addresses"`
	Teams    []string `json:"teams,omitempty" maxItems:"1000" doc:"Ids or slugs"`
	Groups   []string `json:"groups,omitempty" maxItems:"1000" doc:"A SCIM group's name, id or external id, or an LDAP group's distinguished name"`
}

// Equal reports whether both name the same readers in the same order. Either may be nil.
func (r *Readers) Equal(other *Readers) bool {
	if r == nil || other == nil {
		return r == other
	}
	return r.Everyone == other.Everyone && slices.Equal(r.Members, other.Members) && slices.Equal(r.Teams, other.Teams) && slices.Equal(r.Groups, other.Groups)
}

// NormalGroup is the spelling that a directory's group is compared in.
func NormalGroup(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), ", ", ",")
}
