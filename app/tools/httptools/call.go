package httptools

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/net/html/charset"

	"deskhand/app/core/egress"
	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/tool"
	"deskhand/app/formats/text"
)

const maxAnswerBytes = 16 << 20

type caller struct {
	*feature
	*Endpoint
	host  string
	files []string
}

type answer struct {
	status int
	body   string
}

func (c caller) run(ctx context.Context, call tool.Call, arguments json.RawMessage) (tool.Result, error) {
	effect, err := c.describe(arguments)
	if err != nil {
		return tool.Result{}, err
	}
	body, err := c.withFiles(call, effect.Content)
	if err != nil {
		return tool.Result{}, fmt.Errorf("%w: %w", tool.ErrNotSent, err)
	}
	key := ""
	if c.Action.Changes() {
		key = call.Key
	}
	got, err := c.send(ctx, c.Method, strings.TrimPrefix(effect.Target, c.Method+" "), body, key)
	if err != nil {
		return tool.Result{}, err
	}
	succeeded, refused := got.status/100 == 2, got.status/100 == 4
	if c.Action.Changes() && !succeeded && !refused {
		// Both a server error and a redirect may follow work that was done.
		if len(c.Teams) > 0 || c.Level.Above(label.Internal) {
			got.body = "" // an error carries no label, so it carries nothing that needs one
		}
		return tool.Result{}, errors.New(strings.TrimSpace(fmt.Sprintf("%s answered HTTP %d %s", c.host, got.status, text.Head(got.body, 300))))
	}
	result := tool.Result{Text: strings.TrimSpace(fmt.Sprintf("HTTP %d\n%s", got.status, got.body)), Failed: !succeeded, Label: label.Label{Level: c.Level}}
	if len(c.Teams) > 0 {
		result.Label.Sources = []label.Source{{Host: c.host, Teams: c.Teams}}
	}
	return result, nil
}

// lookUp trusts only a yes: a write that is not found may still be on its way.
func (c caller) lookUp(ctx context.Context, call tool.Call, _ json.RawMessage) (bool, error) {
	got, err := c.send(ctx, http.MethodGet, strings.ReplaceAll(c.LookupURL, keyPlaceholder, call.Key), nil, "")
	return got.status == http.StatusOK, err
}

// send makes one request. A write, which has a key, goes on a connection of its own.
func (c caller) send(ctx context.Context, method, address string, body []byte, key string) (answer, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(c.Timeout)*time.Second)
	defer cancel()
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return answer{}, fault.Invalid("arguments", "do not make a valid address")
	}
	request.Header.Set("User-Agent", "Deskhand")
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	secrets, client := c.Vault.Use(), c.reads
	for name, value := range c.Headers {
		if value, err = secrets.Header(value); err != nil {
			return answer{}, err
		}
		request.Header.Set(name, value)
	}
	if key != "" {
		request.Header.Set("Idempotency-Key", key)
		client = c.writes
	}
	response, err := client.Do(request)
	if err != nil {
		return answer{}, classify(err, connected.Load())
	}
	defer response.Body.Close()
	return answer{status: response.StatusCode, body: secrets.Hide(readBody(response))}, nil
}

func classify(err error, connected bool) error {
	if refusal, ok := errors.AsType[*egress.Refusal](err); ok {
		return fault.Forbidden("Nothing was sent: %v.", refusal)
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	if !connected {
		return fmt.Errorf("%w: %w", tool.ErrNotSent, err)
	}
	return fmt.Errorf("no answer came: %w", err)
}

// readBody never fails, since the status has already said what happened.
func readBody(response *http.Response) string {
	var body io.Reader = response.Body
	_, parameters, _ := mime.ParseMediaType(response.Header.Get("Content-Type")) // with none, the bytes speak for themselves
	if declared, name := charset.Lookup(parameters["charset"]); declared != nil && name != "utf-8" {
		body = declared.NewDecoder().Reader(body)
	}
	data, err := io.ReadAll(io.LimitReader(body, maxAnswerBytes+1))
	if err != nil {
		return "[The answer broke off, so it is not shown.]"
	}
	if len(data) > maxAnswerBytes {
		return fmt.Sprintf("[The answer is larger than %d MB, so it is not shown. Ask for less.]", maxAnswerBytes>>20)
	}
	decoded, err := text.Decode(data)
	if err != nil {
		return fmt.Sprintf("[The answer is %d bytes that cannot be read as text.]", len(data))
	}
	return decoded
}
