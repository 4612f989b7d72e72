package harness

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/ollama/ollama/api"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Turn is one chat request to the scripted model, and the way to answer it.
type Turn struct {
	api.ChatRequest
	Raw     string
	Request *http.Request
	Writer  http.ResponseWriter
}

// Reply answers a turn.
type Reply func(*Turn)

// Frame sends one line of the stream.
func (t *Turn) Frame(line string) {
	_, _ = io.WriteString(t.Writer, line+"\n") // a caller that hung up is part of some tests
	t.Writer.(http.Flusher).Flush()
}

// Text sends a part of the answer.
func (t *Turn) Text(chunk string) {
	quoted, _ := json.Marshal(chunk) // a string always encodes
	t.Frame(`{"message":{"role":"assistant","content":` + string(quoted) + `},"done":false}`)
}

// Done ends the stream properly. Each turn costs 100 tokens in and 10 out.
func (t *Turn) Done() {
	t.Frame(`{"message":{"role":"assistant","content":""},"done":true,"done_reason":"stop","prompt_eval_count":100,"eval_count":10}`)
}

// Step counts the model's earlier turns in the conversation.
func (t *Turn) Step() (n int) {
	for _, m := range t.Messages {
		if m.Role == "assistant" {
			n++
		}
	}
	return n
}

// Last is the newest message's text.
func (t *Turn) Last() string { return t.Messages[len(t.Messages)-1].Content }

// Say answers with text, in the given chunks.
func Say(chunks ...string) Reply {
	return func(t *Turn) {
		for _, chunk := range chunks {
			t.Text(chunk)
		}
		t.Done()
	}
}

// CallFrame is the frame of one tool call.
func CallFrame(name, arguments string) string {
	return fmt.Sprintf(`{"message":{"role":"assistant","content":"","tool_calls":[{"function":{"name":%q,"arguments":%s}}]},"done":false}`, name, arguments)
}

// Call answers with tool calls, given as pairs of a name and its arguments' JSON.
func Call(pairs ...string) Reply {
	return func(t *Turn) {
		for pair := range slices.Chunk(pairs, 2) {
			t.Frame(CallFrame(pair[0], pair[1]))
		}
		t.Done()
	}
}

// Steps gives the nth reply at a conversation's nth turn, and the last one from then on.
func Steps(replies ...Reply) Reply {
	return func(t *Turn) { replies[min(t.Step(), len(replies)-1)](t) }
}

// Server is an HTTP server on loopback that can go down and come back at the same address.
type Server struct {
	URL     string
	t       testing.TB
	handler http.Handler
	running *httptest.Server
}

// Serve starts a server that ends with the test.
func Serve(t testing.TB, handler http.Handler) *Server {
	s := &Server{URL: "http://" + ReserveAddress(t), t: t, handler: handler}
	s.Up()
	t.Cleanup(s.Down)
	return s
}

// Host is the server's host:port.
func (s *Server) Host() string { return s.URL[len("http://"):] }

// Down stops the server.
func (s *Server) Down() {
	s.running.CloseClientConnections()
	s.running.Close()
}

// Up starts it, at the address that it had before.
func (s *Server) Up() {
	listener, err := new(net.ListenConfig).Listen(s.t.Context(), "tcp", s.Host())
	require.NoError(s.t, err)
	s.running = &httptest.Server{Listener: listener, Config: &http.Server{Handler: s.handler, ReadHeaderTimeout: patience}}
	s.running.Start()
}

// ModelDigest is what the scripted server lists for its model.
const ModelDigest = "5c21f0ed5c21f0ed5c21f0ed5c21f0ed5c21f0ed5c21f0ed5c21f0ed5c21f0ed"

// Model is a scripted server that speaks Ollama's protocol. It reads requests with Ollama's own types.
type Model struct {
	*Server
	mu     sync.Mutex
	script Reply
	shown  string
	turns  []*Turn

	embedder Embedder
	embedded []string
}

// NewModel starts a model that supports tools.
func NewModel(t testing.TB, script Reply) *Model {
	m := &Model{script: script, embedder: Meanings(), shown: `{"capabilities":["completion","tools"]}`}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /api/show", func(w http.ResponseWriter, _ *http.Request) {
		m.mu.Lock()
		defer m.mu.Unlock()
		_, _ = io.WriteString(w, m.shown)
	})
	mux.HandleFunc("GET /api/tags", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"models":[{"name":"scripted","digest":"`+ModelDigest+`"}]}`)
	})
	mux.HandleFunc("POST /api/chat", func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		turn := &Turn{Raw: string(body), Request: r, Writer: w}
		if err != nil || !assert.NoError(t, json.Unmarshal(body, &turn.ChatRequest), "Ollama would refuse %s", body) {
			return
		}
		m.mu.Lock()
		m.turns = append(m.turns, turn)
		script := m.script
		m.mu.Unlock()
		script(turn)
	})
	mux.HandleFunc("POST /api/embed", m.serveEmbed)
	m.Server = Serve(t, mux)
	return m
}

// Script replaces the model's script.
func (m *Model) Script(script Reply) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script = script
}

// Show replaces what the model says of itself.
func (m *Model) Show(json string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.shown = json
}

// Turns returns every chat request so far.
func (m *Model) Turns() []*Turn {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.turns)
}

// Scripted returns the model's present script, for another to fall back on.
func (m *Model) Scripted() Reply {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.script
}
