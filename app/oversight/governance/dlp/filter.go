package dlp

import (
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"deskhand/app/core/connection"
	"deskhand/app/core/llm"
	"deskhand/app/core/store"
	"deskhand/app/formats/identifier"
	"deskhand/app/oversight/governance"
)

type filter struct {
	settings *governance.Settings
	mu       sync.Mutex
	kept     *lru.Cache[store.ID, *conversation]
}

// kindsFor never gives fewer kinds than governance lists, whatever the connection says.
func (f *filter) kindsFor(m *connection.Model) identifier.Kind {
	if m.MasksAll() {
		return identifier.All
	}
	return identifier.Named(f.settings.Only().DLP.Mask...)
}

// take gives a kept conversation to one call at a time.
func (f *filter) take(task store.ID) *conversation {
	f.mu.Lock()
	defer f.mu.Unlock()
	c, _ := f.kept.Peek(task)
	f.kept.Remove(task)
	return c
}

func (f *filter) Chat(m *connection.Model, request llm.Request, send func(llm.Request) (llm.Reply, error)) (llm.Reply, error) {
	kinds := f.kindsFor(m)
	if kinds == 0 {
		return send(request)
	}
	messages := request.Messages
	if request.History != nil {
		messages = request.History()
	}
	history, c := piecesOf(request.Tools, messages), f.take(request.Task)
	if c == nil || c.kinds != kinds || !c.follow(history) {
		c = newConversation(kinds)
		c.follow(history)
	}
	if request.Task != 0 {
		defer f.kept.Add(request.Task, c)
	}
	reply, err := send(c.request(request))
	return c.reply(reply), err
}

// Texts numbers each text's tokens by itself, so that its vector does not depend on what it was sent with.
func (f *filter) Texts(m *connection.Model, texts []string) []string {
	kinds := f.kindsFor(m)
	if kinds == 0 {
		return texts
	}
	masked := make([]string, len(texts))
	for i, text := range texts {
		masked[i] = NewLedger(kinds).Mask(text)
	}
	return masked
}
