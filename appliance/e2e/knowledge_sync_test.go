package e2e

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/core/label"
	"deskhand/app/tools/knowledge"
	. "deskhand/appliance/harness"
)

// kbSync syncs a source to the end.
func kbSync(c *Client, source string) Response {
	c.T.Helper()
	c.Must(post, source+"/sync", nil)
	return kbSettled(c, source)
}

func kbUnread(c *Client, source string) map[string]string {
	reasons := map[string]string{}
	for _, document := range c.Get(source + "/documents?unread=true").Get("items").Array() {
		reasons[document.Get("location").Str] = document.Get("problem").Str
	}
	return reasons
}

func TestKnowledgeFollowsAFolder(t *testing.T) {
	t.Parallel()
	s := Start(t)
	dir, elsewhere := filepath.Join(t.TempDir(), "share"), t.TempDir()
	for name, text := range map[string]string{
		"hr/leave.txt": "Policy: leave is thirty days.", "travel.md": "Policy: fly economy.", "broken.docx": "\x00\x01", ".hidden/key.txt": "Policy: hidden",
		"~$lock.txt": "Policy: a lock", "other/pb_data/data.txt": "Policy: another site's", "other/keys/key.txt": "Policy: another site's",
	} {
		kbWrite(t, dir, name, text)
	}
	kbWrite(t, elsewhere, "outside.txt", "Policy: outside")
	require.NoError(t, errors.Join(os.Symlink(filepath.Join(elsewhere, "outside.txt"), filepath.Join(dir, "link.txt")),
		os.Symlink(elsewhere, filepath.Join(dir, "linked")), syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600)))
	source := kbSource(s.Client, "share", Object{"kind": "folder", "config": Object{"path": dir}})
	kbSettled(s.Client, source)
	assert.ElementsMatch(t, []string{"leave", "travel"}, kbTitles(s.Client, "policy"))
	unread := kbUnread(s.Client, source)
	assert.Len(t, unread, 5)
	for name, reason := range map[string]string{"broken.docx": "is damaged", "link.txt": "is a link", "linked": "is a link", "pipe": "a device", "other": "own data"} {
		assert.Contains(t, unread[name], reason)
	}
	refused(t, 409, s.Do(post, source+"/documents", Object{"text": "Stray"}))

	passage := kbSearch(s.Client, "economy", "").Get("items.0.passage").Str
	kbWrite(t, dir, "travel.md", "Policy: fly economy.")
	kbWrite(t, dir, "new/deep/parking.txt", "Policy: parking is free.")
	require.NoError(t, os.Remove(filepath.Join(dir, "hr", "leave.txt")))
	kbAwaitTitles(s.Client, "policy", "parking", "travel")
	kbWrite(t, dir, "new/deep/parking.txt", "Policy: bicycles only.")
	kbAwaitTitles(s.Client, "bicycles", "parking")
	entries := strings.Count(s.Get("/api/audit?limit=1000").Body, "knowledge_document.")
	kbSync(s.Client, source)
	assert.Equal(t, passage, kbSearch(s.Client, "economy", "").Get("items.0.passage").Str, "what did not change is not read in again")
	assert.Equal(t, entries, strings.Count(s.Get("/api/audit?limit=1000").Body, "knowledge_document."))

	s.Stop()
	kbWrite(t, dir, "unseen.txt", "Policy: written while it was off.")
	s.Start()
	kbAwaitTitles(s.Client, "policy", "parking", "travel", "unseen")

	// A share that is not mounted is missing or empty. A link in its place is judged by where it leads.
	s.Stop()
	require.NoError(t, os.Rename(dir, dir+"-away"))
	s.Start()
	for _, step := range []struct {
		change func() error
		reason string
	}{
		{func() error { return nil }, "no such file"},
		{func() error { return os.Mkdir(dir, 0o700) }, "is empty"},
		{func() error { return errors.Join(os.Remove(dir), os.Symlink(string(s.Home), dir)) }, "own data"},
	} {
		require.NoError(t, step.change())
		assert.Contains(t, kbSync(s.Client, source).Get("sync_error").Str, step.reason)
		assert.Len(t, kbTitles(s.Client, "policy"), 3)
	}
	kbWrite(t, dir+"-away", "back.txt", "Policy: back again.")
	require.NoError(t, errors.Join(os.Remove(dir), os.Rename(dir+"-away", dir)))
	s.Advance(6 * time.Minute)
	kbAwaitTitles(s.Client, "again", "back")
	kbAwait(s.Client, source, map[string]string{"sync_error": ""})
}

func TestAnUnmountedInnerShareDeletesNothingAndAMoveKeepsAReview(t *testing.T) {
	t.Parallel()
	s, dir := Start(t), t.TempDir()
	inner, away := filepath.Join(dir, "inner"), filepath.Join(t.TempDir(), "away")
	kbWrite(t, inner, "leave.txt", "Policy: leave")
	require.NoError(t, os.Chtimes(filepath.Join(inner, "leave.txt"), time.Time{}, time.Now().AddDate(-2, 0, 0)))
	source := kbSource(s.Client, "share", Object{"kind": "folder", "config": Object{"path": dir}})
	kbSettled(s.Client, source)
	s.Must(post, kbDocuments+kbSearch(s.Client, "leave", "").Get("items.0.document").Str+"/review", nil)
	s.Stop()
	require.NoError(t, os.Rename(inner, away))
	kbWrite(t, inner, ".keep", "")
	s.Start()
	kbSync(s.Client, source)
	assert.Contains(t, kbUnread(s.Client, source)["inner"], "mount the share again")
	assert.Equal(t, []string{"leave"}, kbTitles(s.Client, "policy"))

	s.Stop()
	require.NoError(t, errors.Join(os.RemoveAll(inner), os.Rename(away, filepath.Join(dir, "moved"))))
	s.Start()
	assert.Equal(t, "[1,0,0]", kbSync(s.Client, source).Get("[documents,unread,outdated]").Raw)
}

func TestKnowledgeReadsNoFolderThatIsNotForIt(t *testing.T) {
	t.Parallel()
	s := Start(t)
	home, dir := string(s.Home), t.TempDir()
	kbWrite(t, dir, ".ssh/key", "secret")
	kbWrite(t, dir, "file.txt", "text")
	require.NoError(t, os.Symlink(filepath.Join(home, "keys"), filepath.Join(dir, "innocent")))
	for path, reason := range map[string]string{
		home: "own data", home + "/keys": "own data", filepath.Dir(home): "own data", dir + "/innocent": "own data", dir + "/../" + filepath.Base(home): "own data",
		dir + "/.ssh": "hidden", dir + "/missing": "no such file", dir + "/file.txt": "not a directory", "policies": "full path",
	} {
		response := s.Do(put, kbSources, Object{"name": "share", "kind": "folder", "config": Object{"path": path}})
		refused(t, 400, response)
		assert.Contains(t, response.Get(`data.config\.path.message`).Str, reason, path)
	}
}

func TestKnowledgeKeepsToTheServersListOfFolders(t *testing.T) {
	allowed, other := t.TempDir(), t.TempDir()
	t.Setenv("DESKHAND_FOLDERS", allowed)
	s := Start(t)
	kbWrite(t, allowed, ".policies/leave.txt", "Thirty days")
	require.NoError(t, os.Symlink(other, filepath.Join(allowed, "out")))
	for _, path := range []string{other, allowed + "/out"} {
		assert.Contains(t, s.Do(put, kbSources, Object{"name": "share", "kind": "folder", "config": Object{"path": path}}).Body, "is outside the folders")
	}
	kbSource(s.Client, "share", Object{"kind": "folder", "config": Object{"path": allowed + "/.policies"}})
	kbAwaitTitles(s.Client, "thirty", "leave")
}

func TestPromiseKnowledgeReadsTheWebThroughTheAllowList(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Tool("erp", "read")
	var pages sync.Map
	var sent atomic.Int32
	site := Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page, there := pages.Load(r.URL.Path)
		switch {
		case r.URL.Path == "/docs/away":
			http.Redirect(w, r, s.System.URL+"/erp", http.StatusFound)
		case !there:
			http.NotFound(w, r)
		case r.Header.Get("If-None-Match") == `"`+page.(string)+`"`:
			w.WriteHeader(http.StatusNotModified)
		default:
			w.Header().Set("Content-Type", "text/html; charset=iso-8859-1")
			if strings.HasSuffix(r.URL.Path, "leave") {
				w.Header().Set("ETag", `"`+page.(string)+`"`)
				sent.Add(1)
			}
			io.WriteString(w, page.(string))
		}
	}))
	pages.Store("/docs/", "<title>F\xe9rias &amp; mais</title><nav><a href=leave#top>Menu</a></nav><p>Policy index <a href=old>a</a> <a href=../private>b</a>")
	pages.Store("/docs/leave", "<title>Leave</title>Policy: thirty days")
	pages.Store("/docs/old", "<title>Old</title>Policy: old")
	pages.Store("/private", "<title>Private</title>Policy: outside the folder")
	source := kbSource(s.Client, "intranet", Object{"kind": "web", "config": Object{"urls": []string{site.URL + "/docs/"}, "depth": 1}})
	kbAwaitTitles(s.Client, "policy menu", "Férias & mais", "Leave", "Old")
	assert.Empty(t, kbTitles(s.Client, "menu"))
	assert.Equal(t, site.URL+"/docs/leave", kbSearch(s.Client, "thirty", "").Get("items.0.link").Str)

	kbSettled(s.Client, source)
	front := kbSearch(s.Client, "index", "").Get("items.0.[passage,date]").Raw
	page, _ := pages.Load("/docs/")
	pages.Store("/docs/", page.(string)+"<script>now = 2</script>")
	pages.Delete("/docs/old")
	s.Advance(25 * time.Hour)
	kbAwaitTitles(s.Client, "policy", "Férias & mais", "Leave")
	kbSettled(s.Client, source)
	assert.Equal(t, map[string]string{site.URL + "/docs/old": "is not there (HTTP 404)"}, kbUnread(s.Client, source))
	assert.Equal(t, front, kbSearch(s.Client, "index", "").Get("items.0.[passage,date]").Raw, "it says the same")
	assert.EqualValues(t, 1, sent.Load(), "a page that did not change is not sent again")

	for _, change := range []func(){func() { pages.Delete("/docs/") }, func() { pages.Store("/docs/", "Please sign in") }} {
		change()
		assert.Contains(t, kbSync(s.Client, source).Get("sync_error").Str, "if that is right")
		assert.Len(t, kbTitles(s.Client, "policy"), 2)
	}
	site.Down()
	assert.Contains(t, kbSync(s.Client, source).Get("sync_error").Str, "cannot be reached")
	site.Up()
	s.Must(put, "/api/egress", Object{"allow": []string{s.System.Host()}})
	assert.Contains(t, kbSync(s.Client, source).Get("sync_error").Str, "allow-list")
	assert.Len(t, kbTitles(s.Client, "policy"), 2)

	kbSource(s.Client, "intranet", Object{"config": Object{"urls": []string{site.URL + "/docs/leave", site.URL + "/docs/away"}}})
	assert.Empty(t, kbSettled(s.Client, source).Get("sync_error").Str)
	assert.Equal(t, []string{"Leave"}, kbTitles(s.Client, "policy"))
	assert.Contains(t, kbUnread(s.Client, source)[site.URL+"/docs/away"], "leads on to")
	assert.Empty(t, s.System.Received(), "a page cannot send the sync to another system")
}

// kbWiki is an origin whose one page has permissions, as a connector's do.
type kbWiki struct {
	readers atomic.Pointer[label.Readers]
	reads   atomic.Int32
}

func (w *kbWiki) List(_ context.Context, to *knowledge.Listing) error {
	to.Found(knowledge.Item{Key: "1", Version: "1", Name: "Plan.txt", Readers: *w.readers.Load(), Read: func(context.Context) ([]byte, error) {
		w.reads.Add(1)
		return []byte("The expansion plan"), nil
	}})
	return nil
}

func TestKnowledgeInheritsPermissionsByDirectoryGroup(t *testing.T) {
	s := withLDAP(t, "lia")
	lia, wiki := s.enter("lia"), &kbWiki{}
	s.Inner.Knowledge.AddKind("wiki", knowledge.Kind{Permissions: true, Every: time.Hour, Open: func(knowledge.Config, func()) knowledge.Origin { return wiki }})
	wiki.readers.Store(&label.Readers{Members: []string{OwnerEmail, "nobody@example.com"}})
	source := kbSource(s.Client, "wiki", Object{"kind": "wiki", "acl_mode": "inherited"})
	kbAwaitTitles(s.Client, "expansion", "Plan")
	assert.Empty(t, kbTitles(lia, "expansion"))

	board := s.server.group("board", s.people...)
	s.sync()
	wiki.readers.Store(&label.Readers{Groups: []string{strings.ToUpper(board), "Legal"}})
	kbSync(s.Client, source)
	kbAwaitTitles(lia, "expansion", "Plan")
	assert.Empty(t, kbTitles(s.Client, "expansion"), "not even the owner")
	assert.EqualValues(t, 1, wiki.reads.Load())
	s.server.remove(board)
	s.sync()
	kbAwaitTitles(lia, "expansion")

	provider := s.SCIM()
	user := provider.Must(post, "/Users", SCIMUser("sam")).Get("id").Str
	readers := func() bool {
		access := s.Inner.Knowledge.Access
		return access.Among(access.Directory.Members.ByID(user), &label.Readers{Groups: []string{"legal"}})
	}
	group := provider.Must(post, "/Groups", SCIMGroup("Legal", user)).Get("id").Str
	assert.True(t, readers())
	provider.Must(del, "/Groups/"+group, nil)
	assert.False(t, readers())
}
