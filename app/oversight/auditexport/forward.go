package auditexport

import (
	"context"
	"encoding/json/v2"
	"fmt"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"deskhand/app/connectors/syslog"
	"deskhand/app/core/audit"
	"deskhand/app/core/live"
	"deskhand/app/core/store"
)

const (
	lookEvery  = time.Second
	retryAfter = 30 * time.Second
	// maxBatch bounds what is sent twice after a failure.
	maxBatch = 20_000
)

// attempt is how the last batch went, with which version of the settings.
type attempt struct {
	settings, problem string
	at, retry         time.Time
}

func (x *Exporter) lastWith(f *Forwarding) attempt {
	if last := x.last.Load(); last != nil && last.settings == f.Version {
		return *last
	}
	return attempt{}
}

func (x *Exporter) rouse() {
	select {
	case x.wake <- struct{}{}:
	default:
	}
}

// Run forwards until ctx ends. It looks for new entries by itself, since on a hub other processes add them.
func (x *Exporter) Run(ctx context.Context) {
	tick := time.NewTicker(lookEvery)
	defer tick.Stop()
	for roused := false; ctx.Err() == nil; {
		f := x.forwarding.Only()
		// A wait that is longer than any we set means that the clock went back.
		wait := x.lastWith(f).retry.Sub(x.Now())
		if f.Address != "" && (roused || wait <= 0 || wait > retryAfter) && x.try(ctx, f) == maxBatch {
			continue
		}
		select {
		case <-ctx.Done():
		case <-x.wake:
			roused = true
		case <-tick.C:
			roused = false
		}
	}
}

// try sends one batch if there is one, notes how it went, and returns how many entries were confirmed.
func (x *Exporter) try(ctx context.Context, f *Forwarding) int64 {
	sent, err := x.forward(ctx, f)
	before, now := x.lastWith(f), attempt{settings: f.Version, at: x.Now()}
	if err != nil {
		sent, now.problem, now.at, now.retry = 0, err.Error(), before.at, x.Now().Add(retryAfter)
	} else if sent == 0 {
		now.at = before.at
	}
	if x.last.Store(&now); (before.problem == "") != (now.problem == "") {
		x.Hub.Publish(live.Event{Kind: noun})
	}
	return sent
}

// backlog returns the streams that the server lacks entries of, each starting at the first of those.
func (x *Exporter) backlog(f *Forwarding) (behind []audit.Stream, err error) {
	type cursor struct {
		stream string
		next   int64
	}
	next := map[string]int64{}
	err = store.Each(x.DB, func(c *cursor) []any { return []any{&c.stream, &c.next} }, func(c cursor) error {
		next[c.stream] = c.next
		return nil
	}, `SELECT stream, next FROM audit_cursors WHERE server = ?`, f.Address)
	if err != nil {
		return nil, err
	}
	streams, err := x.streams(f.Site)
	for _, stream := range streams {
		if stream.Start = max(stream.Start, next[stream.ID]); stream.Start < stream.Size {
			behind = append(behind, stream)
		}
	}
	return behind, err
}

// forward moves the cursors only once the server has confirmed the batch.
func (x *Exporter) forward(ctx context.Context, f *Forwarding) (count int64, err error) {
	behind, err := x.backlog(f)
	if err != nil || len(behind) == 0 {
		return 0, err
	}
	var batch []audit.Stream
	for _, stream := range behind {
		if stream.Size = min(stream.Size, stream.Start+maxBatch-count); stream.Start < stream.Size {
			batch, count = append(batch, stream), count+stream.Size-stream.Start
		}
	}
	server, err := x.server(f)
	if err != nil {
		return 0, err
	}
	err = server.Send(ctx, func(send func(syslog.Message) error) (err error) {
		for i := 0; i < len(batch) && err == nil; i++ {
			err = x.each(ctx, batch[i], func(r *record) error {
				text, err := r.fitted()
				if err != nil {
					return err
				}
				return send(syslog.Message{At: r.At, Host: r.Site, App: "deskhand", Kind: r.Action, Text: text})
			})
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	return count, x.DB.Write(func(tx *store.Tx) (err error) {
		for i := 0; i < len(batch) && err == nil; i++ {
			err = tx.Exec(`REPLACE INTO audit_cursors (server, stream, next) VALUES (?, ?, ?)`, f.Address, batch[i].ID, batch[i].Size)
		}
		return err
	})
}

// fitted is the record as JSON in ASCII, with as much of its detail as a receiver takes without cutting the JSON itself.
func (r *record) fitted() ([]byte, error) {
	for {
		text, err := json.Marshal(r, lenient)
		if text = ascii(text); err != nil || len(text) <= syslog.MaxText || r.Detail == "" {
			return text, err
		}
		r.Detail, r.Cut = r.Detail[:min(len(r.Detail)*7/8, syslog.MaxText)], true
	}
}

func ascii(text []byte) []byte {
	escaped := make([]byte, 0, len(text))
	for _, r := range string(text) {
		if r < utf8.RuneSelf {
			escaped = utf8.AppendRune(escaped, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return escaped
}
