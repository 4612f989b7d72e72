package extraction

import (
	"cmp"
	"encoding/json/v2"
	"fmt"
	"slices"

	"deskhand/app/core/audit"
	"deskhand/app/core/config"
	"deskhand/app/core/decision"
	"deskhand/app/core/fault"
	"deskhand/app/core/portable"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/tools/extraction/fields"
)

const fieldCheck = "field_check"

// verdict is the arguments of a field check: as they are shown, and as a person sends them back.
type verdict struct {
	Extraction store.ID `json:"extraction,omitzero"`
	Doubtful   []string `json:"doubtful,omitempty"`
	fields.Correction
	// Discard rejects this document and goes on to the file's others. The choice reject gives up all that are unchecked.
	Discard bool `json:"discard,omitzero"`
}

func (f *feature) registerCheck() {
	f.Inbox.AddKind(decision.Kind{Name: fieldCheck, Choices: []string{task.Approve, task.Reject}, Edit: f.vetCorrection, Closed: f.applyVerdict})
}

func plain(values fields.Values) map[string]string {
	flat := map[string]string{}
	for name, v := range values {
		flat[name] = v.Value
	}
	return flat
}

func (f *feature) ask(e *task.Edit, call task.Ref, x *Extraction) error {
	shown := verdict{Extraction: x.ID, Correction: fields.Correction{Values: plain(x.Fields)}}
	for i, line := range x.Lines {
		shown.Lines = append(shown.Lines, fields.Row{From: &i, Values: plain(line)})
	}
	for _, field := range x.doubtful() {
		shown.Doubtful = append(shown.Doubtful, field.Name)
	}
	arguments := portable.Encode(shown)
	return f.Inbox.Ask(e, fieldCheck, decision.Card{Call: call, Arguments: arguments, Text: x.File.Name, Digest: audit.Digest(e.Salt, arguments)})
}

// doubtful lists the fields and columns in which something is.
func (x *Extraction) doubtful() []fields.Field {
	return slices.DeleteFunc(slices.Concat(x.Form.Fields, x.Form.Lines), func(field fields.Field) bool {
		return !slices.ContainsFunc(slices.Concat([]fields.Values{x.Fields}, x.Lines), func(values fields.Values) bool {
			return values[field.Name] != nil && values[field.Name].Doubtful()
		})
	})
}

// judged returns a decision's extraction as a person's arguments leave it. Without any, it is confirmed as it was shown.
func judged(q store.Querier, d *decision.Decision, arguments []byte, discard bool) (*Extraction, error) {
	var shown, sent verdict
	if err := json.Unmarshal(d.Arguments, &shown); err != nil {
		return nil, fault.NotFound("extraction")
	}
	x, err := extractionOf(q, d.Task, shown.Extraction)
	if err == nil && arguments != nil {
		err = fault.Within("arguments", config.Merge(&sent, arguments))
	}
	if err != nil {
		return nil, err
	}
	if x.Status = rejected; !discard && !sent.Discard {
		x.Status = checked
		x.Reading, err = x.Form.Correct(x.Reading, sent.Correction)
	}
	return x, fault.Within("arguments", err)
}

func (f *feature) vetCorrection(t *task.Task, d *decision.Decision, arguments []byte) ([]byte, string, error) {
	if d.Status != decision.Open {
		return nil, "", fault.Conflict("This decision is already %s.", d.Status)
	}
	x, err := judged(f.DB, d, arguments, false)
	if err != nil || x.Status == checked && x.corrections() == 0 {
		return nil, d.Digest, err
	}
	return arguments, audit.Digest(t.Salt, slices.Concat([]byte(d.Digest), arguments)), nil
}

func (x *Extraction) corrections() int { return x.Removed + x.Count((*fields.Value).Corrected) }

func (f *feature) applyVerdict(e *task.Edit, d *decision.Decision) error {
	x, err := judged(e.Tx, d, d.Edited, d.Choice == task.Reject)
	if err != nil {
		return err
	}
	x.CheckedBy = d.DecidedBy
	err = cmp.Or(update(e.Tx, x), e.Audit(audit.Entry{
		Actor: d.DecidedBy, Action: "extraction." + x.Status, Digest: audit.Digest(e.Salt, portable.Encode(x.Reading)),
		Detail: fmt.Sprintf("extraction/%s doubtful=%d corrected=%d", x.ID, x.Count((*fields.Value).Doubtful), x.corrections()),
	}))
	if err != nil || d.Choice != task.Reject {
		return err
	}
	all, err := extractionsOf(e.Tx, e.ID)
	for _, other := range all {
		if err == nil && other.Status == checking && other.Schema == x.Schema && other.File == x.File {
			other.Status, other.CheckedBy = rejected, d.DecidedBy
			err = update(e.Tx, &other)
		}
	}
	if err != nil {
		return err
	}
	return f.conclude(e, d.Call, task.Stopped, "")
}
