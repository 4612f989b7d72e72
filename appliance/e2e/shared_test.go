package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"deskhand/app/core/store"
	. "deskhand/appliance/harness"
)

const (
	get, post, put, patch, del = http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete

	pay100 = `{"amount":"100"}`
)

var work = Object{"body": "Do the work."}

// paying starts a site whose employee calls the tool pay once, of the given action type, and then finishes.
func paying(t *testing.T, action string) *Site {
	t.Parallel()
	s := Start(t, Call("pay", pay100), Say("Finished."))
	s.Tool("pay", action)
	return s
}

func ok(t *testing.T, response Response) Response {
	t.Helper()
	require.Equal(t, http.StatusOK, response.Status, response.Body)
	return response
}

func refused(t *testing.T, status int, response Response) {
	t.Helper()
	require.Equal(t, status, response.Status, response.Body)
}

func rules(s *Site, list ...Object) {
	s.Must(put, "/api/employees/clerk/authority", Object{"rules": list})
}

func awaitNotice(c *Client, kind string) {
	c.T.Helper()
	Until(c.T, func() bool { return slices.Contains(Strings(c.Get("/api/notices").Get("items.#.kind")), kind) },
		func() string { return "no notice " + kind + ": " + c.Get("/api/notices").Body })
}

func awaitReason(c *Client, task, reason string) (view Response) {
	c.T.Helper()
	Until(c.T, func() bool { view = c.Get(task); return view.Get("reason").Str == reason }, func() string { return view.Body })
	return view
}

// awaitTimers waits until the handler of every timer that is due has returned.
func awaitTimers(s *Site) {
	s.T.Helper()
	var due []string
	Until(s.T, func() bool {
		var err error
		due, err = store.All(s.Inner.DB, store.Column[string], `SELECT kind FROM timers WHERE due <= ?`, s.Now().UnixMilli())
		return err == nil && len(due) == 0
	}, func() string { return fmt.Sprint("still due: ", due) })
}

// held is a reply that waits for the test, or for its caller to hang up.
type held struct{ reached, release chan struct{} }

func hold() held { return held{make(chan struct{}, 100), make(chan struct{})} }

func (h held) wait(r *http.Request) bool {
	h.reached <- struct{}{}
	select {
	case <-h.release:
		return true
	case <-r.Context().Done():
		return false
	}
}

func (h held) then(reply Reply) Reply {
	return func(t *Turn) {
		if h.wait(t.Request) {
			reply(t)
		}
	}
}

func dropConnection(w http.ResponseWriter, _ *http.Request) {
	conn, _, _ := w.(http.Hijacker).Hijack()
	conn.Close()
}
