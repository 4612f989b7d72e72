package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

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

func TestARequestFindsACommentInAnUploadAndScrubsWhatWasDeleted(t *testing.T) {
	t.Parallel()
	s, book := Start(t), excelize.NewFile()
	require.NoError(t, book.SetCellValue("Sheet1", "A1", "Customer"))
	require.NoError(t, book.AddComment("Sheet1", excelize.Comment{Cell: "A1", Text: "Ask " + markerName}))
	zipped, err := book.WriteToBuffer()
	require.NoError(t, err)
	source := kbSource(s.Client, "uploads", nil)
	commented := kbDocuments + s.Must(post, source+"/documents", kbFile("comment.xlsx", zipped.String())).Get("id").Str
	approveErasure(s.Add("second", "admin"), askAbout(s.Client, markerName))
	refused(t, 404, s.Do(get, commented, nil))

	s.Must(del, kbDocuments+kbAdd(s.Client, source, "Note", "About "+markerName), nil)
	s.Must(post, "/api/subject-requests", Object{"query": markerName})
	Until(t, func() bool { return len(markerTraces(s)) == 0 }, func() string { return "the bytes stay" })
}
