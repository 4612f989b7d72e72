package policy

import (
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"deskhand/app/core/audit"
	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/portable"
	"deskhand/app/core/store"
	"deskhand/sync/bundle"
	"deskhand/sync/hub"
)

// The limits keep a heartbeat cheap, and every offer within a frame.
const (
	mostPolicies    = 200
	mostPolicyBytes = bundle.MaxPacked / 2
)

// Policy is one version of a policy.
type Policy struct {
	Head
	Content   map[string]jsontext.Value `json:"content" doc:"By kind"`
	Note      string                    `json:"note"`
	Withdrawn bool                      `json:"withdrawn"`
	At        time.Time                 `json:"at"`
	By        string                    `json:"by" doc:"A member's id"`

	Waits      bool     `json:"waits,omitzero" doc:"It is a proposal, at version 0, and no site has it"`
	Editors    []string `json:"editors,omitzero" doc:"Ids of all who edited it as a proposal"`
	ApprovedBy string   `json:"approved_by,omitzero" doc:"The second admin's id, if it took one"`
}

// Edit makes the next version of a policy. What it leaves out stays as it is.
type Edit struct {
	Groups  *[]string                 `json:"groups,omitzero" maxItems:"100" doc:"The groups of sites that it is for. None means every site"`
	Content map[string]jsontext.Value `json:"content,omitzero" doc:"By kind: floor {rules, always_ask}, starting_roles {roles}, calendar {country, timezone, workdays, opens, closes, holidays, worked}. null takes a kind out"`
	Note    string                    `json:"note,omitzero" maxLength:"500" doc:"Why this version was made"`
}

var (
	policyName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,63}$`)
	errStale   = fault.New(http.StatusPreconditionFailed, "Somebody changed this after you loaded it. Load it again.")
)

// versions lists those of a policy below a number, newest first.
func versions(q store.Querier, name string, below int64, limit int) ([]Policy, error) {
	if !policyName.MatchString(name) {
		return nil, fault.Invalid("name", "expected up to 64 small letters, digits and hyphens")
	}
	return store.All(q, asJSON[Policy], `SELECT policy FROM policies WHERE name = ? AND version > 0 AND version < ? ORDER BY version DESC LIMIT ?`, name, below, limit)
}

// latest is a policy's newest version. One that was never published is withdrawn, at version 0.
func latest(q store.Querier, name string) (Policy, error) {
	all, err := versions(q, name, math.MaxInt64, 1)
	return append(all, Policy{Head: Head{Name: name}, Withdrawn: true})[0], err
}

func (p Policy) matches(ifMatch string) bool {
	seen := strings.Trim(ifMatch, `"`)
	return seen == "" || !p.Withdrawn && (seen == "*" || seen == strconv.Itoa(p.Version))
}

// edit checks the next version, and builds it in every format.
func (c *console) edit(next *Policy, e Edit) (map[string][]jsontext.Value, error) {
	if e.Groups != nil {
		next.Groups = nil
		for _, typed := range *e.Groups {
			if next.Groups = append(next.Groups, config.Slug(typed, "")); slices.Contains(next.Groups, "") {
				return nil, fault.Invalid("groups", "%.80q has no Latin letter or digit to name a group by", typed)
			}
		}
		next.Groups = slices.Compact(slices.Sorted(slices.Values(next.Groups)))
	}
	kinds, formats, content := c.Base.Kinds.Published(), map[string][]jsontext.Value{}, map[string]jsontext.Value{}
	for _, name := range append(sortedKeys(e.Content), sortedKeys(next.Content)...) {
		typed, edited := e.Content[name]
		if !edited {
			typed = next.Content[name]
		}
		if typed.Kind() == 'n' || content[name] != nil {
			continue
		}
		if kinds[name] == nil {
			return nil, fault.Invalid("content", "%.80q cannot be published; the kinds are %s", name, strings.Join(sortedKeys(kinds), ", "))
		}
		all, err := kinds[name].Build(typed)
		if err != nil {
			return nil, fault.Within("content."+name, err)
		}
		formats[name], content[name] = all, all[len(all)-1]
	}
	if len(content) == 0 {
		return nil, fault.Invalid("content", "must hold at least one of %s", strings.Join(sortedKeys(kinds), ", "))
	}
	next.hold(content)
	next.Note = strings.TrimSpace(e.Note)
	return formats, nil
}

func (p *Policy) hold(content map[string]jsontext.Value) {
	p.Content, p.Kinds, p.Digest = content, sortedKeys(content), bundle.Digest(portable.Encode(content))
}

// change runs one act on a policy, given its newest version and its proposal, if any. The proposal ends unless act keeps it.
func (c *console) change(name string, act func(tx *hub.Tx, last Policy, waiting *Policy) (audit.Entry, error)) error {
	c.publishing.Lock()
	defer c.publishing.Unlock()
	return c.Act(func(tx *hub.Tx) (entry audit.Entry, _ error) {
		last, err := latest(tx, name)
		if err != nil {
			return entry, err
		}
		waiting, err := takeProposal(tx, name)
		if err != nil {
			return entry, err
		}
		return act(tx, last, waiting)
	})
}

// publish adds a version, or a proposal if it takes a second admin. Without an edit, that version withdraws the policy.
func (c *console) publish(actor, name string, matches func(Policy) error, e *Edit) (next Policy, _ error) {
	err := c.change(name, func(tx *hub.Tx, last Policy, waiting *Policy) (entry audit.Entry, _ error) {
		if err := matches(last); err != nil {
			return entry, err
		}
		next = Policy{Head: Head{Name: name, Version: last.Version + 1, Groups: last.Groups}, Withdrawn: e == nil, At: c.Now().UTC(), By: actor}
		if e == nil {
			return c.release(tx, last, next, nil)
		}
		next.Content = last.Content
		formats, err := c.edit(&next, *e)
		if err != nil {
			return entry, err
		}
		// Built anew where it still can be, so that what an upgrade tidies does not count as a change.
		_, _ = c.edit(&last, Edit{})
		if len(c.fourEyes.unapproved(last, next)) > 0 {
			err := propose(tx, &next, waiting)
			return proposalEntry(actor, "policy.proposed", last, next), err
		}
		if waiting != nil {
			c.fourEyes.follow(waiting, last, next)
			if err := keepProposal(tx, *waiting); err != nil {
				return entry, err
			}
		}
		return c.release(tx, last, next, formats)
	})
	return next, err
}

// release makes next the version that sites get.
func (c *console) release(tx *hub.Tx, last, next Policy, formats map[string][]jsontext.Value) (audit.Entry, error) {
	detail := fmt.Sprintf("version=%d groups=%v kinds=%v", next.Version, next.Groups, next.Kinds)
	entry := audit.Entry{Actor: cmp.Or(next.ApprovedBy, next.By), Action: "policy.published", Subject: "policy/" + next.Name, Detail: detail, Digest: next.Digest}
	if next.Withdrawn {
		entry.Action = "policy.withdrawn"
	}
	if err := keep(tx, next, formats); err != nil {
		return entry, err
	}
	return entry, c.advanceReached(tx, last, next)
}

func keep(tx *hub.Tx, p Policy, formats map[string][]jsontext.Value) error {
	if err := tx.Exec(`UPDATE policies SET live = 0 WHERE name = ? AND live = 1`, p.Name); err != nil {
		return err
	}
	live, packed := 1, portable.Encode(formats)
	if p.Withdrawn {
		live = 0
	}
	if err := tx.Exec(`INSERT INTO policies (name, version, live, size, head, formats, policy) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		p.Name, p.Version, live, len(packed), store.JSON{To: p.Head}, string(packed), store.JSON{To: p}); err != nil {
		return err
	}
	return withinLimits(tx, `live = 1`)
}

func withinLimits(tx *hub.Tx, which string) error {
	over, err := store.Value[bool](tx, `SELECT count(*) > ? OR coalesce(sum(size), 0) > ? FROM policies WHERE `+which, mostPolicies, mostPolicyBytes)
	if over {
		return fault.TooLarge("content", "a hub publishes at most %d policies, of %d MB together", mostPolicies, mostPolicyBytes>>20)
	}
	return err
}

// advanceReached has the sites that either version is for get a new offer.
func (c *console) advanceReached(tx *hub.Tx, last, next Policy) error {
	sites, err := hub.AllSites(tx)
	for _, s := range sites {
		if err == nil && (!last.Withdrawn && last.reaches(s.Groups) || next.reaches(s.Groups)) {
			err = advance(tx, s.ID, c.Now())
		}
	}
	return err
}
