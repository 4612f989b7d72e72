package hub

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/mod/sumdb/tlog"
)

func TestTheFrontierAgreesWithTlogHoweverItGrows(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		var stored []tlog.Hash
		read := tlog.HashReaderFunc(func(indexes []int64) (hashes []tlog.Hash, _ error) {
			for _, index := range indexes {
				hashes = append(hashes, stored[index])
			}
			return hashes, nil
		})
		for f := (frontier{}); f.Size < 600; {
			want, err := tlog.TreeHash(f.Size, read)
			require.NoError(t, err)
			leaves := make([][]byte, random.IntN(2+4*int(seed)))
			for i := range leaves {
				leaves[i] = fmt.Append(nil, random.Uint64())
				hashes, err := tlog.StoredHashes(f.Size+int64(i), leaves[i], read)
				require.NoError(t, err)
				stored = append(stored, hashes...)
			}
			next := f.grown(leaves)
			require.Equal(t, want, f.root(), "seed %d, size %d; growing must leave the old frontier as it was", seed, f.Size)
			f = next
		}
	}
}
