package site

import (
	"errors"
	"sync"
	"time"

	"deskhand/app/core/audit"
)

// checkEvery is how often the whole log is read, besides once after each start.
const checkEvery = 24 * time.Hour

// selfCheck finds an old entry that was edited and its hashes left alone. That changes no root, so the hub could not tell.
type selfCheck struct {
	mu      sync.Mutex
	at      time.Time
	damaged *int64
}

// damaged gives the position of the log's first damaged entry, or nil.
func (l *Link) damaged() (*int64, error) {
	c := &l.check
	c.mu.Lock()
	defer c.mu.Unlock()
	if l.Now().Sub(c.at).Abs() >= checkEvery {
		_, err := l.Log.Verify()
		if damage, found := errors.AsType[*audit.Damage](err); found {
			c.damaged = &damage.Position
		} else if c.damaged = nil; err != nil {
			return nil, err
		}
		c.at = l.Now()
	}
	return c.damaged, nil
}
