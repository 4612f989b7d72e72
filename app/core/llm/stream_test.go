package llm

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestOnlyTheAnswerIsShownWhereverTheChunksBreak(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for _, c := range []struct {
		reply, answer     string
		held, constrained bool
	}{
		{reply: "notes</think>Answer", answer: "Answer", held: true},
		{reply: "<think>notes</think>\n\nAnswer", answer: "Answer"},
		{reply: "<think>never closed", answer: ""},
		{reply: "The <think> tag opens it, and </think> ends it.", answer: "The <think> tag opens it, and </think> ends it."},
		{reply: "It ends in `</think>` today.", answer: "It ends in `</think>` today."},
		{reply: "1 < 2, and <b>so</b> on", answer: "1 < 2, and <b>so</b> on"},
		{reply: `{"answer": "Say \"hi\"\n\u00e9 </think>"}`, answer: "Say \"hi\"\né </think>", constrained: true},
	} {
		for range 200 {
			s := stream{held: c.held, constrained: c.constrained, show: func(draft string) {
				require.True(t, strings.HasPrefix(c.answer, draft), "%q was shown of %q", draft, c.reply)
			}}
			for rest := c.reply; rest != ""; {
				n := min(1+random.IntN(6), len(rest))
				s.add(rest[:n], false)
				rest = rest[n:]
			}
			require.Equal(t, c.answer, s.shown)
		}
	}
}
