package llm

import (
	"regexp"
	"strings"
)

const (
	thinkOpen  = "<think>"
	thinkClose = "</think>"
)

// stream gathers a reply's text, and shows people only the part that is known to be the answer.
type stream struct {
	show        func(string)
	constrained bool
	// held is set while the text so far may still turn out to be reasoning.
	held     bool
	strayTag bool

	text  strings.Builder
	start int
	shown string
}

func (s *stream) add(chunk string, reasoningApart bool) {
	s.held = s.held && !reasoningApart
	if chunk == "" {
		return
	}
	searched := max(s.start, s.text.Len()-len(thinkClose))
	s.text.WriteString(chunk)
	// Inside a constrained reply the tag can only be quoted text.
	if i := strings.LastIndex(s.text.String()[searched:], thinkClose); i >= 0 && !s.constrained && !s.quotes(searched+i) {
		end := searched + i
		s.strayTag = s.strayTag || !strings.Contains(s.text.String()[s.start:end], thinkOpen)
		s.start, s.held = end+len(thinkClose), false
	}
	if draft := s.draft(); draft != s.shown {
		s.publish(draft)
	}
}

func (s *stream) publish(draft string) {
	if s.shown = draft; s.show != nil {
		s.show(draft)
	}
}

// quotes reports whether the closing tag at an index is only being talked about: it is in quotes, or was opened in mid-sentence.
func (s *stream) quotes(at int) bool {
	before := strings.TrimSpace(s.text.String()[s.start:at])
	return strings.Index(before, thinkOpen) > 0 && !s.held || strings.HasSuffix(s.text.String()[:at], " `") || strings.HasSuffix(s.text.String()[:at], ` "`)
}

func (s *stream) answer() string {
	answer := strings.TrimSpace(s.text.String()[s.start:])
	if strings.HasPrefix(answer, thinkOpen) {
		return "" // reasoning that has not closed
	}
	return strings.ToValidUTF8(answer, "\uFFFD")
}

var (
	startsLikeCall = regexp.MustCompile("^(?:[{<]|\\[\\s*(?:\\{|T|$)|`{1,3}(?:$|j|\\s*[{[]))")
	unfinishedTag  = regexp.MustCompile(`</?[a-z_|]*$`)
)

func (s *stream) draft() string {
	answer := s.answer()
	if s.constrained {
		return partialAnswer(answer)
	}
	if s.held || startsLikeCall.MatchString(answer) {
		return ""
	}
	answer, _, _ = strings.Cut(answer, "<tool_call")
	if i := strings.LastIndexByte(answer, '<'); i >= 0 && unfinishedTag.MatchString(answer[i:]) {
		return answer[:i]
	}
	return answer
}
