//go:build ollama

package eval

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/formats/letter"
)

// The letters and their labels are the Sisimai project's set-of-emails. No model takes part.
func TestEvalAutomaticMailIsToldFromPeoples(t *testing.T) {
	if os.Getenv("DESKHAND_DATA") == "" {
		t.Skip("name the folder of the data sets, as in: make eval DATA=folder")
	}
	for folder, want := range map[string]letter.Kind{"auto-reply": letter.AutoReply, "bounce": letter.Bounce, "not-bounce": letter.Written} {
		paths, err := filepath.Glob(filepath.Join(os.Getenv("DESKHAND_DATA"), "email-auto", folder, "*.eml"))
		require.NoError(t, err)
		require.NotEmpty(t, paths)
		right := 0
		for _, path := range paths {
			data, err := os.ReadFile(path)
			require.NoError(t, err)
			l, err := letter.Read(data)
			if assert.NoError(t, err, path) && assert.Equal(t, want, l.Kind, path) && assert.Equal(t, want == letter.Bounce, l.Problem != "", path) {
				right++
			}
		}
		t.Logf("%s: %d of %d", folder, right, len(paths))
	}
}
