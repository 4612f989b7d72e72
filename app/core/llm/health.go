package llm

import (
	"context"
	"sync"
	"time"

	"deskhand/app/core/connection"
)

// Health is how a connection's servers last answered.
type Health int

// The states of health. A connection is starting from when it is saved until a server first answers or fails.
const (
	Starting Health = iota
	Up
	Down
)

const (
	// healthPatience is how long a page waits for a server before it shows what was last known.
	healthPatience = 500 * time.Millisecond
	healthLasts    = 2 * time.Second
)

type checkup struct {
	mu      sync.Mutex
	version string
	last    Health
	checked time.Time
	// running ends with the check, or when patience does.
	running context.Context
}

// Health asks a connection's servers, and never waits long for them.
func (c *Client) Health(m *connection.Model) Health {
	stored, _ := c.checkups.LoadOrStore(m.ID, &checkup{})
	k := stored.(*checkup)
	if checking := k.begin(c, m); checking != nil {
		<-checking
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.last
}

// begin starts a check if one is due. The channel is nil while the last result is fresh.
func (k *checkup) begin(c *Client, m *connection.Model) <-chan struct{} {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.version != m.Version {
		k.version, k.last, k.checked, k.running = m.Version, Starting, time.Time{}, nil
	}
	if time.Since(k.checked) < healthLasts {
		return nil
	}
	if k.running == nil {
		running, done := context.WithTimeout(context.Background(), healthPatience)
		k.running = running
		go func() {
			defer done()
			health := c.examine(m)
			k.mu.Lock()
			defer k.mu.Unlock()
			if k.running == running {
				k.last, k.checked, k.running = health, time.Now(), nil
			}
		}()
	}
	return k.running.Done()
}

// examine leaves no facts behind: a task learns those for itself, just before it sends a prompt.
func (c *Client) examine(m *connection.Model) Health {
	ctx, cancel := context.WithTimeout(context.Background(), inspectTimeout)
	defer cancel()
	for _, address := range c.bestFirst(m) {
		if s, err := c.dial(m, address); err == nil {
			if _, err := protocols[m.Kind].inspect(ctx, s); err == nil {
				return Up
			}
		}
	}
	return Down
}
