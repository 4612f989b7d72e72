package llm

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"regexp"
	"slices"
	"strings"
)

var (
	objectStart = regexp.MustCompile(`\{\s*"`)
	// wrapping is all that may stand around calls for them to count as the model's whole reply.
	wrapping   = regexp.MustCompile("^(?:\\s|[\\[\\],;]|```(?:json)?|</?tool_calls?>|</?function_call>|TOOL_CALLS|<\\|python_tag\\|>)*$")
	callMarkup = regexp.MustCompile(`<tool_call|<invoke |<function[=_]|\[TOOL_CALLS\]|<\|python_tag\|>|"(?:name|tool)"\s*:\s*"[\w.-]+"\s*,\s*"arguments"\s*:`)
	// namesTool finds the other ways in which models write a call: a JSON member, a tag, or a line of code.
	namesTool = regexp.MustCompile(`"(?:name|tool|tool_name|function|action)"\s*:\s*"([\w-]+)"|<([\w-]+)[\s/>]|(?m)^[\s\[]*([\w-]+)\(`)
)

// Written is the tool calls that stand in a text.
type Written struct {
	Calls []Call
	// Alone is set when the text holds nothing else.
	Alone bool
	// Broken is set when a call was begun and cannot be read.
	Broken bool
}

type writtenCall struct {
	Name       string         `json:"name"`
	Tool       string         `json:"tool"`
	Arguments  jsontext.Value `json:"arguments"`
	Parameters jsontext.Value `json:"parameters"`
	Args       jsontext.Value `json:"args"`
}

// FindCalls finds calls written as JSON, bare or in tags. The looser spellings count only for a known tool.
func FindCalls(text string, known func(tool string) bool) (found Written) {
	var rest strings.Builder
	for {
		start := objectStart.FindStringIndex(text)
		if start == nil {
			break
		}
		rest.WriteString(text[:start[0]])
		text = text[start[0]:]
		if call, length := readCall(text, known); length > 0 {
			found.Calls, text = append(found.Calls, call), text[length:]
		} else {
			rest.WriteByte('{')
			text = text[1:]
		}
	}
	text = rest.String() + text
	found.Alone = len(found.Calls) > 0 && wrapping.MatchString(text)
	found.Broken = len(found.Calls) == 0 && (callMarkup.MatchString(text) || slices.ContainsFunc(namesTool.FindAllStringSubmatch(text, -1),
		func(match []string) bool { return known(match[1] + match[2] + match[3]) }))
	return found
}

func readCall(text string, known func(string) bool) (Call, int) {
	var w writtenCall
	decoder := jsontext.NewDecoder(strings.NewReader(text), lenient)
	if json.UnmarshalDecode(decoder, &w) != nil {
		return Call{}, 0
	}
	name := w.Name + w.Tool
	for i, arguments := range []jsontext.Value{w.Arguments, w.Parameters, w.Args} {
		if name != "" && arguments != nil && (i == 0 || known(name)) {
			return Call{Name: name, Arguments: arguments}, int(decoder.InputOffset())
		}
	}
	return Call{}, 0
}
