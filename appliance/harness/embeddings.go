package harness

import (
	"encoding/json"
	"hash/fnv"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"unicode"
)

// Embedder gives a text's vector. With nil, the server answers that it is down.
type Embedder func(text string) []float32

// Meanings embeds a text as the sum of a fixed random vector for each word, so that texts are as near as the words that
// they share. Words that are given in one string, such as "holiday vacation leave", count as one word.
func Meanings(synonyms ...string) Embedder {
	same := map[string]string{}
	for _, group := range synonyms {
		for word := range strings.FieldsSeq(group) {
			same[word] = group
		}
	}
	return func(text string) []float32 {
		vector := make([]float32, 384)
		for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }) {
			if group, ok := same[word]; ok {
				word = group
			}
			seed := fnv.New64a()
			seed.Write([]byte(word))
			random := rand.New(rand.NewPCG(seed.Sum64(), 0)) //nolint:gosec // seeded on purpose
			for i := range vector {
				vector[i] += float32(random.NormFloat64())
			}
		}
		return vector
	}
}

// Embed replaces how the model embeds, which at first is Meanings().
func (m *Model) Embed(embedder Embedder) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.embedder = embedder
}

// Embedded returns every text that the model was asked to embed so far.
func (m *Model) Embedded() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.embedded)
}

func (m *Model) serveEmbed(w http.ResponseWriter, r *http.Request) {
	var request struct{ Input []string }
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	m.mu.Lock()
	m.embedded = append(m.embedded, request.Input...)
	embedder := m.embedder
	m.mu.Unlock()
	vectors := make([][]float32, len(request.Input))
	for i, text := range request.Input {
		if vectors[i] = embedder(text); vectors[i] == nil {
			http.Error(w, `{"error":"server busy"}`, http.StatusServiceUnavailable)
			return
		}
	}
	_ = json.NewEncoder(w).Encode(map[string]any{"embeddings": vectors}) // a caller that hung up is part of some tests
}
