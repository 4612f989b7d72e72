package dlp

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"deskhand/app/core/authority"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
	"deskhand/app/formats/identifier"
)

type outbound struct{ Services }

// leaves trusts only the egress list to say that a host is the company's.
func (o outbound) leaves(effect *task.Effect) bool {
	return effect.Action == authority.SendExternal || effect.Action == authority.Publish || effect.Connection != "" && !o.Egress.IsOwn(effect.Connection)
}

func (o outbound) check(ctx context.Context, p tool.Proposal) (tool.Objection, error) {
	rules := o.Settings.Only().DLP
	if !rules.BlockOutbound || !o.leaves(p.Effect) {
		return tool.Objection{}, nil
	}
	s := &search{reader: o.Reader, kinds: cmp.Or(identifier.Named(rules.Mask...), identifier.All), unsure: map[suspect]bool{}, recipients: p.Effect.Recipients}
	for _, text := range []string{string(p.Arguments), p.Effect.Target, string(p.Effect.Content)} {
		s.sent(ctx, text)
	}
	for _, attached := range p.Effect.Attachments {
		data, err := o.Files.Read(p.Journal.Task.ID, attached.Name, attached.Version)
		if err != nil {
			return tool.Objection{}, err
		}
		s.file(ctx, attached.Name, data)
	}
	s.settle(p.Journal)
	var why string
	switch {
	case ctx.Err() != nil:
		return tool.Objection{}, ctx.Err()
	case s.found != 0:
		why = fmt.Sprintf("it holds personal data (%s), which may not leave the company. Leave those data out, or say that it was blocked.",
			strings.Join(s.found.Names(), ", "))
	case s.unread != "":
		why = "an attachment cannot be checked for personal data, so it may not leave the company. " + s.unread
	case s.doubted != 0:
		why = fmt.Sprintf("a number in it could be personal data (%s).", strings.Join(s.doubted.Names(), ", "))
		return tool.Objection{Mode: authority.Approve, Reason: authority.Reason{Code: "outbound", Detail: why}}, nil
	default:
		return tool.Objection{}, nil
	}
	return tool.Objection{Mode: authority.Never, Reason: authority.Reason{Code: "outbound", Detail: why}}, nil
}
