package knowledge

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"
	"sync/atomic"
	"time"

	"deskhand/app/core/config"
	"deskhand/app/core/connection"
	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/store"
)

const (
	embeddedAtOnce = 64
	// mostFailures in a row end a pass. Fewer may be one text's fault, which must not hold up the rest.
	mostFailures = 3
	// A search waits this long for its question's vector, and then goes by keywords.
	questionPatience = 2 * time.Second
)

type embeddingState struct {
	// problem is why the last pass failed.
	problem atomic.Pointer[string]
	// overdue counts the questions that the model has kept waiting.
	overdue atomic.Int32
	// length is that of the vectors that were last stored.
	length int
}

// embedder is the connection that embeds: the default one if it can, else the first that can, else nil.
func (l *Library) embedder() *connection.Model {
	for _, m := range append([]*connection.Model{connection.For(l.Models, "")}, l.Models.All()...) {
		if m != nil && m.EmbeddingModel != "" {
			return m
		}
	}
	return nil
}

func (l *Library) followModels() {
	l.Models.Follow(func(c config.Change[connection.Model]) error {
		c.Tx.OnCommit(l.indexed.send)
		return nil
	})
}

// embedQuestion gives no vector while the model is down or slow, or may not receive the question.
func (l *Library) embedQuestion(ctx context.Context, s *search) (model string, vector []float32) {
	m := l.embedder()
	if m == nil || !m.Receives(s.level) || l.embedding.overdue.Load() > 0 {
		return "", nil
	}
	done := make(chan [][]float32, 1)
	go func() {
		// It outlives the search, since hanging up would stop the server from loading the model.
		vectors, _ := l.LLM.Embed(context.WithoutCancel(ctx), m, s.level, []string{s.Words})
		done <- vectors
	}()
	select {
	case vectors := <-done:
		if len(vectors) == 1 {
			return m.EmbeddingModel, vectors[0]
		}
	case <-time.After(questionPatience):
		l.embedding.overdue.Add(1)
		go func() { <-done; l.embedding.overdue.Add(-1) }()
	}
	return "", nil
}

// embed gives the index the vectors that it lacks: from the database where that has them, and else from the model.
func (l *Library) embed(ctx context.Context) (failure error) {
	defer func() {
		problem := ""
		if failure != nil {
			problem = failure.Error()
		}
		l.embedding.problem.Store(&problem)
	}()
	m := l.embedder()
	if m == nil {
		return nil
	}
	lacking, err := l.index.Unembedded(m.EmbeddingModel)
	if err == nil {
		lacking, err = l.restoreVectors(m, lacking)
	}
	if err != nil {
		return err
	}
	failures := 0
	for ids := range slices.Chunk(lacking, embeddedAtOnce) {
		if l.embedder() != m {
			return nil // the change has sent a signal
		}
		err := l.embedPassages(ctx, m, ids)
		if failure, failures = cmp.Or(failure, err), failures+1; err == nil {
			failures = 0
		} else if fault.Public(err) == nil || failures == mostFailures {
			break
		}
	}
	return failure
}

type storedVector struct {
	passage int64
	source  string
	data    []byte
}

// restoreVectors returns the passages that are left for the model.
func (l *Library) restoreVectors(m *connection.Model, lacking []int64) (left []int64, _ error) {
	for some := range slices.Chunk(lacking, batchPassages) {
		stored, err := store.All(l.DB, func(v *storedVector) []any { return []any{&v.passage, &v.source, &v.data} },
			`SELECT p.id, d.source, v.vector FROM json_each(?) wanted CROSS JOIN knowledge_passages p ON p.id = wanted.value
			CROSS JOIN knowledge_documents d ON d.id = p.document LEFT JOIN knowledge_vectors v ON v.passage = p.id AND v.model = ?`, store.JSON{To: some}, m.EmbeddingModel)
		if err != nil {
			return nil, err
		}
		var ids []int64
		var vectors [][]float32
		for _, v := range stored {
			vector := make([]float32, len(v.data)/4)
			if _, err := binary.Decode(v.data, binary.LittleEndian, vector); err == nil && len(vector) > 0 {
				ids, vectors = append(ids, v.passage), append(vectors, vector)
			} else if embeds(m, l.sources.ByID(v.source)) {
				left = append(left, v.passage)
			}
		}
		if len(ids) > 0 {
			if err := l.index.SetVectors(m.EmbeddingModel, ids, vectors); err != nil {
				return nil, err
			}
		}
	}
	return left, nil
}

func embeds(m *connection.Model, s *Source) bool { return m != nil && s != nil && m.Receives(s.Level) }

func (l *Library) embedPassages(ctx context.Context, m *connection.Model, wanted []int64) error {
	stored, err := l.passages(wanted)
	var ids []int64
	var texts []string
	highest := label.Label{Level: label.Public}
	for _, id := range wanted {
		if p := stored[id]; p != nil {
			if s := l.sources.ByID(p.source); embeds(m, s) { // as it is now, well into a long pass
				ids, texts, highest = append(ids, id), append(texts, p.entry().Embeddable()), highest.Join(label.Label{Level: s.Level})
			}
		}
	}
	if err != nil || len(ids) == 0 {
		return err
	}
	vectors, err := l.LLM.Embed(ctx, m, highest.Level, texts)
	if err != nil {
		return err
	}
	if err := l.DB.Write(func(tx *store.Tx) error { return l.storeVectors(tx, m.EmbeddingModel, ids, vectors) }); err != nil {
		return err
	}
	if l.embedding.length != len(vectors[0]) {
		l.embedding.length = len(vectors[0])
		l.indexed.send() // the index drops those of another length
	}
	return l.index.SetVectors(m.EmbeddingModel, ids, vectors)
}

func (l *Library) storeVectors(tx *store.Tx, model string, ids []int64, vectors [][]float32) error {
	if length := len(vectors[0]); length != l.embedding.length { // the name may have been given to another model
		if err := tx.Exec(`DELETE FROM knowledge_vectors WHERE model = ? AND length(vector) != ?`, model, 4*length); err != nil {
			return err
		}
	}
	for i, id := range ids {
		data, err := binary.Append(nil, binary.LittleEndian, vectors[i])
		if err == nil {
			err = tx.Exec(`REPLACE INTO knowledge_vectors SELECT id, ?, ? FROM knowledge_passages WHERE id = ?`, model, data, id)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// awaitingVectors counts a source's passages that are still to be embedded, and says what holds them up.
func (l *Library) awaitingVectors(s *Source) (count int, problem string, err error) {
	m := l.embedder()
	if !embeds(m, s) {
		return 0, "", nil
	}
	lacking, err := l.index.Unembedded(m.EmbeddingModel)
	if len(lacking) == 0 {
		return 0, "", err
	}
	err = store.Each(l.DB, func(c *change) []any { return []any{&c.first, &c.passages} }, func(c change) error {
		from, _ := slices.BinarySearch(lacking, c.first)
		to, _ := slices.BinarySearch(lacking, c.first+c.passages)
		count += to - from
		return nil
	}, `SELECT first, passages FROM knowledge_documents WHERE source = ?`, s.ID)
	if last := l.embedding.problem.Load(); last != nil && count > 0 {
		problem = *last
	}
	return count, problem, err
}
