package llm

import (
	"context"

	"deskhand/app/core/connection"
	"deskhand/app/core/fault"
	"deskhand/app/core/label"
)

// Filter stands between callers and models. Every try, on every server of a connection, gets what it passes on.
type Filter interface {
	// Chat may change a request, calls send, and may change the reply.
	Chat(m *connection.Model, request Request, send func(Request) (Reply, error)) (Reply, error)
	// Texts gives what is embedded in place of texts, and leaves the slice as it is.
	Texts(m *connection.Model, texts []string) []string
}

// AddFilter puts a filter around every model call. It is called while wiring.
func (c *Client) AddFilter(filter Filter) { c.filters = append(c.filters, filter) }

// Chat gets the model's next turn. The error is [Unavailable], [ErrOverflow], a refusal to show, or ctx's own.
func (c *Client) Chat(ctx context.Context, m *connection.Model, request Request) (Reply, error) {
	if err := Admit(m, request.Level); err != nil {
		return Reply{}, err
	}
	return c.filtered(ctx, m, request, c.filters)
}

// Admit refuses a task that is above a connection's level.
func Admit(m *connection.Model, level label.Level) error {
	if !m.Receives(level) {
		return fault.Forbidden("The task is %s, which the model connection %s may not receive.", level, m.Name)
	}
	return nil
}

func (c *Client) filtered(ctx context.Context, m *connection.Model, request Request, filters []Filter) (Reply, error) {
	if len(filters) == 0 {
		return c.chat(ctx, m, request)
	}
	return filters[0].Chat(m, request, func(passed Request) (Reply, error) { return c.filtered(ctx, m, passed, filters[1:]) })
}
