package conversations

import (
	"context"
	"slices"

	"deskhand/app/core/authority"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
	"deskhand/app/formats/identifier"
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
	case !known && !slices.ContainsFunc(p.Journal.Entries, func(entry task.Entry) bool { return names(membersWords(t, &entry), to) }):
		return tool.Objection{Mode: authority.Approve, Reason: authority.Reason{Code: "recipient"}}, nil
	case t.RestrictedFrom(""):
		return tool.Objection{Mode: authority.Approve, Reason: authority.Reason{Code: "restricted"}}, nil
	}
	return tool.Objection{}, nil
}

// membersWords leaves out what another employee wrote, and what came with a queue's item, a webhook or a letter.
func membersWords(t *task.Task, entry *task.Entry) string {
	switch {
	case !entry.Instructs() || entry.From != 0:
		return ""
	case !people.IsAccount(entry.Actor):
		return entry.Text
	case t.Run != nil:
		return standing.OwnWords(entry.Text)
	}
	return ""
}

func names(words, address string) bool {
	found := (&identifier.Finder{Kinds: identifier.Email | identifier.Phone}).Find(words)
	return slices.ContainsFunc(found, func(m identifier.Match) bool { return m.Is(address) })
}
