//go:build ollama

package eval

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"golang.org/x/mod/sumdb/tlog"

	"deskhand/app/core/audit"
)

// proofCase is one of transparency-dev's conformance vectors, read with the types that the product reads proofs with.
type proofCase struct {
	LeafIdx, TreeSize, Size1, Size2 int64
	Root, Root1, Root2, LeafHash    tlog.Hash
	Proof                           []tlog.Hash
}

// fullSize gives the set's placeholders for "any root" a real hash's length, so that those cases reach the checks.
func fullSize(line []byte) []byte {
	for _, placeholder := range []string{"don't care 1", "don't care 2"} {
		line = bytes.ReplaceAll(line, []byte(base64.StdEncoding.EncodeToString([]byte(placeholder))), []byte(tlog.RecordHash([]byte(placeholder)).String()))
	}
	return line
}

func TestEvalMerkleProofs(t *testing.T) {
	if os.Getenv("DESKHAND_DATA") == "" {
		t.Skip("name the folder of the data sets, as in: make eval DATA=folder")
	}
	for set, accepts := range map[string]func(proofCase) bool{
		"inclusion": func(c proofCase) bool {
			return audit.Includes(tlog.Tree{N: c.TreeSize, Hash: c.Root}, c.LeafIdx, c.LeafHash, c.Proof)
		},
		"consistency": func(c proofCase) bool {
			return audit.Extends(tlog.Tree{N: c.Size2, Hash: c.Root2}, tlog.Tree{N: c.Size1, Hash: c.Root1}, c.Proof)
		},
	} {
		data, err := os.ReadFile(filepath.Join(os.Getenv("DESKHAND_DATA"), "merkle-rfc6962", set+".jsonl"))
		require.NoError(t, err)
		var cases, agreed, accepted, malformed int
		for line := range bytes.Lines(data) {
			var c proofCase
			verdict := false
			if json.Unmarshal(fullSize(line), &c) != nil {
				malformed++
			} else if verdict = accepts(c); verdict {
				accepted++
			}
			if cases++; assert.Equal(t, !gjson.GetBytes(line, "wantErr").Bool(), verdict, gjson.GetBytes(line, "file").Str) {
				agreed++
			}
		}
		require.Positive(t, accepted)
		t.Logf("%s: %d of %d agree; %d accepted, %d refused as malformed, %d refused by the check", set, agreed, cases, accepted, malformed, cases-accepted-malformed)
	}
}
