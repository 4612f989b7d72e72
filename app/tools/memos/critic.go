package memos

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"deskhand/app/core/fault"
	"deskhand/app/core/llm"
	"deskhand/app/core/tool"
	"deskhand/app/formats/text"
)

// Note is a critic's remark.
type Note struct {
	Code    string `json:"code" enum:"not_highest,no_sources,no_risks,no_cons,one_criterion,model,not_reviewed" doc:"model is the second model's own, and not_reviewed says that it could not look"`
	Serious bool   `json:"serious"`
	Text    string `json:"text"`
}

const mostModelNotes, longestNote = 5, 600

var rules = []struct {
	Note
	broken func(a *Analysis, chosen *Option) bool
}{
	{Note{"not_highest", true, "The recommended option does not have the highest total, and why_not_highest does not explain that."},
		func(a *Analysis, chosen *Option) bool { return !chosen.Highest && a.WhyNotHighest == "" }},
	{Note{"no_sources", true, "The confidence is high, but no source is given."},
		func(a *Analysis, _ *Option) bool { return a.Confidence == "high" && len(a.Sources) == 0 }},
	{Note{"no_risks", true, "No risk is named."}, func(a *Analysis, _ *Option) bool { return len(a.Risks) == 0 }},
	{Note{"no_cons", false, "The recommended option has no cons."}, func(_ *Analysis, chosen *Option) bool { return len(chosen.Cons) == 0 }},
	{Note{"one_criterion", false, "The options are judged by a single criterion."}, func(a *Analysis, _ *Option) bool { return len(a.Criteria) == 1 }},
}

//go:embed critic.txt
var criticPrompt string

const criticSchema = `{"type":"object","properties":{"notes":{"type":"array","maxItems":5,"items":{"type":"object",` +
	`"properties":{"text":{"type":"string"},"serious":{"type":"boolean"}},"required":["text","serious"],"additionalProperties":false}}},` +
	`"required":["notes"],"additionalProperties":false}`

func (s *memos) review(ctx context.Context, call tool.Call, a *Analysis) ([]Note, error) {
	notes := []Note{}
	critic, err := criticOf(s.DB, call.Task.Employee)
	if err != nil || critic.Mode == off {
		return notes, err
	}
	for _, rule := range rules {
		if rule.broken(a, a.option(a.Recommendation)) {
			notes = append(notes, rule.Note)
		}
	}
	if critic.Model == "" {
		return notes, nil
	}
	more, err := s.secondOpinion(ctx, call, critic.Model, a)
	return append(notes, more...), err
}

// secondOpinion waits for a model that is down. One that cannot take the memo, or makes no sense, holds nothing up.
func (s *memos) secondOpinion(ctx context.Context, call tool.Call, connection string, a *Analysis) (notes []Note, _ error) {
	unreviewed := func(why string) ([]Note, error) {
		return []Note{{Code: "not_reviewed", Text: "The second model did not review this memo: " + why}}, nil
	}
	if model := s.Models.ByKey(connection); model == nil {
		return unreviewed("its connection is gone.")
	} else if !model.Receives(call.Task.Level) {
		return unreviewed("it may not receive this task's classification.")
	}
	answer, err := call.ConsultOn(connection)(ctx, []llm.Message{
		{Role: llm.System, Content: criticPrompt}, {Role: llm.User, Content: a.markdown(s.core.Site.Only().Language)},
	}, json.RawMessage(criticSchema))
	if refusal := fault.Public(err); errors.Is(err, llm.ErrOverflow) {
		return unreviewed("it is too long for that model.")
	} else if refusal != nil && refusal.Status == http.StatusBadGateway {
		return unreviewed("it kept failing.")
	} else if err != nil {
		return nil, err
	}
	var said struct{ Notes []Note }
	if json.Unmarshal([]byte(answer), &said) != nil || said.Notes == nil {
		return unreviewed("its answer could not be read.")
	}
	for _, note := range said.Notes {
		if words := strings.TrimSpace(text.Head(note.Text, longestNote)); words != "" && len(notes) < mostModelNotes {
			notes = append(notes, Note{Code: "model", Serious: note.Serious, Text: words})
		}
	}
	return notes, nil
}
