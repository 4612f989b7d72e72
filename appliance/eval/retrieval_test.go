//go:build ollama

package eval

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ollama/ollama/api"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/formats/document"
	"deskhand/app/tools/knowledge/index"
)

// shelves are the filter keys that a set's documents are spread over by title, so that a question can be asked without its subject.
const shelves = 16

type retrievalItem struct{ ID, Title, Text string }

// retrievalSet is a public set in an index. A passage's id is its place in documents and vectors, counted from 1.
type retrievalSet struct {
	*index.Index
	questions []retrievalItem
	relevant  map[string][]string
	shelf     map[string]string
	documents []string
	texts     []string
	vectors   [][]float32
}

func readItems(t *testing.T, path string) (items []retrievalItem) {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	for line := range strings.Lines(string(content)) {
		var item retrievalItem
		require.NoError(t, json.Unmarshal([]byte(line), &item))
		items = append(items, item)
	}
	return items
}

func loadRetrievalSet(t *testing.T, folder string) *retrievalSet {
	opened, err := index.Open(filepath.Join(t.TempDir(), "index"))
	require.NoError(t, err)
	t.Cleanup(func() { opened.Close() })
	set := &retrievalSet{Index: opened, questions: readItems(t, filepath.Join(folder, "queries.jsonl")), relevant: map[string][]string{}, shelf: map[string]string{}}
	var batch index.Batch
	for _, item := range readItems(t, filepath.Join(folder, "corpus.jsonl")) {
		set.shelf[item.ID] = fmt.Sprint(crc32.ChecksumIEEE([]byte(item.Title)) % shelves)
		for _, passage := range index.Split(document.Document{Text: item.Text}) {
			entry := index.Entry{ID: int64(len(batch.Put) + 1), Title: item.Title, Heading: passage.Heading, Text: passage.Text, Keys: []string{set.shelf[item.ID]}}
			batch.Put, set.documents, set.texts = append(batch.Put, entry), append(set.documents, item.ID), append(set.texts, entry.Embeddable())
		}
	}
	require.NoError(t, set.Apply(batch))
	judgements, err := os.ReadFile(filepath.Join(folder, "qrels.tsv"))
	require.NoError(t, err)
	for line := range strings.Lines(string(judgements)) {
		if fields := strings.Fields(line); fields[2] != "0" && fields[2] != "score" {
			set.relevant[fields[0]] = append(set.relevant[fields[0]], fields[1])
		}
	}
	return set
}

func embedAll(t *testing.T, model string, texts []string) (vectors [][]float32) {
	client, err := api.ClientFromEnvironment()
	require.NoError(t, err)
	for _, text := range texts {
		answer, err := client.Embed(t.Context(), &api.EmbedRequest{Model: model, Input: text})
		// Ollama 0.24 fails to cut some long texts. They are shortened as a site does it.
		for err != nil && text != "" && strings.Contains(err.Error(), "context length") {
			text = strings.ToValidUTF8(text[:len(text)*2/3], "")
			answer, err = client.Embed(t.Context(), &api.EmbedRequest{Model: model, Input: text})
		}
		require.NoError(t, err)
		vectors = append(vectors, answer.Embeddings...)
	}
	return vectors
}

// nDCG judges the first ten documents, each at the place of its best passage.
func (s *retrievalSet) nDCG(hits []index.Hit, relevant []string) float64 {
	var seen []string
	var gain, ideal float64
	for _, hit := range hits {
		if id := s.documents[hit.ID-1]; len(seen) < 10 && !slices.Contains(seen, id) {
			if seen = append(seen, id); slices.Contains(relevant, id) {
				gain += 1 / math.Log2(float64(len(seen)+1))
			}
		}
	}
	for place := range min(10, len(relevant)) {
		ideal += 1 / math.Log2(float64(place+2))
	}
	return gain / ideal
}

// ask prints how the set's questions fare, and returns their nDCG@10.
func (s *retrievalSet) ask(t *testing.T, how, model string, vectors [][]float32) float64 {
	var quality, falseGaps, trueGaps float64
	search := func(q index.Query) (hits []index.Hit, gap float64) {
		hits, err := s.Search(t.Context(), q)
		require.NoError(t, err)
		if !slices.ContainsFunc(hits[:min(5, len(hits))], func(hit index.Hit) bool { return hit.Answers }) {
			gap = 1
		}
		return hits, gap
	}
	for i, question := range s.questions {
		q := index.Query{Words: question.Text, Model: model, Limit: 30}
		if vectors != nil {
			q.Vector = vectors[i]
		}
		hits, gap := search(q)
		quality, falseGaps = quality+s.nDCG(hits, s.relevant[question.ID]), falseGaps+gap

		q.Filter = index.Filter{nil}
		for shelf := range shelves {
			if !slices.ContainsFunc(s.relevant[question.ID], func(id string) bool { return s.shelf[id] == strconv.Itoa(shelf) }) {
				q.Filter[0] = append(q.Filter[0], strconv.Itoa(shelf))
			}
		}
		_, gap = search(q)
		trueGaps += gap
	}
	n := float64(len(s.questions))
	fmt.Printf("  %-9s nDCG@10 %.3f   called a gap: %2.0f%% of the questions, and %2.0f%% when their documents are hidden\n", how, quality/n, 100*falseGaps/n, 100*trueGaps/n)
	return quality / n
}

// recall is the share of the ten nearest passages, by exact cosine, that a search by meaning alone finds.
// Those that are too far to be shown at all do not count.
func (s *retrievalSet) recall(t *testing.T, model string, questions [][]float32) float64 {
	var found, wanted float64
	for _, question := range questions {
		cosines := make([]float64, len(s.vectors))
		for i, vector := range s.vectors {
			for d, value := range vector {
				cosines[i] += float64(value * question[d])
			}
		}
		hits, err := s.Search(t.Context(), index.Query{Words: "zzzzzz", Vector: question, Model: model, Limit: 10})
		require.NoError(t, err)
		tenth := max(0.35, slices.Sorted(slices.Values(cosines))[len(cosines)-10])
		for i, cosine := range cosines {
			if cosine >= tenth {
				if wanted++; slices.ContainsFunc(hits, func(hit index.Hit) bool { return hit.ID == int64(i+1) }) {
					found++
				}
			}
		}
	}
	return found / wanted
}

func TestEvalRetrieval(t *testing.T) {
	data, model := os.Getenv("DESKHAND_DATA"), os.Getenv("DESKHAND_EMBEDDING_MODEL")
	if data == "" {
		t.Skip("set DESKHAND_DATA to the folder that holds the retrieval-* sets")
	}
	folders, _ := filepath.Glob(filepath.Join(data, "retrieval-*"))
	require.NotEmpty(t, folders, "%s holds no retrieval-* set", data)
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			set := loadRetrievalSet(t, folder)
			fmt.Printf("%s: %d documents, %d passages, %d questions\n", filepath.Base(folder), len(set.shelf), len(set.documents), len(set.questions))
			keywords := set.ask(t, "keywords", "", nil)

			require.NotEmpty(t, model, "no embedding model could be set up")
			ids, err := set.Unembedded(model)
			require.NoError(t, err)
			set.vectors = embedAll(t, model, set.texts)
			require.NoError(t, set.SetVectors(model, ids, set.vectors))
			var texts []string
			for _, question := range set.questions {
				texts = append(texts, question.Text)
			}
			vectors := embedAll(t, model, texts)
			hybrid := set.ask(t, "hybrid", model, vectors)
			fmt.Printf("  the scan of signs finds %.3f of the ten nearest by %s\n", set.recall(t, model, vectors), model)

			if filepath.Base(folder) == "retrieval-scifact" {
				assert.GreaterOrEqual(t, keywords, 0.68, "row 5, by keywords")
				assert.GreaterOrEqual(t, hybrid, 0.72, "row 5, with embeddings")
			}
		})
	}
}
