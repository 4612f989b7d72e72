package llm

import (
	"bytes"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/types/model"
)

const (
	maxReplyBytes = 64 << 20
	keepLoaded    = "30m"
)

// ollama speaks the native API. Chat does not go through api.Client, which takes an 8 MB buffer for each call,
// rounds numbers in arguments, drops parts of schemas and reports no error for a stream that just ends.
type ollama struct{}

type ollamaCall struct {
	ID       string `json:"id,omitempty"`
	Function Call   `json:"function"`
}

type ollamaMessage struct {
	Role     string       `json:"role"`
	Content  string       `json:"content"`
	Thinking string       `json:"thinking,omitempty"`
	Calls    []ollamaCall `json:"tool_calls,omitempty"`
	ToolName string       `json:"tool_name,omitempty"`
	CallID   string       `json:"tool_call_id,omitempty"`
}

type ollamaTool struct {
	Type     string `json:"type"`
	Function Spec   `json:"function"`
}

type ollamaRequest struct {
	Model    string          `json:"model"`
	Messages []ollamaMessage `json:"messages,omitempty"`
	Tools    []ollamaTool    `json:"tools,omitempty"`
	Format   jsontext.Value  `json:"format,omitzero"`
	// Truncate and Shift default to true on the server, where they drop old messages silently.
	Truncate  bool   `json:"truncate"`
	Shift     bool   `json:"shift"`
	KeepAlive string `json:"keep_alive"`
	Options   struct {
		Context     int     `json:"num_ctx"`
		Temperature float64 `json:"temperature"`
	} `json:"options"`
}

type ollamaFrame struct {
	Message      ollamaMessage `json:"message"`
	Done         bool          `json:"done"`
	Reason       string        `json:"done_reason"`
	InputTokens  int           `json:"prompt_eval_count"`
	OutputTokens int           `json:"eval_count"`
	Error        string        `json:"error"`
	RemoteHost   string        `json:"remote_host"`
}

// temperature is low because a copied address or amount has one right spelling.
const temperature = 0.1

var errNoRoute = errors.New("HTTP 404: this is not the address of an Ollama server")

var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

func (ollama) send(ctx context.Context, s server, method, path string, body any, read func(io.Reader) error) error {
	var data []byte
	if body != nil {
		var err error
		if data, err = json.Marshal(body, lenient); err != nil {
			return err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, s.url+path, bytes.NewReader(data))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	if s.authorization != "" {
		request.Header.Set("Authorization", s.authorization)
	}
	response, err := s.http.Do(request)
	if err != nil {
		return fromTransport(err)
	}
	defer response.Body.Close()
	answer := io.LimitReader(response.Body, maxReplyBytes)
	if response.StatusCode == http.StatusOK {
		return read(answer)
	}
	message, _ := io.ReadAll(answer) // the status is the error; its text only explains it
	frame := ollamaFrame{Error: string(message)}
	_ = json.Unmarshal(message, &frame)
	if response.StatusCode == http.StatusNotFound && missingWords.MatchString(frame.Error) {
		return &Unavailable{fmt.Errorf("the server does not have the model %s; load it with `deskhand models import` or `ollama pull`", s.Model.Model)}
	}
	if response.StatusCode == http.StatusNotFound {
		return errNoRoute
	}
	return fromAnswer(response.StatusCode, frame.Error)
}

func (o ollama) inspect(ctx context.Context, s server) (facts Facts, err error) {
	var shown api.ShowResponse
	err = o.send(ctx, s, http.MethodPost, "/api/show", map[string]string{"model": s.Model.Model}, func(r io.Reader) error {
		return json.UnmarshalRead(r, &shown, lenient)
	})
	if err != nil && !errors.Is(err, errNoRoute) { // a proxy may pass on nothing but chat
		return facts, err
	}
	if shown.RemoteHost != "" && !s.Remote {
		return facts, forwardsToCloud(s)
	}
	window, _ := shown.ModelInfo[fmt.Sprint(shown.ModelInfo["general.architecture"], ".context_length")].(float64)
	parameters, _ := shown.ModelInfo["general.parameter_count"].(float64)
	return Facts{
		Small:       parameters > 0 && parameters < 5e9,
		Window:      int(window),
		Constrained: len(shown.Capabilities) > 0 && !slices.Contains(shown.Capabilities, model.CapabilityTools),
		mayThink:    slices.Contains(shown.Capabilities, model.CapabilityThinking) || strings.Contains(shown.Template, thinkOpen),
	}, nil
}

func (o ollama) tags(ctx context.Context, s server) (list api.ListResponse, err error) {
	err = o.send(ctx, s, http.MethodGet, "/api/tags", nil, func(r io.Reader) error { return json.UnmarshalRead(r, &list, lenient) })
	return list, err
}

func (o ollama) models(ctx context.Context, s server) (names []string, err error) {
	list, err := o.tags(ctx, s)
	for _, m := range list.Models {
		names = append(names, m.Name)
	}
	return names, err
}

func (o ollama) chat(ctx context.Context, s server, request Request, text *stream) (reply Reply, err error) {
	body := ollamaRequest{Model: s.Model.Model, Format: request.Schema, KeepAlive: keepLoaded, Messages: make([]ollamaMessage, len(request.Messages))}
	body.Options.Context, body.Options.Temperature = s.Window, temperature
	for i, m := range request.Messages {
		body.Messages[i] = ollamaMessage{Role: m.Role, Content: m.Content, ToolName: m.Answers.Name, CallID: m.Answers.ID}
		for _, call := range m.Calls {
			body.Messages[i].Calls = append(body.Messages[i].Calls, ollamaCall{ID: call.ID, Function: call})
		}
	}
	for _, spec := range request.Tools {
		body.Tools = append(body.Tools, ollamaTool{Type: "function", Function: spec})
	}
	err = o.send(ctx, s, http.MethodPost, "/api/chat", &body, func(r io.Reader) error {
		for frames := jsontext.NewDecoder(r, lenient); ; {
			var frame ollamaFrame
			if err := json.UnmarshalDecode(frames, &frame); err != nil {
				return errors.Join(errCut, ctx.Err())
			}
			if frame.Error != "" {
				return fromAnswer(http.StatusOK, frame.Error)
			}
			if frame.RemoteHost != "" && !s.Remote {
				return forwardsToCloud(s)
			}
			text.add(frame.Message.Content, frame.Message.Thinking != "")
			for _, call := range frame.Message.Calls {
				reply.Calls = append(reply.Calls, call.Function)
			}
			if frame.Done {
				reply.InputTokens, reply.OutputTokens = frame.InputTokens, frame.OutputTokens
				_, _ = io.Copy(io.Discard, r) // reaching the end lets the connection be used again
				return fromFinish(frame.Reason)
			}
		}
	})
	return reply, err
}
