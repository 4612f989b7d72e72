package harness

import (
	"io"
	"net/http"
	"slices"
	"sync"
	"testing"
)

// Received is one request that reached the system.
type Received struct {
	Method, URI, Body string
	Header            http.Header
}

// System stands in for a company's system: it records each request before it answers.
type System struct {
	*Server
	mu       sync.Mutex
	answer   http.HandlerFunc
	received []Received
}

// NewSystem starts a system that answers 200 to everything.
func NewSystem(t testing.TB) *System {
	s := &System{answer: func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"ok":true}`) }}
	s.Server = Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		s.mu.Lock()
		s.received = append(s.received, Received{Method: r.Method, URI: r.RequestURI, Body: string(body), Header: r.Header})
		answer := s.answer
		s.mu.Unlock()
		answer(w, r)
	}))
	return s
}

// Answer replaces how the system answers.
func (s *System) Answer(answer http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answer = answer
}

// Received returns every request so far.
func (s *System) Received() []Received {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.received)
}

// Bodies returns the body of every request so far.
func (s *System) Bodies() []string {
	bodies := []string{}
	for _, request := range s.Received() {
		bodies = append(bodies, request.Body)
	}
	return bodies
}
