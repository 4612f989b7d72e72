package bundle

import (
	"bytes"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// generations gives an identity after each of its rotations.
func generations(t *testing.T, n int) (all []Identity) {
	var id Identity
	for range n {
		var err error
		id, err = id.Rotated("site")
		require.NoError(t, err)
		all = append(all, id)
	}
	return all
}

func sealed(t *testing.T, id Identity, body []byte) []byte {
	frame, err := id.Seal(Header{To: ToHub, Site: "plant", Proof: []byte("proof")}, body)
	require.NoError(t, err)
	return frame
}

func opened(frame []byte, pinned string) ([]byte, error) {
	f, err := One(bytes.NewReader(frame))
	if err != nil {
		return nil, err
	}
	return f.Open(pinned)
}

func TestAFrameWithAnyByteChangedOrMissingIsRefused(t *testing.T) {
	ids, random := generations(t, 2), rand.New(rand.NewPCG(1, 0))
	frame, pinned := sealed(t, ids[1], []byte("a log's entries")), ids[0].Lineage.Key()
	body, err := opened(frame, pinned)
	require.NoError(t, err)
	require.Equal(t, "a log's entries", string(body))
	for i, was := range frame {
		for _, now := range []byte{was + 1, was ^ 0x20, was ^ byte(1+random.IntN(255))} {
			changed := bytes.Clone(frame)
			changed[i] = now
			_, err := opened(changed, pinned)
			require.Error(t, err, "byte %d from %q to %q", i, was, now)
		}
		_, err := opened(frame[:i], pinned)
		require.ErrorIs(t, err, errCut, "cut at %d", i)
	}
}

func TestOnlyThePinnedKeyAndItsSuccessorsAreBelieved(t *testing.T) {
	ids, others := generations(t, 4), generations(t, 4)
	for pinned := range ids {
		key := ids[pinned].Lineage.Key()
		for signer, id := range ids {
			_, err := opened(sealed(t, id, nil), key)
			assert.Equal(t, signer >= pinned, err == nil, "key %d signs, and %d is pinned", signer, pinned)
		}
		ours, stranger := ids[pinned].Lineage, others[3]
		forgeries := map[string]Identity{
			"another's key":                 stranger,
			"our lineage, another's key":    {stranger.Private, ours},
			"no lineage":                    {stranger.Private, nil},
			"an unsigned successor":         {stranger.Private, slices.Concat(ours, Lineage{{Key: stranger.Lineage.Key()}})},
			"a chain that starts elsewhere": {stranger.Private, slices.Concat(ours, stranger.Lineage[1:])},
			"our key in the middle":         {stranger.Private, slices.Concat(stranger.Lineage[:3], ours, stranger.Lineage[3:])},
			"a borrowed link":               {stranger.Private, slices.Concat(ours, Lineage{{stranger.Lineage.Key(), ids[min(pinned+1, 3)].Lineage[min(pinned+1, 3)].Signature}})},
		}
		if pinned > 0 {
			forgeries["a retired key that comes back"] = Identity{ids[0].Private, slices.Concat(ours, ids[0].Lineage)}
			forgeries["a retired key's other successor"], _ = ids[pinned-1].Rotated("site")
		}
		for name, forged := range forgeries {
			_, err := opened(sealed(t, forged, nil), key)
			assert.ErrorIs(t, err, ErrStranger, "%s, with %d pinned", name, pinned)
		}
	}
}

// The work is bounded if the memory is, and that does not depend on how busy the machine is.
func TestABombIsRefusedBeforeItIsUnpacked(t *testing.T) {
	var streamed bytes.Buffer
	stream, err := zstd.NewWriter(&streamed, zstd.WithEncoderLevel(zstd.SpeedFastest))
	require.NoError(t, err)
	zeros := make([]byte, maxUnpacked+1)
	for range 2 {
		stream.Write(zeros)
	}
	require.NoError(t, stream.Close())
	for name, bomb := range map[string][]byte{
		"says its size":  bytes.Repeat(packer().EncodeAll(zeros, nil), 100),
		"hides its size": bytes.Repeat(streamed.Bytes(), 50),
		"in small parts": bytes.Repeat(packer().EncodeAll(zeros[:1<<20], nil), 6400),
	} {
		require.Less(t, len(bomb), MaxPacked)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Unpack(bomb)
		runtime.ReadMemStats(&after)
		assert.Error(t, err, name)
		assert.Less(t, (after.TotalAlloc-before.TotalAlloc)>>20, uint64(16), "MB allocated for 6,400 that %s", name)
	}
}

func TestABodyOfAnySizeUpToTheLimitComesBack(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for _, size := range []int{0, 1, 255, 256, 257, 1024, 1025, 1 << 17, 1<<20 + 1, maxUnpacked} {
		body := make([]byte, size)
		random.Read(body[:min(size/2, 1<<20)])
		got, err := Unpack(packer().EncodeAll(body, nil))
		require.NoError(t, err, size)
		require.True(t, bytes.Equal(body, got), size)
	}
}
