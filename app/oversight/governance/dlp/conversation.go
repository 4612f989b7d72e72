package dlp

import (
	"iter"

	"deskhand/app/core/llm"
	"deskhand/app/formats/identifier"
)

// piece is one text of a request.
type piece struct {
	text string
	// own is set for what the model wrote.
	own, json bool
}

// conversation masks a task's requests, and each of their texts only once.
type conversation struct {
	*Ledger
	kinds identifier.Kind
	// history is what the ledger has read, in order.
	history []piece
	masked  map[piece]string
}

func newConversation(kinds identifier.Kind) *conversation {
	return &conversation{Ledger: NewLedger(kinds), kinds: kinds, masked: map[piece]string{}}
}

func piecesOf(tools []llm.Spec, messages []llm.Message) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		more := true
		for _, spec := range tools {
			more = more && yield(piece{text: spec.Description}) && yield(piece{text: string(spec.Parameters), json: true})
		}
		for _, m := range messages {
			more = more && yield(piece{text: m.Content, own: m.Role == llm.Assistant})
			for _, call := range m.Calls {
				more = more && yield(piece{text: call.Name, own: true}) && yield(piece{text: string(call.Arguments), own: true, json: true})
			}
		}
	}
}

// follow reads what is new in a history. It reports false for one that does not begin with what was read before,
// as after a change of role or an erasure.
func (c *conversation) follow(history iter.Seq[piece]) bool {
	count := 0
	for p := range history {
		if count++; count > len(c.history) {
			c.history = append(c.history, p)
			c.mask(p)
		} else if c.history[count-1] != p {
			return false
		}
	}
	return count == len(c.history)
}

func (c *conversation) mask(p piece) string {
	masked, known := c.masked[p]
	if !known {
		if change := func(text string) string { return c.Ledger.mask(text, p.own) }; p.json {
			masked = mapJSON(p.text, change)
		} else {
			masked = change(p.text)
		}
		c.masked[p] = masked
	}
	return masked
}

// advice names no token, which a small model would copy.
const advice = "\n\nPersonal data appears as tokens in square brackets. Write a token exactly as it is, brackets included, " +
	"wherever its value is needed: tools and people get the real value."

// request builds each message anew from the parts that it can mask. Nothing else, such as an image, is passed on.
func (c *conversation) request(r llm.Request) llm.Request {
	tools, messages := make([]llm.Spec, len(r.Tools)), make([]llm.Message, len(r.Messages))
	for i, spec := range r.Tools {
		spec.Description, spec.Parameters = c.mask(piece{text: spec.Description}), []byte(c.mask(piece{text: string(spec.Parameters), json: true}))
		tools[i] = spec
	}
	for i, m := range r.Messages {
		messages[i] = llm.Message{Role: m.Role, Content: c.mask(piece{text: m.Content, own: m.Role == llm.Assistant})}
		for _, call := range m.Calls {
			messages[i].Calls = append(messages[i].Calls, c.call(call))
		}
		switch m.Role {
		case llm.Tool:
			messages[i].Answers = c.call(m.Answers)
		case llm.System:
			messages[i].Content += advice
		}
	}
	if r.Schema != nil {
		r.Schema = []byte(c.mask(piece{text: string(r.Schema), json: true}))
	}
	if show := r.Draft; show != nil {
		r.Draft = func(draft string) { show(c.Restore(withoutOpenToken(draft))) }
	}
	r.Tools, r.Messages, r.History = tools, messages, nil
	return r
}

func (c *conversation) call(call llm.Call) llm.Call {
	arguments := c.mask(piece{text: string(call.Arguments), own: true, json: true})
	return llm.Call{ID: call.ID, Name: c.mask(piece{text: call.Name, own: true}), Arguments: []byte(arguments)}
}

func (c *conversation) reply(r llm.Reply) llm.Reply {
	r.Text = c.Restore(r.Text)
	for i, call := range r.Calls {
		r.Calls[i].Arguments = []byte(mapJSON(string(call.Arguments), func(text string) string { return c.restore(text, true) }))
	}
	return r
}
