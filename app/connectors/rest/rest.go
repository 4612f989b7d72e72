// Package rest calls a service over HTTP: it signs in, keeps to throttling, and tells what became of a request that failed.
package rest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"deskhand/app/formats/text"
)

const (
	patience       = time.Minute
	maxAnswerBytes = 32 << 20
	// A throttled read is tried this often while each wait is short.
	tries       = 3
	shortWait   = 3 * time.Second
	usualWait   = 2 * time.Second
	longestWait = time.Hour
)

// ErrLater wraps an error after which nothing has changed, and a later try may work.
// A write's error that is neither this nor a [Refusal] leaves its outcome unknown.
var ErrLater = errors.New("the service cannot be used just now")

// Later marks an error with [ErrLater].
func Later(err error) error { return fmt.Errorf("%w: %w", ErrLater, err) }

// Refusal is a no that changed nothing, and that a repeat would get again.
type Refusal struct {
	// Status is zero when the request was not made.
	Status  int
	Message string
}

func (r *Refusal) Error() string { return r.Message }

// Refuse returns a refusal with no status.
func Refuse(format string, args ...any) error { return &Refusal{Message: fmt.Sprintf(format, args...)} }

// StatusOf is the status of a refusal, and zero for any other error.
func StatusOf(err error) int {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.Status
	}
	return 0
}

// Gone reports whether the service has no such thing.
func Gone(err error) bool {
	return StatusOf(err) == http.StatusNotFound || StatusOf(err) == http.StatusGone
}

// Link is the way out.
type Link struct {
	// Writes must use each connection once, since net/http replays a request when a reused one drops.
	Reads, Writes *http.Client
	Now           func() time.Time
}

// Credential gives the header Authorization. stale is one that the service has just refused, or empty.
type Credential func(ctx context.Context, stale string) (string, error)

// Client calls one service. It must not be copied once used.
type Client struct {
	Link
	// Base is what addresses are resolved against. The credential goes to no other host.
	Base       string
	Credential Credential
	// Explain gives the message in the body of an error, and whether it tells of throttling under another status than 429.
	Explain func(body []byte) (message string, throttled bool)
	// Turns, if set, has room for as many requests as may run at once.
	Turns chan struct{}

	quietUntil atomic.Int64
}

// Request is one call.
type Request struct {
	// Address is a path that is added to the base, or a whole URL that the service gave.
	Method, Address string
	// Write marks a request that changes something. It is never repeated here.
	Write  bool
	Header http.Header
	// Body is sent as it is if it is bytes, and otherwise as JSON.
	Body any
}

// JSON makes a request and decodes its answer.
func JSON[T any](ctx context.Context, c *Client, r Request) (value T, err error) {
	data, err := c.Do(ctx, r)
	if err != nil {
		return value, err
	}
	if err = json.Unmarshal(data, &value); err != nil && !r.Write {
		err = Refuse("the answer from %s is not the expected JSON; check the address", c.Base)
	}
	return value, err
}

// Do makes a request, and returns the body of a 2xx answer.
func (c *Client) Do(ctx context.Context, r Request) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if c.Turns != nil {
		select {
		case c.Turns <- struct{}{}:
			defer func() { <-c.Turns }()
		case <-ctx.Done():
			return nil, Later(ctx.Err())
		}
	}
	if c.Now().UnixNano() < c.quietUntil.Load() {
		return nil, errThrottled
	}
	for try, stale := 1, ""; ; try++ {
		credential, err := c.Credential(ctx, stale)
		if err != nil {
			return nil, err
		}
		got, err := c.send(ctx, r, credential)
		if err != nil || got.status/100 == 2 {
			return got.body, err
		}
		message, throttled := c.Explain(got.body)
		_, secret, _ := strings.Cut(credential, " ")
		message = strings.TrimSpace(fmt.Sprintf("HTTP %d %s", got.status, text.Prefix(strings.ReplaceAll(message, secret, "[secret]"), 300)))
		switch {
		case got.status == http.StatusUnauthorized && stale == "":
			stale = credential
		case got.status == http.StatusTooManyRequests || throttled:
			if err := c.wait(ctx, got.retryAfter, !r.Write && try < tries); err != nil {
				return nil, err
			}
		case got.status/100 == 5 && r.Write:
			return nil, errors.New(message)
		case got.status/100 == 5:
			return nil, Later(errors.New(message))
		default:
			return nil, &Refusal{Status: got.status, Message: message}
		}
	}
}

var errThrottled = Later(errors.New("it asked for fewer requests"))

// wait sits a short wait out. For any other, it keeps every request back until the time that the service named.
func (c *Client) wait(ctx context.Context, retryAfter string, mayRepeat bool) error {
	wait := usualWait
	if seconds, err := strconv.ParseFloat(retryAfter, 64); err == nil && seconds >= 0 {
		wait = time.Duration(min(seconds, longestWait.Seconds()) * float64(time.Second))
	} else if at, err := http.ParseTime(retryAfter); err == nil {
		wait = min(at.Sub(c.Now()), longestWait)
	}
	if !mayRepeat || wait > shortWait {
		c.quietUntil.Store(c.Now().Add(wait).UnixNano())
		return errThrottled
	}
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return Later(ctx.Err())
	}
}

type answer struct {
	status     int
	retryAfter string
	body       []byte
}

func (c *Client) send(ctx context.Context, r Request, credential string) (got answer, err error) {
	var connected atomic.Bool
	request, err := c.build(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}), r)
	if err != nil {
		return got, Refuse("%v", err)
	}
	request.Header.Set("Authorization", credential)
	client := c.Reads
	if r.Write {
		client = c.Writes
	}
	response, err := client.Do(request)
	if err == nil {
		defer response.Body.Close()
		got = answer{status: response.StatusCode, retryAfter: response.Header.Get("Retry-After")}
		got.body, err = io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes+1))
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	switch {
	case err != nil && r.Write && connected.Load():
		return got, fmt.Errorf("no answer came: %w", err)
	case err != nil:
		return got, Later(err)
	case len(got.body) > maxAnswerBytes && !r.Write:
		return got, Refuse("the answer is larger than %d MB", maxAnswerBytes>>20)
	}
	return got, nil
}

func (c *Client) build(ctx context.Context, r Request) (request *http.Request, err error) {
	address := r.Address
	if strings.HasPrefix(address, "/") {
		address = strings.TrimRight(c.Base, "/") + address
	}
	body, raw := r.Body.([]byte)
	if !raw && r.Body != nil {
		if body, err = json.Marshal(r.Body); err != nil {
			return nil, err
		}
	}
	if request, err = http.NewRequestWithContext(ctx, r.Method, address, bytes.NewReader(body)); err != nil {
		return nil, err
	}
	if base, err := url.Parse(c.Base); err != nil || base.Scheme != request.URL.Scheme || !strings.EqualFold(base.Host, request.URL.Host) {
		return nil, fmt.Errorf("the service pointed to another host, %s", request.URL.Host)
	}
	request.Header.Set("User-Agent", "Deskhand")
	if r.Body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	maps.Copy(request.Header, r.Header)
	return request, nil
}
