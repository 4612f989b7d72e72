package conversations

import (
	"context"
	"slices"

	"deskhand/app/core/authority"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
	"deskhand/app/work/outreach/recipient"
	"deskhand/app/work/standing"
)

// checkRecipient asks a person, whatever the rules say, before a message goes to an address that only something
// which the employee read could have given it. It also asks for restricted content: the mail server may be the
// company's own, but the message does not stay there.
func (s *Conversations) checkRecipient(_ context.Context, p tool.Proposal) (tool.Objection, error) {
	if p.Tool != sendTool {
		return tool.Objection{}, nil
	}
	t, to := p.Journal.Task, p.Effect.Target
	known, err := store.Value[bool](s.DB, `SELECT 1 FROM conversations c JOIN conversation_messages m ON m.conversation = c.id
		WHERE c.task = ? AND c.address = ? AND (m.kind = ? OR `+went+`) LIMIT 1`, t.ID, to, Request)
	switch {
	case err != nil:
		return tool.Objection{}, err
	case !known && !recipient.Named(p.Journal, to) && !inInstruction(p.Journal, to):
		return tool.Objection{Mode: authority.Approve, Reason: authority.Reason{Code: "recipient"}}, nil
	case t.RestrictedFrom(""):
		return tool.Objection{Mode: authority.Approve, Reason: authority.Reason{Code: "restricted"}}, nil
	}
	return tool.Objection{}, nil
}

// inInstruction reports whether the owner of a standing task wrote an address into the instruction that a run began with.
func inInstruction(j *task.Journal, address string) bool {
	at := slices.IndexFunc(j.Entries, func(entry task.Entry) bool { return entry.Kind == task.Message })
	return j.Task.Run != nil && at >= 0 && j.Entries[at].From == 0 && recipient.In(standing.OwnWords(j.Entries[at].Text), address)
}
