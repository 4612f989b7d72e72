// Package policy carries configuration both ways: a site's reports up, and a hub's policies down.
//
// The hub sends a site all of its policies at once, as an offer, and the site combines them. So whatever a site missed,
// the newest offer is all that it needs. Each site has a serial at the hub, which rises whenever its offer changes,
// and the site refuses an offer with a lower one.
package policy

import (
	"cmp"
	"encoding/json/jsontext"
	"maps"
	"slices"
	"strings"

	"deskhand/app/core/fault"
	"deskhand/app/core/portable"
	"deskhand/sync/bundle"
)

// The sections.
const (
	policySection        = "policy"
	configurationSection = "configuration"
)

// Head names one version of a policy.
type Head struct {
	Name    string   `json:"name"`
	Version int      `json:"version"`
	Groups  []string `json:"groups" doc:"The groups of sites that it is for. None means every site"`
	Kinds   []string `json:"kinds" doc:"The kinds of configuration that it holds"`
	Digest  string   `json:"digest" doc:"Of its content"`
}

func (h Head) reaches(groups []string) bool {
	return len(h.Groups) == 0 || slices.ContainsFunc(h.Groups, func(group string) bool { return slices.Contains(groups, group) })
}

// precedence puts the policy that wins last: one for groups after one for every site, and then by name.
func precedence(a, b Head) int {
	return cmp.Or(cmp.Compare(min(len(a.Groups), 1), min(len(b.Groups), 1)), strings.Compare(a.Name, b.Name))
}

// digestOf names a site's policies, which are in order. It is empty for none.
func digestOf(heads []Head) string {
	if len(heads) == 0 {
		return ""
	}
	return bundle.Digest(portable.Encode(heads))
}

// built is a policy with each kind's content in every format, oldest first.
type built struct {
	Head
	Formats map[string][]jsontext.Value `json:"formats"`
}

func headsOf(policies []built) (heads []Head) {
	for _, p := range policies {
		heads = append(heads, p.Head)
	}
	return heads
}

// knowledge is the newest format that a site reads of each kind.
type knowledge map[string]int

// cutTo leaves out what a site does not know.
func (p built) cutTo(knows knowledge) built {
	formats := map[string][]jsontext.Value{}
	for kind, all := range p.Formats {
		if n := min(knows[kind], len(all)); n > 0 {
			formats[kind] = all[:n]
		}
	}
	return built{p.Head, formats}
}

// join combines what policies hold of a kind.
func join(name string, kind portable.Published, policies []built) (portable.Joined, error) {
	var contents []jsontext.Value
	for _, p := range policies {
		if n := min(kind.Format(), len(p.Formats[name])); n > 0 {
			contents = append(contents, p.Formats[name][n-1])
		}
	}
	joined, err := kind.Join(contents)
	return joined, fault.Within(name, err)
}

// offer is the section that goes down.
type offer struct {
	Site   string `json:"site"`
	Serial int64  `json:"serial"`
	Digest string `json:"digest"`
	// For is what the offer was built for. It is empty for a site that has not said, which gets everything.
	For      knowledge `json:"for"`
	Policies []built   `json:"policies"`
}

// Held is a policy that has reached a site and is not in force there.
type Held struct {
	Policy  string `json:"policy" doc:"Empty for the withdrawal of one"`
	Version int    `json:"version"`
	Why     string `json:"why" enum:"erases,refused" doc:"erases waits for an admin of the site to confirm"`
	Detail  string `json:"detail,omitempty" doc:"What would be erased, which stays at the site, or why it was refused"`
}

// The reasons for which a policy is held.
const (
	erases  = "erases"
	refused = "refused"
)

// Clash is an item of the site's own that one of the hub's stands in front of. It is kept.
type Clash struct {
	Kind string `json:"kind"`
	Item string `json:"item"`
}

// standing is the section that goes up.
type standing struct {
	Knows knowledge `json:"knows"`
	// Site, Serial and Digest are those of the last offer that the site dealt with.
	Site    string  `json:"site"`
	Serial  int64   `json:"serial"`
	Digest  string  `json:"digest"`
	InForce []Head  `json:"in_force"`
	Held    []Held  `json:"held"`
	Clashes []Clash `json:"clashes"`
	// Returned is set from leaving the hub until its next offer.
	Returned bool `json:"returned,omitzero"`
	// Run differs at each start, so a site that was restored says at once how it stands, whatever it believes the hub knows.
	Run string `json:"run"`
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
