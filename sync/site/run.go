package site

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"deskhand/app/core/fault"
	"deskhand/app/core/live"
	"deskhand/sync/bundle"
)

const (
	// look is how often the log is checked for news, and heartbeat how often a quiet site still calls, which also fetches policy.
	look      = 2 * time.Second
	heartbeat = 30 * time.Second
	// exchangeTimeout ends a call over a link that has died, or that is too slow for a batch of this size.
	exchangeTimeout = 2 * time.Minute
	smallestBatch   = 100
)

// Run keeps the hub up to date until ctx ends.
func (l *Link) Run(ctx context.Context) error {
	running, ctx := errgroup.WithContext(ctx)
	if l.Drop != nil {
		running.Go(func() error { return l.Drop.Watch(ctx, l.Import, func() { l.Hub.Publish(live.Event{Kind: noun}) }) })
		running.Go(func() error { l.dropFiles(ctx); return nil })
	}
	var last time.Time
	for pause, woken := time.Duration(0), true; ctx.Err() == nil; {
		var tick <-chan time.Time
		if s := l.state.Load(); s.Hub != "" {
			size, _ := l.size() // a fault shows in the exchange
			behind := size > s.Acknowledged && !s.Diverged && !s.Revoked
			if quiet := time.Since(last); woken || quiet >= heartbeat || behind && quiet >= pause {
				if pause = min(2*pause+time.Second, heartbeat); l.CatchUp(ctx) == nil {
					pause = 0
				}
				last = time.Now()
			}
			tick = time.After(look)
		}
		select {
		case <-ctx.Done():
		case <-tick:
			woken = false
		case <-l.wake:
			woken = true
		}
	}
	return running.Wait()
}

// CatchUp sends all that the hub lacks of the log as it is now.
func (l *Link) CatchUp(ctx context.Context) error {
	l.talking.Lock()
	defer l.talking.Unlock()
	total, err := l.size()
	for more := true; more && err == nil; {
		before := l.state.Load().Acknowledged
		_, err = l.exchange(ctx, l.batch, total)
		s := l.state.Load()
		more = s.sending() && s.Acknowledged < total && s.Acknowledged != before
	}
	if err != nil && fault.Public(err) == nil && ctx.Err() == nil {
		slog.Error("cannot sync", "cause", err)
		err = fault.ErrHidden
	}
	problem := ""
	if err != nil {
		problem = err.Error()
	}
	if *l.problem.Swap(&problem) != problem {
		l.Hub.Publish(live.Event{Kind: noun})
	}
	return err
}

// exchange makes one call. unknown is set when it failed, and the hub may have taken it all the same.
func (l *Link) exchange(ctx context.Context, count, total int64) (unknown bool, err error) {
	s := l.state.Load()
	if !s.sending() {
		return false, errNoHub
	}
	if s.Hub == "" {
		return false, fault.Conflict("This site has no address for a hub, so it syncs by file alone.")
	}
	frame, _, err := l.upload(s.Acknowledged, count, total, func(int64) (bundle.Sections, error) { return l.report(s.Held) })
	if err != nil {
		return false, err
	}
	client, err := l.client(s)
	if err != nil {
		return false, err
	}
	var sent atomic.Bool
	ctx, cancel := context.WithTimeout(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteHeaders: func() { sent.Store(true) }}), exchangeTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.Hub+bundle.Path, bytes.NewReader(frame))
	if err != nil {
		return false, err
	}
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		if sent.Load() {
			l.batch = max(l.batch/2, smallestBatch) // so that a poor link still gets somewhere
		}
		return sent.Load(), fault.New(http.StatusBadGateway, "The hub cannot be reached: %v", failure.Err)
	}
	defer response.Body.Close()
	l.lockedOut.Store(response.StatusCode == http.StatusForbidden && strings.HasPrefix(response.Header.Get("Content-Type"), "text/plain"))
	if response.StatusCode != http.StatusOK {
		return response.StatusCode >= http.StatusInternalServerError, l.refusal(response)
	}
	l.batch = min(2*l.batch, bundle.MaxEntries)
	answer, err := bundle.One(response.Body)
	if err != nil {
		return true, fault.New(http.StatusBadGateway, "The hub's answer could not be read: %v", err)
	}
	if err = l.receive(answer, true); errors.Is(err, bundle.ErrElsewhere) {
		err = fault.New(http.StatusBadGateway, "The hub's answer is for another site.")
	}
	l.lockedOut.Store(errors.Is(err, bundle.ErrStranger))
	return true, err
}

func (l *Link) refusal(response *http.Response) error {
	if response.StatusCode == http.StatusRequestEntityTooLarge {
		l.batch = max(l.batch/2, smallestBatch) // a proxy's limit
	}
	said := "Check that the address is a Deskhand hub's."
	if strings.HasPrefix(response.Header.Get("Content-Type"), "text/plain") {
		text, _ := io.ReadAll(io.LimitReader(response.Body, 500)) // what came is enough
		said = strings.ToValidUTF8(strings.TrimSpace(string(text)), "")
	}
	status := http.StatusBadGateway
	if response.StatusCode == http.StatusForbidden {
		status = http.StatusConflict
	}
	return fault.New(status, "The hub answered %d. %s", response.StatusCode, said)
}
