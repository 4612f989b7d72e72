package prompt

import (
	"fmt"
	"slices"
	"strings"

	"deskhand/app/core/file"
	"deskhand/app/core/llm"
	"deskhand/app/core/task"
	"deskhand/app/formats/text"
)

const (
	// bytesPerToken is a cautious guess. When it is still too high the server refuses, and we compact then.
	bytesPerToken     = 3
	mostBytesPerToken = 6
	messageOverhead   = 24
	stubBytes         = 160
)

// Room is how many bytes one tool result may take of a window.
func Room(window int) int { return window * bytesPerToken / 4 }

func size(messages []llm.Message) (bytes int) {
	for _, m := range messages {
		bytes += len(m.Content) + messageOverhead
		for _, call := range m.Calls {
			bytes += len(call.Name) + len(call.Arguments) + messageOverhead
		}
	}
	return bytes
}

func (s Setting) size(messages []llm.Message) int {
	bytes := size(messages)
	for _, spec := range s.Tools {
		bytes += len(spec.Name) + len(spec.Description) + len(spec.Parameters) + messageOverhead
	}
	return bytes
}

// Crowded reports whether the messages leave less than a fifth of the window for the reply.
func (s Setting) Crowded(messages []llm.Message) bool {
	return s.size(messages) > s.Window*bytesPerToken*4/5
}

// MostTokens is more than any tokeniser and template make of the messages.
func (s Setting) MostTokens(messages []llm.Message) int {
	const template = 1024
	return min(s.size(messages)+template, s.Window)
}

// Hopeless reports whether no tokeniser could fit the messages in the window.
func (s Setting) Hopeless(messages []llm.Message) bool {
	return s.size(messages) > s.Window*mostBytesPerToken
}

func lastCompaction(entries []task.Entry) *task.Entry {
	for i := range slices.Backward(entries) {
		if entries[i].Kind == task.Compaction {
			return &entries[i]
		}
	}
	return nil
}

// split divides blocks at a point. The request and the last thing that a person said before that point are never compacted.
func split(all []block, through int) (pinned, removed, recent []block) {
	lastSaid := 0
	for _, b := range all {
		if b.byPerson && b.seq <= through {
			lastSaid = b.seq
		}
	}
	for i, b := range all {
		switch {
		case b.seq > through:
			recent = append(recent, b)
		case i == 0 || b.seq == lastSaid:
			pinned = append(pinned, b)
		default:
			removed = append(removed, b)
		}
	}
	return pinned, removed, recent
}

func afterCompaction(all []block, compaction *task.Entry) []block {
	if compaction == nil {
		return all
	}
	pinned, _, recent := split(all, compaction.Through)
	return slices.Concat(pinned, []block{summaryOf(compaction)}, recent)
}

func summaryOf(compaction *task.Entry) block {
	return block{seq: compaction.Seq, summary: true, messages: []llm.Message{{Role: llm.User, Content: compaction.Text}}}
}

// Compact plans the removal of old turns. Their full text goes to a file that the model can read, and a list
// of them, made by code, takes their place. It returns false when nothing more can be removed.
func Compact(s Setting, j *task.Journal) (task.Entry, file.Content, bool) {
	all, before := blocks(s, j.Entries), 0
	if last := lastCompaction(j.Entries); last != nil {
		before = last.Through
	}
	_, already, _ := split(all, before)
	room := Room(s.Window)
	for _, cut := range all {
		_, removed, recent := split(all, cut.seq)
		kept := 0
		for _, b := range recent {
			kept += size(b.messages)
		}
		// The newest block stays whatever its size, unless it is the only one that can still go.
		if cut.seq > before && len(removed) > len(already) && (kept <= room || len(recent) <= 1) {
			name := fmt.Sprintf("earlier-steps-%d.txt", len(j.Entries))
			entry := task.Entry{Kind: task.Compaction, Through: cut.seq, Text: summarise(removed, name, room/2)}
			return entry, file.Content{Name: name, Data: []byte(transcript(removed))}, true
		}
	}
	return task.Entry{}, file.Content{}, false
}

// summarise spends its bytes on what people said first, then on the newest steps.
func summarise(removed []block, fileName string, budget int) string {
	lines := make([]string, len(removed))
	for _, byPerson := range []bool{true, false} {
		for i, b := range slices.Backward(removed) {
			if b.byPerson != byPerson {
				continue
			}
			line := describe(b, budget)
			if !byPerson {
				line = describe(b, stubBytes)
			}
			if len(line) <= budget {
				lines[i], budget = line, budget-len(line)
			}
		}
	}
	return fmt.Sprintf("[%d earlier steps no longer fit here. They are done; their full text is in the file %s. Some of them:]\n%s[Go on with the work.]",
		len(removed), fileName, strings.Join(lines, ""))
}

func transcript(removed []block) string {
	var all strings.Builder
	for _, b := range removed {
		all.WriteString(describe(b, file.MaxBytes))
	}
	return all.String()
}

func describe(b block, limit int) string {
	shorten := func(s string) string {
		if len(s) > limit {
			return text.Head(s, limit) + "…"
		}
		return s
	}
	var lines strings.Builder
	for _, m := range b.messages {
		switch {
		case m.Role == llm.Tool:
			fmt.Fprintf(&lines, "- You called %s %s: %s\n", m.Answers.Name, shorten(string(m.Answers.Arguments)), shorten(m.Content))
		case b.byPerson:
			fmt.Fprintf(&lines, "- The person said: %s\n", shorten(m.Content))
		case m.Role == llm.User:
			fmt.Fprintf(&lines, "- You were told: %s\n", shorten(m.Content))
		case m.Role == llm.Assistant && m.Content != "":
			fmt.Fprintf(&lines, "- You said: %s\n", shorten(m.Content))
		}
	}
	return lines.String()
}
