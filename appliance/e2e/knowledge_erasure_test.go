package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

func TestKnowledgeThatWasErasedDoesNotComeBack(t *testing.T) {
	t.Parallel()
	s := Start(t)
	dir, second := t.TempDir(), s.Add("second", "admin")
	kbWrite(t, dir, "edited.txt", "A letter from "+markerName)
	kbWrite(t, dir, "renamed.txt", "A letter to "+markerName)
	kbWrite(t, dir, "other.txt", "A letter to somebody else")
	source := kbSource(s.Client, "share", Object{"kind": "folder", "config": Object{"path": dir}})
	kbAwaitTitles(s.Client, "letter", "edited", "renamed", "other")
	approveErasure(second, askAbout(s.Client, markerName))
	assert.Equal(t, []string{"other"}, kbTitles(s.Client, "letter"))

	kbWrite(t, dir, "edited.txt", "A longer letter from "+markerName)
	require.NoError(t, os.Rename(filepath.Join(dir, "renamed.txt"), filepath.Join(dir, "moved.txt")))
	assert.EqualValues(t, 2, kbSync(s.Client, source).Get("erased").Int())
	assert.Equal(t, []string{"other"}, kbTitles(s.Client, "letter"))
	s.Must(del, source+"/erased", nil)
	kbAwaitTitles(s.Client, "letter", "edited", "moved", "other")
}
