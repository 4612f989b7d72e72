package site

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"path/filepath"
	"slices"
	"time"

	"deskhand/app/core/store"
	"deskhand/sync/bundle"
)

const (
	usualDropMinutes = 15
	// quietDrop is how often a site with no news still shows that it is there.
	quietDrop = 24 * time.Hour
	// overlap is how many one-way files hold each entry, so that all but one of them can be lost.
	overlap = 4
)

func (l *Link) dropFiles(ctx context.Context) {
	for ctx.Err() == nil {
		pause := look
		if err := l.dropIfDue(); err != nil {
			slog.Error("cannot write to the drop folder", "cause", err)
			pause = time.Minute
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
}

func (l *Link) dropIfDue() error {
	s, began := l.state.Load(), l.Now()
	size, err := l.size()
	drops, waited := append(make([]int64, max(0, overlap-len(s.Drops))), s.Drops...), began.Sub(s.Dropped).Abs()
	// One way, the last entries are news until they have been in every file that is to hold them.
	news := size > drops[overlap-1] || s.OneWay && size > drops[0]
	if err != nil || !s.sending() || waited < time.Duration(cmp.Or(s.DropMinutes, usualDropMinutes))*time.Minute || !news && (s.Left || waited < quietDrop) {
		return err
	}
	// With receipts, each file holds all that the last one did and the hub lacks, so it takes its place.
	name, since := s.Site, min(s.Acknowledged, size)
	if s.OneWay {
		name, since = fmt.Sprintf("%s-%d", s.Site, s.Stamp), min(drops[0], size)
	}
	if err := bundle.WriteFile(filepath.Join(l.Drop.Out(), name+bundle.Extension), func(w io.Writer) error { return l.Export(w, &since) }); err != nil {
		return err
	}
	_, err = l.edit(func(_ *store.Tx, now *state) error {
		if now.Epoch == s.Epoch && now.Site == s.Site {
			now.Drops, now.Dropped = slices.Concat(drops[1:], []int64{size}), began
			if now.Left && now.OneWay && now.Drops[0] >= size { // every file that is to hold the leaving is out
				now.forget()
			}
		}
		return nil
	})
	return err
}
