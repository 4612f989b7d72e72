package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/shared"
)

// openAI speaks to vLLM, llama.cpp and the like. Its services are made one by one,
// since openai.NewClient would take a key and an address from the environment.
type openAI struct{}

func (openAI) options(s server) []option.RequestOption {
	base := s.url
	if u, err := url.Parse(base); err == nil && u.Path == "" {
		base += "/v1"
	}
	options := []option.RequestOption{option.WithBaseURL(base), option.WithHTTPClient(s.http), option.WithMaxRetries(0)}
	if s.authorization != "" {
		options = append(options, option.WithHeader("Authorization", s.authorization))
	}
	return options
}

func (o openAI) models(ctx context.Context, s server) (names []string, err error) {
	service := openai.NewModelService(o.options(s)...)
	page, err := service.List(ctx)
	if err != nil {
		return nil, err
	}
	for _, m := range page.Data {
		names = append(names, m.ID)
	}
	return names, nil
}

// inspect learns only that the server is up: the protocol tells nothing of a model, and not every server lists them.
func (o openAI) inspect(ctx context.Context, s server) (Facts, error) {
	_, err := o.models(ctx, s)
	if answer, ok := errors.AsType[*openai.Error](err); err == nil || ok && answer.StatusCode == http.StatusNotFound {
		return Facts{mayThink: true}, nil
	}
	return Facts{}, o.classify(err)
}

func (openAI) classify(err error) error {
	if answer, ok := errors.AsType[*openai.Error](err); ok {
		return fromAnswer(answer.StatusCode, cmp.Or(answer.Message, answer.RawJSON(), string(answer.DumpResponse(true))))
	}
	if overflowWords.MatchString(err.Error()) {
		return ErrOverflow
	}
	return fromTransport(err)
}

func (o openAI) chat(ctx context.Context, s server, request Request, text *stream) (reply Reply, err error) {
	params, err := o.params(s, request)
	if err != nil {
		return reply, err
	}
	service := openai.NewChatCompletionService(o.options(s)...)
	chunks := service.NewStreaming(ctx, params)
	defer func() { _ = chunks.Close() }()
	finish, place := "", map[int64]int{}
	for chunks.Next() {
		chunk := chunks.Current()
		reply.InputTokens = max(reply.InputTokens, int(chunk.Usage.PromptTokens))
		reply.OutputTokens = max(reply.OutputTokens, int(chunk.Usage.CompletionTokens))
		for _, choice := range chunk.Choices {
			extra := choice.Delta.JSON.ExtraFields
			text.add(choice.Delta.Content, len(extra["reasoning"].Raw()) > len("null") || len(extra["reasoning_content"].Raw()) > len("null"))
			for _, part := range choice.Delta.ToolCalls {
				if _, begun := place[part.Index]; !begun {
					place[part.Index] = len(reply.Calls)
					reply.Calls = append(reply.Calls, Call{})
				}
				call := &reply.Calls[place[part.Index]]
				call.Name = cmp.Or(call.Name, part.Function.Name)
				call.Arguments = append(call.Arguments, part.Function.Arguments...)
			}
			finish = cmp.Or(choice.FinishReason, finish)
		}
	}
	if err := chunks.Err(); err != nil {
		return reply, o.classify(err)
	}
	if finish == "" {
		return reply, errCut
	}
	return reply, fromFinish(finish)
}

func (openAI) params(s server, request Request) (openai.ChatCompletionNewParams, error) {
	params := openai.ChatCompletionNewParams{
		Model: s.Model.Model, Temperature: openai.Float(temperature),
		StreamOptions: openai.ChatCompletionStreamOptionsParam{IncludeUsage: openai.Bool(true)},
	}
	for _, m := range request.Messages {
		params.Messages = append(params.Messages, openAIMessage(m))
	}
	for _, spec := range request.Tools {
		var schema map[string]json.RawMessage
		if err := json.Unmarshal(spec.Parameters, &schema); err != nil {
			return params, err
		}
		function := shared.FunctionDefinitionParam{Name: spec.Name, Description: openai.String(spec.Description), Parameters: shared.FunctionParameters{}}
		for keyword, value := range schema {
			function.Parameters[keyword] = value
		}
		params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(function))
	}
	if request.Schema != nil {
		params.ResponseFormat.OfJSONSchema = &shared.ResponseFormatJSONSchemaParam{
			JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{Name: "turn", Schema: request.Schema},
		}
	}
	return params, nil
}

func openAIMessage(m Message) openai.ChatCompletionMessageParamUnion {
	switch m.Role {
	case System:
		return openai.SystemMessage(m.Content)
	case User:
		return openai.UserMessage(m.Content)
	case Tool:
		return openai.ToolMessage(m.Content, m.Answers.ID)
	}
	message := openai.AssistantMessage(m.Content)
	for _, call := range m.Calls {
		message.OfAssistant.ToolCalls = append(message.OfAssistant.ToolCalls, openai.ChatCompletionMessageToolCallUnionParam{
			OfFunction: &openai.ChatCompletionMessageFunctionToolCallParam{
				ID: call.ID, Function: openai.ChatCompletionMessageFunctionToolCallFunctionParam{Name: call.Name, Arguments: string(call.Arguments)},
			},
		})
	}
	return message
}
