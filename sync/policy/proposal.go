package policy

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/portable"
	"deskhand/app/core/store"
	"deskhand/sync/bundle"
	"deskhand/sync/hub"
)

// Proposal is a publication that waits for a second admin. A policy has at most one, kept as its version 0, which is never live.
type Proposal struct {
	Policy       Policy       `json:"policy" doc:"What would be published"`
	Digest       string       `json:"digest" doc:"Names exactly this proposal, and the version that it follows. Send it to approve or reject"`
	Changes      []Difference `json:"changes" doc:"From the published version (before). Each item that needs the approval is there whole"`
	GroupsBefore *[]string    `json:"groups_before,omitzero" doc:"Those of the published version, if the proposal has others"`
	Approvers    []string     `json:"approvers" doc:"Ids of the members who may approve it"`
}

// Verdict names the proposal that an admin saw.
type Verdict struct {
	Digest string `json:"digest" maxLength:"100"`
}

type judging struct {
	api.Named
	Body Verdict
}

func (c *console) registerProposals() {
	api.Handle(c.API, hub.Reading("GET /api/hub/policy-proposals", "List the publications that wait for a second admin"),
		func(_ context.Context, _ *people.Member, in *api.Names) (*api.Body[api.Page[Proposal]], error) {
			all, err := c.proposals()
			return api.Answer(api.PageByName(all, in, func(p Proposal) string { return p.Policy.Name }), err)
		})
	api.Handle(c.API, hub.Changing("POST /api/hub/policy-proposals/{name}/approve", "Publish a proposal that others wrote"),
		func(_ context.Context, m *people.Member, in *judging) (*api.Versioned[Policy], error) {
			return tagged(c.approve(m.ID, in))
		})
	api.Handle(c.API, hub.Changing("POST /api/hub/policy-proposals/{name}/reject", "Reject a proposal, or take one's own back"),
		func(_ context.Context, m *people.Member, in *judging) (*api.None, error) {
			return nil, c.judge(in, func(_ *hub.Tx, last, p Policy) (audit.Entry, error) {
				return proposalEntry(m.ID, "policy.rejected", last, p), nil
			})
		})
}

func (c *console) proposals() ([]Proposal, error) {
	c.publishing.Lock()
	defer c.publishing.Unlock()
	waiting, err := store.All(c, asJSON[Policy], `SELECT policy FROM policies WHERE version = 0`)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(waiting, func(a, b Policy) int { return strings.Compare(a.Name, b.Name) })
	var all []Proposal
	for _, p := range waiting {
		last, err := latest(c, p.Name)
		if err != nil {
			return nil, err
		}
		view := Proposal{Policy: p, Digest: proposalDigest(last, p), Changes: compare(c.fourEyes.fields(last), c.fourEyes.fields(p), c.fourEyes.unapproved(last, p))}
		if !last.Withdrawn && !slices.Equal(last.Groups, p.Groups) {
			view.GroupsBefore = &last.Groups
		}
		for _, m := range c.directory.Members.All() {
			if c.directory.Holds(m, people.Configure) && !slices.Contains(p.Editors, m.ID) {
				view.Approvers = append(view.Approvers, m.ID)
			}
		}
		all = append(all, view)
	}
	return all, nil
}

func proposalDigest(last, p Policy) string {
	return bundle.Digest(portable.Encode([]any{last.Version, p.Head, p.Note}))
}

func proposalEntry(actor, action string, last, p Policy) audit.Entry {
	detail := fmt.Sprintf("groups=%v kinds=%v editors=%v", p.Groups, p.Kinds, p.Editors)
	return audit.Entry{Actor: actor, Action: action, Subject: "policy/" + p.Name, Detail: detail, Digest: proposalDigest(last, p)}
}

func (p *Policy) editedBy(member string) {
	if !slices.Contains(p.Editors, member) {
		p.Editors = append(p.Editors, member)
	}
}

// takeProposal removes a policy's proposal and returns it, or nil.
func takeProposal(tx *hub.Tx, name string) (*Policy, error) {
	p, err := store.One(tx, asJSON[Policy], `SELECT policy FROM policies WHERE name = ? AND version = 0`, name)
	if err != nil {
		return nil, err
	}
	return p, tx.Exec(`DELETE FROM policies WHERE name = ? AND version = 0`, name)
}

func keepProposal(tx *hub.Tx, p Policy) error {
	return tx.Exec(`INSERT INTO policies (name, version, live, size, head, formats, policy) VALUES (?, 0, 0, ?, '', '', ?)`,
		p.Name, len(portable.Encode(p.Content)), store.JSON{To: p})
}

// propose has p wait in place of earlier, whose editors stay barred. To send the same again makes nobody an editor.
func propose(tx *hub.Tx, p, earlier *Policy) error {
	if p.Version, p.Waits = 0, true; earlier != nil {
		p.Editors = earlier.Editors
	}
	if earlier != nil && earlier.Digest == p.Digest && slices.Equal(earlier.Groups, p.Groups) {
		p.By = earlier.By
	}
	p.editedBy(p.By)
	if err := keepProposal(tx, *p); err != nil {
		return err
	}
	return withinLimits(tx, `version = 0`)
}

// judge ends the proposal that an admin saw, unless decide refuses.
func (c *console) judge(in *judging, decide func(tx *hub.Tx, last, p Policy) (audit.Entry, error)) error {
	return c.change(in.Name, func(tx *hub.Tx, last Policy, p *Policy) (audit.Entry, error) {
		switch {
		case p == nil:
			return audit.Entry{}, fault.NotFound("proposal")
		case in.Body.Digest != proposalDigest(last, *p):
			return audit.Entry{}, fault.Conflict("This proposal or its policy changed after it was shown to you. Look at it again.")
		}
		return decide(tx, last, *p)
	})
}

func (c *console) approve(actor string, in *judging) (next Policy, _ error) {
	err := c.judge(in, func(tx *hub.Tx, last, p Policy) (audit.Entry, error) {
		if slices.Contains(p.Editors, actor) {
			return audit.Entry{}, fault.Forbidden("You edited this proposal, so it needs another admin.")
		}
		next = p
		next.Version, next.Waits, next.At, next.ApprovedBy = last.Version+1, false, c.Now().UTC(), actor
		formats, err := c.edit(&next, Edit{Note: p.Note})
		if err != nil {
			return audit.Entry{}, err
		}
		entry, err := c.release(tx, last, next, formats)
		entry.Detail += fmt.Sprintf(" editors=%v proposal=%s", p.Editors, in.Body.Digest)
		return entry, err
	})
	return next, err
}
