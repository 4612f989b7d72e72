package llm

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/openai/openai-go/v3"

	"deskhand/app/core/connection"
	"deskhand/app/core/fault"
	"deskhand/app/core/label"
)

const (
	// textsAtOnce is small, because a search's own text queues behind the request that the server is working on.
	textsAtOnce  = 8
	embedTimeout = 2 * time.Minute
	// While a chat runs, a backlog rests this many times as long as it worked, and so takes a fifth of the machine.
	restFactor = 4
	restStep   = 20 * time.Millisecond
	// No model's window is too small for a text of this many bytes.
	shortText = 64
)

// Embed returns a vector for each text, by the connection's embedding model. A text that is longer than that model's
// window stands for its beginning. Several texts are a backlog, which gives way to chats; one text never waits.
// The error is [Unavailable], a refusal to show, or ctx's own.
func (c *Client) Embed(ctx context.Context, m *connection.Model, level label.Level, texts []string) ([][]float32, error) {
	if !m.Receives(level) {
		return nil, fault.Forbidden("The text is %s, which the model connection %s may not receive.", level, m.Name)
	}
	for _, filter := range c.filters {
		texts = filter.Texts(m, texts)
	}
	return c.embed(ctx, m, texts)
}

func (c *Client) embed(ctx context.Context, m *connection.Model, texts []string) ([][]float32, error) {
	if m.EmbeddingModel == "" {
		return nil, fault.Invalid("embedding_model", "the model connection %s has none", m.Name)
	}
	embedder := m.Embedder()
	vectors := make([][]float32, 0, len(texts))
	for some := range slices.Chunk(texts, textsAtOnce) {
		started := time.Now()
		err := c.onAnyServer(ctx, embedder, func(s server) error {
			found, err := embedOn(ctx, s, some)
			if err == nil {
				vectors = append(vectors, found...)
			}
			return err
		})
		if err == nil && len(texts) > 1 {
			err = c.giveWay(ctx, restFactor*time.Since(started))
		}
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case isDown(err) || fault.Public(err) != nil:
			return nil, err
		case err != nil:
			return nil, fault.New(http.StatusBadGateway, "The embedding model failed: %v", err)
		}
	}
	return vectors, nil
}

// giveWay waits while a chat is running, for at most the given time.
func (c *Client) giveWay(ctx context.Context, most time.Duration) error {
	for until := time.Now().Add(most); c.chatting.Load() > 0 && time.Now().Before(until); {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(restStep):
		}
	}
	return nil
}

// embedOn shortens a text that the server will not, since not every server can be asked to.
func embedOn(ctx context.Context, s server, texts []string) ([][]float32, error) {
	limited, cancel := context.WithTimeout(ctx, embedTimeout)
	defer cancel()
	vectors, err := protocols[s.Kind].embed(limited, s, texts)
	switch {
	case errors.Is(err, ErrOverflow) && len(texts) > 1:
		first, err := embedOn(ctx, s, texts[:len(texts)/2])
		if err != nil {
			return nil, err
		}
		rest, err := embedOn(ctx, s, texts[len(texts)/2:])
		return append(first, rest...), err
	case errors.Is(err, ErrOverflow) && len(texts[0]) > shortText:
		return embedOn(ctx, s, []string{strings.ToValidUTF8(texts[0][:len(texts[0])*2/3], "")})
	case err != nil:
		return nil, err
	case len(vectors) != len(texts) || slices.ContainsFunc(vectors, func(v []float32) bool { return len(v) == 0 || len(v) != len(vectors[0]) }):
		return nil, fmt.Errorf("%s did not give one vector for each text", s.Model.Model)
	}
	return vectors, nil
}

func (o ollama) embed(ctx context.Context, s server, texts []string) ([][]float32, error) {
	var answer struct {
		Embeddings [][]float32 `json:"embeddings"`
	}
	body := map[string]any{"model": s.Model.Model, "input": texts, "truncate": true, "keep_alive": keepLoaded}
	err := o.send(ctx, s, http.MethodPost, "/api/embed", body, func(r io.Reader) error { return json.UnmarshalRead(r, &answer, lenient) })
	return answer.Embeddings, err
}

func (o openAI) embed(ctx context.Context, s server, texts []string) ([][]float32, error) {
	service := openai.NewEmbeddingService(o.options(s)...)
	answer, err := service.New(ctx, openai.EmbeddingNewParams{
		Model: s.Model.Model, Input: openai.EmbeddingNewParamsInputUnion{OfArrayOfStrings: texts}, EncodingFormat: openai.EmbeddingNewParamsEncodingFormatFloat,
	})
	if err != nil {
		return nil, o.classify(err)
	}
	vectors := make([][]float32, len(answer.Data))
	for _, item := range answer.Data {
		if item.Index < 0 || item.Index >= int64(len(vectors)) {
			return nil, fmt.Errorf("the server gave a vector for text %d of %d", item.Index, len(texts))
		}
		vectors[item.Index] = make([]float32, len(item.Embedding))
		for i, value := range item.Embedding {
			vectors[item.Index][i] = float32(value)
		}
	}
	return vectors, nil
}
