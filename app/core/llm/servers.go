package llm

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"slices"
	"sync"
	"time"

	"deskhand/app/core/connection"
	"deskhand/app/core/egress"
	"deskhand/app/core/fault"
)

const (
	factsLast      = 30 * time.Second
	inspectTimeout = 15 * time.Second
)

// Facts is what a server says of its model.
type Facts struct {
	// Window is the connection's context, or the model's own when that is smaller.
	Window int
	// Constrained is set for a model with no tool support.
	Constrained bool
	// Small is set for a model that is known to have under five billion parameters.
	Small    bool
	mayThink bool
}

// knowledge is what has been learnt of one server.
type knowledge struct {
	mu      sync.Mutex
	version string
	facts   Facts
	read    time.Time
	failed  time.Time
	// replied and strayTag record whether replies have begun with reasoning that no tag opened.
	replied, strayTag bool
	digest            string
	digestRead        time.Time
}

func (c *Client) knowledgeOf(m *connection.Model, address string) *knowledge {
	known, _ := c.known.LoadOrStore([3]string{m.ID, m.Model, address}, &knowledge{})
	return known.(*knowledge)
}

func (k *knowledge) locked(fn func()) {
	k.mu.Lock()
	defer k.mu.Unlock()
	fn()
}

func (k *knowledge) forget() {
	k.locked(func() { k.read, k.digestRead, k.failed = time.Time{}, time.Time{}, time.Now() })
}

func (k *knowledge) learn(strayTag bool) {
	k.locked(func() { k.replied, k.strayTag = true, k.strayTag || strayTag })
}

// mayLeakReasoning holds streaming back for a model that may think, until it has shown that it keeps its reasoning apart.
func (k *knowledge) mayLeakReasoning(facts Facts) (may bool) {
	k.locked(func() { may = k.strayTag || facts.mayThink && !k.replied })
	return may
}

// bestFirst keeps the admin's order, except that a server that just failed goes last.
func (c *Client) bestFirst(m *connection.Model) []string {
	var sound, failing []string
	for _, address := range m.URLs {
		known := c.knowledgeOf(m, address)
		known.locked(func() {
			if time.Since(known.failed) < factsLast {
				failing = append(failing, address)
			} else {
				sound = append(sound, address)
			}
		})
	}
	return slices.Concat(sound, failing)
}

func (c *Client) dial(m *connection.Model, address string) (s server, err error) {
	s = server{Model: m, url: address, http: c.local, secrets: c.vault.Use()}
	if m.Remote {
		s.http = c.remote
	}
	if m.APIKey != "" {
		if s.authorization, err = s.secrets.Header("Bearer " + m.APIKey); err != nil {
			return s, &Unavailable{err}
		}
	}
	return s, nil
}

// server asks a server about its model before any prompt goes to it, since it may forward to a cloud.
func (c *Client) server(ctx context.Context, m *connection.Model, address string) (server, error) {
	s, err := c.dial(m, address)
	known, fresh := c.knowledgeOf(m, address), false
	known.locked(func() { s.Facts, fresh = known.facts, known.version == m.Version && time.Since(known.read) < factsLast })
	if err != nil || fresh {
		return s, err
	}
	ctx, cancel := context.WithTimeout(ctx, inspectTimeout)
	defer cancel()
	if s.Facts, err = protocols[m.Kind].inspect(ctx, s); err != nil {
		if fault.Public(err) == nil && !isDown(err) {
			err = &Unavailable{err}
		}
		return s, err
	}
	if s.Window == 0 || s.Window > m.Context {
		s.Window = m.Context
	}
	if m.ToolCalls != "auto" {
		s.Constrained = m.ToolCalls == "constrained"
	}
	known.locked(func() { known.facts, known.version, known.read = s.Facts, m.Version, time.Now() })
	return s, nil
}

// Inspect returns the facts of the connection's first working server, which may be half a minute old.
func (c *Client) Inspect(ctx context.Context, m *connection.Model) (facts Facts, err error) {
	err = c.onAnyServer(ctx, m, func(s server) error {
		facts = s.Facts
		return nil
	})
	return facts, err
}

// Window is the smallest window known of the connection's servers. It asks none of them.
func (c *Client) Window(m *connection.Model) int {
	window := m.Context
	for _, address := range m.URLs {
		known := c.knowledgeOf(m, address)
		known.locked(func() {
			if known.version == m.Version {
				window = min(window, known.facts.Window)
			}
		})
	}
	return window
}

// Probe is Inspect as of now.
func (c *Client) Probe(ctx context.Context, m *connection.Model) (Facts, error) {
	for _, address := range m.URLs {
		known := c.knowledgeOf(m, address)
		known.locked(func() { known.read = time.Time{} })
	}
	return c.Inspect(ctx, m)
}

// Offered names the models that the connection's first answering server has.
func (c *Client) Offered(ctx context.Context, m *connection.Model) []string {
	ctx, cancel := context.WithTimeout(ctx, inspectTimeout)
	defer cancel()
	for _, address := range c.bestFirst(m) {
		if s, err := c.dial(m, address); err == nil {
			if names, err := protocols[m.Kind].models(ctx, s); err == nil {
				return names
			}
		}
	}
	return nil
}

var (
	overflowWords = regexp.MustCompile(`(?i)context (length|size|window)|maximum context|prompt is too long|too large to process|longer than the context`)
	missingWords  = regexp.MustCompile(`(?i)model.*(not found|does not exist)`)
	errCut        = errors.New("the answer stopped before its end")
)

// fromAnswer sorts a server's error into wait, shorten, give up, or try again.
func fromAnswer(status int, message string) error {
	cause := fmt.Errorf("HTTP %d: %.300s", status, message)
	switch {
	case overflowWords.MatchString(message):
		return ErrOverflow
	case status == http.StatusOK:
		return fmt.Errorf("%.300s", message)
	case slices.Contains([]int{401, 403, 404, 429, 502, 503, 504}, status):
		return &Unavailable{cause}
	}
	return cause
}

// fromTransport treats a server that cannot be connected to as down, and a broken connection as worth another try.
func fromTransport(err error) error {
	if refusal, ok := errors.AsType[*egress.Refusal](err); ok {
		return &Unavailable{refusal}
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" {
		return &Unavailable{op.Err}
	}
	return err
}

func fromFinish(reason string) error {
	switch reason {
	case "stop", "tool_calls", "":
		return nil
	case "length":
		return ErrOverflow
	}
	return fmt.Errorf("%w (%s)", errCut, reason)
}

func forwardsToCloud(s server) error {
	return fault.Invalid("model", "%s is forwarded to a vendor's cloud; an admin must mark the connection as remote to allow that", s.Model.Model)
}
