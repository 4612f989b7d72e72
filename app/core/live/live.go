// Package live tells open pages what changed. Events carry ids, never content: a page reads that
// through the API. A publisher never waits for a reader, and a reader who falls behind reloads.
package live

import (
	"sync"
	"time"

	"deskhand/app/core/store"
)

// kept is how many events a reader can catch up on.
const kept = 4096

// Event says that something changed.
type Event struct {
	Sequence int64    `json:"sequence" doc:"Pass the last one seen as after to catch up"`
	Kind     string   `json:"kind" doc:"task, decision, notice, draft, reset (reload everything), or the kind of configuration that changed"`
	Task     store.ID `json:"task,omitzero"`
	Text     string   `json:"text,omitempty" doc:"For a draft: the whole answer so far"`
	// Audience lists the principals who may hear of it; nil means every member.
	Audience []string `json:"-"`
}

// Hub keeps the latest events, and the answers that models are still writing.
type Hub struct {
	mu       sync.Mutex
	ring     [kept]Event
	first    int64
	next     int64
	changed  chan struct{}
	drafts   map[store.ID]string
	watchers map[store.ID]chan struct{}
}

// NewHub numbers events from the present moment, so that a number from before a restart is known to be stale.
func NewHub() *Hub {
	start := time.Now().UnixMicro()
	return &Hub{first: start, next: start, drafts: map[store.ID]string{}, watchers: map[store.ID]chan struct{}{}}
}

// Publish announces a committed change.
func (h *Hub) Publish(e Event) {
	h.mu.Lock()
	defer h.mu.Unlock()
	e.Sequence = h.next
	h.ring[h.next%kept] = e
	h.next++
	if h.changed != nil {
		close(h.changed)
		h.changed = nil
	}
}

// Since returns the events after a sequence number, or one reset when they are no longer kept.
// The channel closes when there are more.
func (h *Hub) Since(after int64) ([]Event, <-chan struct{}) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.changed == nil {
		h.changed = make(chan struct{})
	}
	if after+1 < max(h.first, h.next-kept) || after >= h.next {
		return []Event{{Sequence: h.next - 1, Kind: "reset"}}, h.changed
	}
	events := make([]Event, 0, h.next-after-1)
	for n := after + 1; n < h.next; n++ {
		events = append(events, h.ring[n%kept])
	}
	return events, h.changed
}

// SetDraft replaces the answer that a task's model is writing. The empty text ends it.
func (h *Hub) SetDraft(task store.ID, text string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.drafts[task] = text; text == "" {
		delete(h.drafts, task)
	}
	if watcher := h.watchers[task]; watcher != nil {
		close(watcher)
		delete(h.watchers, task)
	}
}

// Draft returns a task's unfinished answer, and a channel that closes when it changes.
func (h *Hub) Draft(task store.ID) (string, <-chan struct{}) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.watchers[task] == nil {
		h.watchers[task] = make(chan struct{})
	}
	return h.drafts[task], h.watchers[task]
}
