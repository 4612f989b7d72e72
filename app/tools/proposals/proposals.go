// Package proposals lets an employee propose changes to a document, which a person sees passage by passage before any is made.
//
// A proposal is one call of a tool that always needs approval, so the gate does the rest: accepting some passages,
// or other words, is an edit of the call. Nothing is stored outside the task's journal and its decision.
package proposals

import (
	"context"
	"regexp"
	"time"

	"deskhand/app/core/authority"
	"deskhand/app/core/decision"
	"deskhand/app/core/file"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
	"deskhand/app/core/site"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
	"deskhand/app/tools/files"
	"deskhand/app/tools/knowledge"
)

// Services are what proposals stand on.
type Services struct {
	Inbox    *decision.Inbox
	Tasks    *task.Tasks
	Texts    *files.Texts
	Library  *knowledge.Library
	Site     *site.Settings
	Registry *tool.Registry
	Now      func() time.Time
}

// Proposals finds, describes and applies changes.
type Proposals struct {
	Services
	origins map[string]Origin
}

// Origin is a system that a kind of knowledge source copies from, and that takes new versions.
type Origin interface {
	// Fetch gives a document's file as it is there now, and its version. Its name tells the format.
	Fetch(ctx context.Context, h *knowledge.Held) (content file.Content, version string, err error)
	// Replace makes data the version after the given one. The origin itself must refuse that once there is another,
	// with [knowledge.ErrChanged]. The gate repeats a call that was cut short, and only that refusal keeps it from applying twice.
	Replace(ctx context.Context, h *knowledge.Held, version string, data []byte) error
}

// AddOrigin lets proposals change the documents of a kind of knowledge source. It is called while wiring.
func (p *Proposals) AddOrigin(kind string, origin Origin) { p.origins[kind] = origin }

// target is a document as it is now.
type target struct {
	file.Content
	// address is the one spelling of the argument that names it.
	address, title, link, source string
	version                      string
	label                        label.Label
	// kept and reads are set for a document outside the task.
	kept  string
	reads func(*people.Member) bool
	// replace gives the result that stores a new version, in an approver's name.
	replace func(ctx context.Context, approver string, data []byte) (tool.Result, error)
}

var cue = regexp.MustCompile(`(?i)redlin|tracked|\b(propos|amend|revis|rewr|reword|edit|chang|correct|updat|replac|fix|propon|alter|corri[gj]|atualiz|substitu|troc|troqu|mud[ae]|reescrev)` +
	`(?s:.*)(\.(docx|txt|md|html?)\b|document|contra[ct]|polic|política|cl[aá]us|procedi|procedure|kb:)`)

// Register adds propose_document_change.
func Register(services Services) (*Proposals, error) {
	p := &Proposals{Services: services, origins: map[string]Origin{}}
	p.Inbox.AddKeepers(p.Library.Keepers)
	return p, tool.Add(p.Registry, tool.Definition[arguments]{
		Name: "propose_document_change", Description: "Propose changes to passages of a document. A person approves them.",
		Group: "proposals", Action: authority.WriteInternal, Local: true, Cue: cue,
		DescribeIn: p.describe, Run: p.apply,
	})
}
