// Package resttest holds what the fakes of services share: tokens, and the mishaps that a test can order.
package resttest

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
)

// Mishap takes the place of the service for one request.
type Mishap func(w http.ResponseWriter, r *http.Request, service http.Handler)

// Lost has the service do the work, and drops the connection before the answer.
func Lost(_ http.ResponseWriter, r *http.Request, service http.Handler) {
	service.ServeHTTP(httptest.NewRecorder(), r)
	panic(http.ErrAbortHandler)
}

// Answer gives a status and a body, with Retry-After unless that is empty, and does no work.
func Answer(status int, retryAfter, body string) Mishap {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		if retryAfter != "" {
			w.Header().Set("Retry-After", retryAfter)
		}
		http.Error(w, body, status)
	}
}

type order struct {
	pattern string
	mishap  Mishap
}

// Front stands before a service. It counts requests, and lets some go wrong.
type Front struct {
	Service http.Handler

	mu       sync.Mutex
	orders   []order
	requests []string
}

func matches(request, pattern string) bool {
	method, end, _ := strings.Cut(pattern, " ")
	return strings.HasPrefix(request, method+" ") && strings.HasSuffix(request, end)
}

// Next orders mishaps for the next requests that have a method and, if one follows it, a path's end: "POST /events".
func (f *Front) Next(pattern string, mishaps ...Mishap) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, mishap := range mishaps {
		f.orders = append(f.orders, order{pattern, mishap})
	}
}

// Count tells how many requests have matched a pattern.
func (f *Front) Count(pattern string) (n int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, request := range f.requests {
		if matches(request, pattern) {
			n++
		}
	}
	return n
}

func (f *Front) take(request string) Mishap {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.requests = append(f.requests, request)
	for i, o := range f.orders {
		if matches(request, o.pattern) {
			f.orders = append(f.orders[:i], f.orders[i+1:]...)
			return o.mishap
		}
	}
	return nil
}

func (f *Front) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if mishap := f.take(r.Method + " " + r.URL.Path); mishap != nil {
		mishap(w, r, f.Service)
	} else {
		f.Service.ServeHTTP(w, r)
	}
}

// Tokens are those that a fake has given out.
type Tokens struct{ subjects sync.Map }

// Grant answers a sign-in with a new token.
func (t *Tokens) Grant(w http.ResponseWriter, subject string) {
	token := rand.Text()
	t.subjects.Store("Bearer "+token, subject)
	Write(w, http.StatusOK, map[string]any{"access_token": token, "token_type": "Bearer", "expires_in": 3599})
}

// Subject is whom a request's token was given to, or empty.
func (t *Tokens) Subject(r *http.Request) string {
	found, _ := t.subjects.Load(r.Header.Get("Authorization"))
	subject, _ := found.(string)
	return subject
}

// Revoke ends every token.
func (t *Tokens) Revoke() { t.subjects.Clear() }

// Write answers with JSON.
func Write(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // a caller that hung up is part of some tests
}
