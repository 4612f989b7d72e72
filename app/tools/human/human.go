// Package human lets an employee ask a person a question and wait for the answer.
package human

import (
	"context"
	"strings"

	"deskhand/app/core/authority"
	"deskhand/app/core/fault"
	"deskhand/app/core/tool"
)

type arguments struct {
	Question string `json:"question"`
}

// Register adds ask_human.
func Register(registry *tool.Registry) error {
	return tool.Add(registry, tool.Definition[arguments]{
		Name: "ask_human", Description: "Ask the person a question, only when you cannot go on without the answer.",
		Group: "ask", Action: authority.Read,
		Run: func(_ context.Context, _ tool.Call, a arguments) (tool.Result, error) {
			if strings.TrimSpace(a.Question) == "" {
				return tool.Result{}, fault.Invalid("question", "is empty")
			}
			return tool.Result{Question: a.Question}, nil
		},
	})
}
