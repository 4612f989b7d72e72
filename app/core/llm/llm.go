// Package llm is the one way to a model. It hides the server's protocol, fails over between servers,
// and returns a reply only when it is whole.
package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"deskhand/app/core/connection"
	"deskhand/app/core/egress"
	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/store"
	"deskhand/app/core/vault"
)

// The roles of a message.
const (
	System    = "system"
	User      = "user"
	Assistant = "assistant"
	Tool      = "tool"
)

// Message is one part of a conversation. A tool's result names the one call that it answers.
type Message struct {
	Role    string
	Content string
	Calls   []Call
	Answers Call
}

// Call is a model's request to use a tool.
type Call struct {
	ID        string          `json:"-"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

// Spec describes a tool to a model.
type Spec struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
	// Starts gives, for some text arguments, a pattern for how they begin when output is constrained. A model that
	// would rather write an object there otherwise writes it inside the quotation marks that the schema forces on it.
	Starts map[string]string `json:"-"`
}

// Request is a conversation for the model to continue.
type Request struct {
	Messages []Message
	Tools    []Spec
	Level    label.Level
	// Task is set when the request continues a task's conversation. History then gives all of that conversation,
	// with what compaction has taken out of Messages. From one request to the next it only grows.
	Task    store.ID
	History func() []Message
	// Constrain forces the reply into the tools' schemas, as a repair.
	Constrain bool
	// Cite, where the reply is constrained, admits only an answer that ends by citing one of these numbers.
	Cite []int
	// Draft is given the whole answer so far, each time that it grows or starts again.
	Draft func(text string)
	// Schema, in a request with no tools, admits only a reply that is JSON of this shape.
	Schema json.RawMessage
}

// Reply is a complete turn, without the model's reasoning.
type Reply struct {
	Text                      string
	Calls                     []Call
	InputTokens, OutputTokens int
	// Digest names the weights and template that answered. It is empty where the server does not tell.
	Digest string
}

// ErrOverflow means that the conversation and its reply do not fit the model's window.
var ErrOverflow = errors.New("the conversation does not fit the model's window")

// Unavailable means that no server can take the request now. Work waits.
type Unavailable struct{ Cause error }

func (u *Unavailable) Error() string { return u.Cause.Error() }

// protocol speaks to one kind of server.
type protocol interface {
	inspect(ctx context.Context, s server) (Facts, error)
	chat(ctx context.Context, s server, request Request, text *stream) (Reply, error)
	models(ctx context.Context, s server) ([]string, error)
	digest(ctx context.Context, s server) string
	embed(ctx context.Context, s server, texts []string) ([][]float32, error)
}

var protocols = map[string]protocol{connection.Ollama: ollama{}, connection.OpenAI: openAI{}}

// server is one address of a connection, ready to be called.
type server struct {
	*connection.Model
	Facts
	url           string
	authorization string
	http          *http.Client
	secrets       *vault.Use
}

// Client calls models.
type Client struct {
	local, remote *http.Client
	vault         *vault.Vault
	chatting      atomic.Int32
	known         sync.Map // by connection id and address: *knowledge
	checkups      sync.Map
	filters       []Filter
}

// New returns a client whose every connection passes the allow-list.
func New(guard *egress.Guard, secrets *vault.Vault) *Client {
	return &Client{local: guard.Client(egress.Options{Private: true}), remote: guard.Client(egress.Options{}), vault: secrets}
}

const (
	attempts   = 3
	retryPause = 200 * time.Millisecond
)

func (c *Client) chat(ctx context.Context, m *connection.Model, request Request) (reply Reply, err error) {
	for attempt := 1; ; attempt++ {
		err = c.onAnyServer(ctx, m, func(s server) (err error) {
			reply, err = c.chatOn(ctx, s, request)
			return err
		})
		if err == nil || isDown(err) || isFinal(ctx, err) {
			return reply, err
		}
		if attempt == attempts {
			return reply, fault.New(http.StatusBadGateway, "The model failed %d times in a row: %v", attempts, err)
		}
		select {
		case <-ctx.Done():
			return reply, ctx.Err()
		case <-time.After(time.Duration(attempt) * retryPause):
		}
	}
}

func (c *Client) chatOn(ctx context.Context, s server, request Request) (Reply, error) {
	c.chatting.Add(1)
	defer c.chatting.Add(-1)
	known := c.knowledgeOf(s.Model, s.url)
	text := &stream{show: request.Draft, held: known.mayLeakReasoning(s.Facts)}
	if text.constrained = len(request.Tools) > 0 && (s.Constrained || request.Constrain); text.constrained {
		request = constrain(request)
	}
	text.publish("")
	digest := known.digestOf(ctx, s)
	reply, err := protocols[s.Kind].chat(ctx, s, request, text)
	if err != nil {
		return Reply{}, err
	}
	known.learn(text.strayTag)
	reply.Digest = digest
	if reply.Text = text.answer(); text.constrained {
		return fromConstrained(reply), nil
	}
	return reply, nil
}

func isDown(err error) bool {
	_, down := errors.AsType[*Unavailable](err)
	return down
}

func isFinal(ctx context.Context, err error) bool {
	return ctx.Err() != nil || errors.Is(err, ErrOverflow) || fault.Public(err) != nil
}

// onAnyServer tries a connection's servers until one does the work. Work waits only when all of them are down.
func (c *Client) onAnyServer(ctx context.Context, m *connection.Model, work func(server) error) (failure error) {
	for _, address := range c.bestFirst(m) {
		s, err := c.server(ctx, m, address)
		if err == nil {
			err = work(s)
		}
		if err == nil || isFinal(ctx, err) {
			return err
		}
		c.knowledgeOf(m, address).forget()
		// A server may quote the key that it refuses.
		hidden := errors.New(s.secrets.Hide(err.Error()))
		if !isDown(err) {
			failure = hidden
		} else if failure == nil || isDown(failure) {
			failure = &Unavailable{fmt.Errorf("%s: %w", address, hidden)}
		}
	}
	return failure
}
