package dlp

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/core/connection"
	"deskhand/app/core/llm"
	"deskhand/app/core/store"
	"deskhand/app/formats/identifier"
)

var values = []string{"529.982.247-25", "11144477735", "12.ABC.345/01DE-35", "4111 1111 1111 1111", "o'brien@example.org", "(11) 98765-4321", "F32.1"}

func mixed(r *rand.Rand, separator string, parts ...string) string {
	chosen := make([]string, 1+r.IntN(8))
	for i := range chosen {
		chosen[i] = parts[r.IntN(len(parts))]
	}
	return strings.Join(chosen, separator)
}

func TestRestoringUndoesMaskingWhateverWasTyped(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 4))
	parts := append([]string{"[CPF_1]", "[CPF_2]", "[TEXT_1]", "[EMAIL_1]", "EMAIL_1", "[ICD_", "and", "2027-01-04"}, values...)
	for range 1000 {
		ledger := NewLedger(identifier.All)
		for range 4 {
			text := mixed(r, ", ", parts...)
			masked := ledger.Mask(text)
			require.Equal(t, text, ledger.Restore(masked), masked)
			for _, value := range values {
				require.NotContains(t, masked, value)
			}
		}
	}
}

func TestAValueIsMaskedAgainWhereverTheModelPutItsToken(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 5))
	ledger := NewLedger(identifier.All)
	tokens := strings.Split(ledger.Mask(strings.Join(values, ";")+";tel:1134567890"), ";")
	for range 3000 {
		wrote := mixed(r, "", append([]string{"x", "7", "%", "-", "order ", "@"}, tokens...)...)
		masked := ledger.MaskOwn(ledger.Restore(wrote))
		for _, value := range append(values, "1134567890") {
			require.NotContains(t, masked, value[len(value)-4:], wrote)
		}
	}
}

func TestNoDraftShowsPartOfAToken(t *testing.T) {
	ledger := NewLedger(identifier.All)
	masked := ledger.Mask("Send " + strings.Join(values, " or ") + ".")
	for end := range len(masked) + 1 {
		require.True(t, strings.HasPrefix(ledger.Restore(masked), ledger.Restore(withoutOpenToken(masked[:end]))), masked[:end])
	}
}

func TestPeopleGetTheFirstSpellingAndToolsTheLast(t *testing.T) {
	c := newConversation(identifier.All)
	assert.Equal(t, "[CPF_1] is [CPF_1]", c.Mask("529.982.247-25 is 52998224725"))
	reply := c.reply(llm.Reply{Text: "[CPF_1]", Calls: []llm.Call{{Arguments: json.RawMessage(`{"a": "CPF_1", "code":"CPF_1 = '[CPF_1]'", "n": 1.50}`)}}})
	assert.Equal(t, "529.982.247-25", reply.Text)
	assert.Equal(t, `{"a": "52998224725", "code":"CPF_1 = '52998224725'", "n": 1.50}`, string(reply.Calls[0].Arguments))
	assert.Equal(t, `{"n": "[CPF_1]"}`, c.mask(piece{text: `{"n": 52998224725}`, own: true, json: true}))
}

func TestOldTurnsAreNotMaskedAgainUnlessTheyChanged(t *testing.T) {
	kept, _ := lru.New[store.ID, *conversation](1)
	f := &filter{kept: kept}
	send := func(texts ...string) (sent []string) {
		request := llm.Request{Task: 1}
		for _, text := range texts {
			request.Messages = append(request.Messages, llm.Message{Role: llm.User, Content: text})
		}
		f.Chat(&connection.Model{Remote: true}, request, func(r llm.Request) (llm.Reply, error) {
			for _, m := range r.Messages {
				sent = append(sent, m.Content)
			}
			return llm.Reply{}, nil
		})
		return sent
	}
	send(values[0])
	// Masking the first turn again would undo this.
	c, _ := kept.Get(1)
	c.masked[piece{text: values[0]}] = "as it was"
	assert.Equal(t, []string{"as it was", "[CPF_2]"}, send(values[0], values[1]))
	assert.Equal(t, []string{"erased", "[CPF_1]"}, send("erased", values[1]))
}
