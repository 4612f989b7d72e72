package llm

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"regexp"
	"strings"

	"github.com/tidwall/sjson"
)

// constrain rewrites a request for a model with no tool support: the tools go in the system prompt,
// earlier turns become the JSON that the model would have written, and a schema admits only a call or an answer.
func constrain(request Request) Request {
	var listing strings.Builder
	choices := make([]string, 0, len(request.Tools)+1)
	for _, spec := range request.Tools {
		fmt.Fprintf(&listing, "\n- %s(%s): %s", spec.Name, signature(spec.Parameters), spec.Description)
		choices = append(choices, fmt.Sprintf(
			`{"type":"object","properties":{"name":{"const":%s},"arguments":%s},"required":["name","arguments"],"additionalProperties":false}`,
			quote(spec.Name), narrowed(spec)))
	}
	answer := `{"type":"string"}`
	if len(request.Cite) > 0 {
		numbers := strings.ReplaceAll(strings.Trim(fmt.Sprint(request.Cite), "[]"), " ", "|")
		choices, answer = nil, `{"type":"string","pattern":`+quote(`^[^"\\\n\[]{10,400} \[(`+numbers+`)\]$`)+`}`
	}
	choices = append(choices, `{"type":"object","properties":{"answer":`+answer+`},"required":["answer"],"additionalProperties":false}`)

	var messages []Message
	for _, m := range request.Messages {
		switch m.Role {
		case System:
			m.Content += "\n\nYour tools:" + listing.String() + "\n\nReply with one JSON object. " +
				`To use a tool: {"name": "tool name", "arguments": {...}}. When the work is done: {"answer": "your reply to the person"}.`
		case Tool:
			m = Message{Role: User, Content: "Result of " + m.Answers.Name + ":\n" + m.Content}
		case Assistant:
			m = Message{Role: Assistant, Content: asWritten(m)}
		}
		messages = append(messages, m)
	}
	request.Messages, request.Tools = messages, nil
	request.Schema = []byte(`{"anyOf":[` + strings.Join(choices, ",") + `]}`)
	return request
}

// narrowed adds a tool's patterns to its schema. Servers match them against the JSON text, escapes and all.
func narrowed(spec Spec) []byte {
	schema := []byte(spec.Parameters)
	for name, start := range spec.Starts {
		schema, _ = sjson.SetBytes(schema, "properties."+name+".pattern", "^"+start+`([^"\\\n]|\\["n\\])*$`) // the names are ours
	}
	return schema
}

// asWritten spaces the JSON as models do, so that the server's cache of the last reply still matches.
func asWritten(m Message) string {
	if len(m.Calls) == 0 {
		return `{"answer": ` + quote(m.Content) + `}`
	}
	lines := make([]string, len(m.Calls))
	for i, call := range m.Calls {
		line, _ := json.Marshal(call, lenient, jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true)) // journalled calls are valid
		lines[i] = string(line)
	}
	return strings.Join(lines, "\n")
}

func quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // invalid bytes are replaced
	return string(quoted)
}

// signature lists a schema's properties in their order, each with its description.
func signature(schema []byte) string {
	var object struct {
		Properties jsontext.Value `json:"properties"`
	}
	if json.Unmarshal(schema, &object) != nil {
		return ""
	}
	var parts []string
	members := jsontext.NewDecoder(strings.NewReader(string(object.Properties)))
	for _, err := members.ReadToken(); err == nil && members.PeekKind() == '"'; {
		var name string
		var property struct {
			Description string `json:"description"`
		}
		if err = json.UnmarshalDecode(members, &name); err == nil {
			err = json.UnmarshalDecode(members, &property)
		}
		parts = append(parts, strings.TrimSuffix(name+": "+property.Description, ": "))
	}
	return strings.Join(parts, ", ")
}

// fromConstrained reads the JSON back. Anything else stays text, for the caller to judge like any other.
func fromConstrained(reply Reply) Reply {
	var turn struct {
		Call   `json:",inline"`
		Answer *string `json:"answer"`
	}
	switch {
	case json.Unmarshal([]byte(reply.Text), &turn, lenient) != nil:
		plain := stream{}
		plain.add(reply.Text, false)
		reply.Text = plain.answer()
	case turn.Answer != nil:
		reply.Text = strings.TrimSpace(*turn.Answer)
	case turn.Name != "":
		reply.Text, reply.Calls = "", []Call{turn.Call}
	}
	return reply
}

var answerSoFar = regexp.MustCompile(`^\{\s*"answer"\s*:\s*("(?:[^"\\]|\\[^u]|\\u[0-9a-fA-F]{4})*)`)

func partialAnswer(text string) string {
	match := answerSoFar.FindStringSubmatch(text)
	if match == nil {
		return ""
	}
	answer, _ := jsontext.AppendUnquote(nil, match[1]+`"`) // half of a surrogate pair shows as a replacement until it is whole
	return string(answer)
}
