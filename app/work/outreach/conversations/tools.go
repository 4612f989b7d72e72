package conversations

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"deskhand/app/core/authority"
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
	"deskhand/app/formats/text"
)

const (
	sendTool = "send_external_message"
	group    = "messages"
)

var cue = regexp.MustCompile(`(?i)\w@\w|e-?mail|whatsapp|\b(write to|remind|chase|escrev|cobr[ae]|lembr)`)

type closing struct {
	With string `json:"with" jsonschema:"The address or number"`
}

func (s *Conversations) registerTools() error {
	return errors.Join(
		tool.Add(s.Registry, tool.Definition[arguments]{
			Name: sendTool, Group: group, Action: authority.SendExternal, Serves: s.isSetUp, Cue: cue,
			Description: "Write to someone outside the company. Prefer a template. With wait_reply you go on when they answer.",
			DescribeIn:  s.describe, Run: s.send, Reconcile: s.reconcile,
		}),
		tool.Add(s.Registry, tool.Definition[struct{}]{
			Name: "list_message_templates", Group: group, Action: authority.Read, Cue: cue, Schema: tool.NoArguments,
			Description: "List the approved message templates and their variables.",
			Serves:      func(e *employee.Employee) bool { return s.isSetUp(e) && len(s.Templates.For(e)) > 0 }, Run: s.listTemplates,
		}),
		tool.Add(s.Registry, tool.Definition[closing]{
			Name: "close_conversation", Group: group, Action: authority.Sandbox, Looks: true, Serves: s.isSetUp,
			Description: "Stop waiting for someone's reply or promise, once the matter is settled.",
			For: func(t *task.Task) bool {
				talks, _ := store.Value[bool](s.DB, `SELECT 1 FROM conversations WHERE task = ? LIMIT 1`, t.ID) // without it the task only waits longer
				return talks
			},
			Run: s.closeByTool,
		}),
	)
}

func (s *Conversations) listTemplates(_ context.Context, call tool.Call, _ struct{}) (tool.Result, error) {
	const shown = 300
	var list strings.Builder
	for _, item := range s.Templates.For(s.Access.Employees.ByID(call.Task.Employee)) {
		t := item.Serving.Content
		if t.WhatsAppName != "" {
			t.Description = strings.TrimSpace(t.Description + " (WhatsApp has approved it.)")
		}
		fmt.Fprintf(&list, "%s: %s\nVariables: %s\n%s\n\n", item.Name, t.Description, strings.Join(t.Variables(), ", "), quote(text.Head(strings.TrimSpace(t.Subject+"\n"+t.Body), shown)))
	}
	return tool.Result{Text: strings.TrimSpace(list.String())}, nil
}

func (s *Conversations) closeByTool(_ context.Context, call tool.Call, a closing) (tool.Result, error) {
	address, _ := s.channels[channelOf(a.With)].Address(a.With) // one that is none has no conversation
	c, err := with(s.DB, call.Task.ID, address)
	if err != nil {
		return tool.Result{}, err
	} else if c == nil {
		return tool.Result{}, fault.Invalid("with", "this task has no conversation with %.80q", a.With)
	}
	return tool.Result{Text: "Nothing more is awaited from " + address + ".", Keep: func(e *task.Edit) error {
		return errors.Join(s.close(e.Tx, c), c.audit(e, e.Employee, "closed", ""))
	}}, nil
}
