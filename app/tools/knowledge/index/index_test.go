package index_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"deskhand/app/tools/knowledge/index"
)

func TestFirst(t *testing.T) {
	dir := t.TempDir()
	x, err := index.Open(dir)
	require.NoError(t, err)
	require.True(t, x.Fresh())
	require.NoError(t, x.Apply(index.Batch{Cursor: 3, Put: []index.Entry{{ID: 1, Text: "A rescisão do contrato", Keys: []string{"a"}}, {ID: 2, Text: "rescisões", Keys: []string{"b"}}, {ID: 3, Text: "rescisao"}}}))
	require.NoError(t, x.Apply(index.Batch{Cursor: 4, Delete: []int64{3}}))
	require.NoError(t, x.SetVectors("m", []int64{1, 3}, [][]float32{{1, 0}, {0, 1}}))
	require.NoError(t, x.Purge(t.Context()))
	require.NoError(t, x.Close())
	x, err = index.Open(dir)
	require.NoError(t, err)
	defer x.Close()
	require.False(t, x.Fresh())
	hits, err := x.Search(t.Context(), index.Query{Words: "resci", Prefix: true, Limit: 5, Filter: index.Filter{{"a", "b", "c"}}, Model: "m", Vector: []float32{1, 0}})
	require.NoError(t, err)
	require.Len(t, hits, 2)
}
