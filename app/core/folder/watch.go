package folder

import (
	"path/filepath"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// A burst of events counts once it has been quiet for a moment, or has gone on for long.
const quiet, longestBurst = 200 * time.Millisecond, 30 * time.Second

// Watcher tells of changes in folders. Whatever it cannot watch is left to the periodic scan.
type Watcher struct {
	Changed   func()
	events    *fsnotify.Watcher
	listening sync.WaitGroup
}

// Watch adds a folder.
func (w *Watcher) Watch(dir string) {
	if w.events == nil {
		var err error
		if w.events, err = fsnotify.NewWatcher(); err != nil {
			return
		}
		w.listening.Go(w.listen)
	}
	_ = w.events.Add(dir)
}

func (w *Watcher) listen() {
	var settled, overdue <-chan time.Time
	for {
		heard := false
		select {
		case event, open := <-w.events.Events:
			if !open {
				return
			}
			if heard = true; PassedOver(filepath.Base(event.Name)) {
				continue
			}
		case _, heard = <-w.events.Errors: // such as events that were lost
			if !heard {
				return
			}
		case <-settled:
		case <-overdue:
		}
		if !heard {
			settled, overdue = nil, nil
			w.Changed()
		} else if settled = time.After(quiet); overdue == nil {
			overdue = time.After(longestBurst)
		}
	}
}

// Close stops it.
func (w *Watcher) Close() error {
	if w.events == nil {
		return nil
	}
	defer w.listening.Wait()
	return w.events.Close()
}
