package e2e

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

func TestEmbeddingsFromAnOpenAICompatibleServerOfTheirOwn(t *testing.T) {
	t.Parallel()
	s, meaning := Start(t), Meanings("holiday vacation", "travel trip")
	busy := Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }))
	small := Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Input []string }
		w.Header().Set("Content-Type", "application/json")
		if r.URL.Path != "/v1/embeddings" || json.NewDecoder(r.Body).Decode(&request) != nil {
			http.NotFound(w, r)
			return
		}
		var data []Object
		for i, text := range slices.Backward(request.Input) {
			if len(text) > 500 {
				http.Error(w, `{"error": {"message": "input is too large to process. increase the physical batch size"}}`, http.StatusInternalServerError)
				return
			}
			data = append(data, Object{"index": i, "embedding": meaning(text)})
		}
		json.NewEncoder(w).Encode(Object{"data": data})
	}))
	source := kbSource(s.Client, "handbook", nil)
	kbAdd(s.Client, source, "Holiday", "Holiday")
	kbAdd(s.Client, source, "Travel", "Travel")
	kbAdd(s.Client, source, "Long", strings.Repeat("travel ", 250))
	kbSettled(s.Client, source)

	s.Must(put, "/api/models/default", Object{"kind": "openai", "embedding_model": "meanings", "embedding_urls": []string{busy.URL, small.URL + "/"}})
	kbAwaitTitles(s.Client, "vacation", "Holiday")
	kbAwaitTitles(s.Client, "trip", "Travel", "Long")
	assert.Empty(t, s.Model.Embedded())
}

func TestPromiseNothingIsEmbeddedInACloudUnasked(t *testing.T) {
	t.Parallel()
	s := Start(t)
	for field, change := range map[string]Object{"embedding_model": {"embedding_model": "large:cloud"}, "embedding_urls[0]": {"embedding_urls": []string{"https://api.openai.com"}}} {
		refused := s.Do(put, "/api/models/default", change)
		assert.Equal(t, 400, refused.Status)
		assert.Contains(t, refused.Body, field)
	}
	s.Model.Show(`{"remote_host": "https://ollama.com"}`)
	s.Must(put, "/api/models/default", Object{"embedding_model": "forwarded"})
	source := kbSource(s.Client, "handbook", nil)
	kbAdd(s.Client, source, "Holiday", "Twenty days")
	Until(t, func() bool { return strings.Contains(s.Get(source).Get("embedding_error").Str, "cloud") }, func() string { return s.Get(source).Body })
	kbAwaitTitles(s.Client, "holiday", "Holiday")
	assert.Empty(t, s.Model.Embedded())
}

func TestAChatGoesOnWhileABacklogIsBeingEmbedded(t *testing.T) {
	t.Parallel()
	s := Start(t, Say("Hello."))
	var begun atomic.Bool
	release := make(chan struct{})
	defer close(release)
	s.Model.Embed(func(string) []float32 { begun.Store(true); <-release; return nil })
	s.Must(put, "/api/models/default", Object{"embedding_model": "slow", "concurrency": 1})
	kbAdd(s.Client, kbSource(s.Client, "handbook", nil), "Handbook", strings.Repeat("# Part\nText.\n", 30))
	Until(t, begun.Load, func() string { return "nothing is being embedded" })
	s.Await(s.Assign("clerk", Object{"body": "Hello."}), "done")
}
