package e2e

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pocketbase/dbx"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/core/store"
	. "deskhand/appliance/harness"
)

// eachOfHome visits every file and link of a home, with its bytes or its target.
func eachOfHome(s *Site, visit func(path string, data []byte)) {
	require.NoError(s.T, filepath.WalkDir(string(s.Home), func(path string, entry fs.DirEntry, _ error) error {
		var data []byte
		if entry != nil && entry.Type().IsRegular() {
			data, _ = os.ReadFile(path) // a running site may have removed it
		} else if target, err := os.Readlink(path); err == nil {
			data = []byte(target)
		}
		if inside, _ := filepath.Rel(string(s.Home), path); inside != "." && inside != "pb_data" {
			visit(inside, data)
		}
		return nil
	}))
}

// markerTraces lists the files of a home whose name or bytes hold the marker, in any case.
func markerTraces(s *Site) (paths []string) {
	eachOfHome(s, func(path string, data []byte) {
		lowered := append([]byte(path+" "), data...)
		for i, c := range lowered {
			if 'A' <= c && c <= 'Z' {
				lowered[i] += 'a' - 'A'
			}
		}
		if bytes.Contains(lowered, []byte(markerWord)) {
			paths = append(paths, path)
		}
	})
	return paths
}

// unregistered lists the tables and the folders that nobody answers for.
func unregistered(s *Site) (unknown []string) {
	tables, folders := s.Inner.Content.Known()
	app := s.Inner.DB.App()
	for _, db := range []dbx.Builder{app.DB(), app.AuxDB()} {
		var names []string
		require.NoError(s.T, db.NewQuery(`SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%'`).Column(&names))
		unknown = append(unknown, slices.DeleteFunc(names, func(name string) bool { return slices.Contains(tables, name) })...)
	}
	eachOfHome(s, func(path string, _ []byte) {
		if !slices.ContainsFunc(folders, func(known string) bool {
			return slices.Contains([]string{known, known + "-wal", known + "-shm"}, path) || strings.HasPrefix(path, known+"/")
		}) {
			unknown = append(unknown, path)
		}
	})
	return unknown
}

// tableHolds looks at each column apart, since a zero byte in a hash would end the text of all that follow it.
func tableHolds(s *Site, table, word string) bool {
	columns, err := store.All(s.Inner.DB, store.Column[string], `SELECT 'CAST("' || name || '" AS TEXT)' FROM pragma_table_info(?)`, table)
	require.NoError(s.T, err)
	holds, err := store.Value[bool](s.Inner.DB, fmt.Sprintf(`SELECT 1 FROM %s WHERE %s LIKE ?1 LIMIT 1`, table, strings.Join(columns, " LIKE ?1 OR ")), "%"+word+"%")
	require.NoError(s.T, err)
	return holds
}

func awaitRequest(c *Client, request, status string) (view Response) {
	c.T.Helper()
	Until(c.T, func() bool { view = c.Get(request + "?limit=1000"); return view.Get("status").Str == status }, func() string { return view.Body })
	return view
}

// askAbout makes a request, and returns its path once another admin can decide it.
func askAbout(c *Client, query string, also ...string) string {
	c.T.Helper()
	request := "/api/subject-requests/" + c.Must(post, "/api/subject-requests", Object{"query": query, "also": append([]string{}, also...)}).Get("id").Str
	awaitRequest(c, request, "waiting")
	return request
}

func approveErasure(c *Client, request string) Response {
	c.T.Helper()
	c.Must(post, request+"/erase", Object{"approve": true})
	return awaitRequest(c, request, "erased")
}

func TestAnErasedPersonIsInNoByteOfTheHome(t *testing.T) {
	t.Parallel()
	s := Start(t)
	p := &planter{Site: s, t: t, driver: Drive(s.Model), author: s.Add("author", "operator", "finance")}
	second := s.Add("second", "admin")
	bystander := p.author.Assign("clerk", Object{"body": "Call Zuleica Barros.", "files": []Object{Attach("list.txt", "Quixote")}})
	for _, plant := range plantings {
		plant(p)
	}
	request := askAbout(s.Client, "zuléica  quixabeira", markerAddress)

	assert.Empty(t, unregistered(s), "register each with content.Kinds: as a kind, or as free of content")
	traces := markerTraces(s)
	for _, kind := range s.Inner.Content.All() {
		for _, table := range slices.Concat(kind.Tables, kind.TaskTables) {
			assert.True(t, unplanted[table] != "" || tableHolds(s, table, markerWord), "nothing plants the marker in the table %s: add to plantings", table)
		}
		for _, folder := range kind.Folders {
			inside := func(path string) bool { return strings.HasPrefix(path, folder) }
			assert.True(t, unplanted[folder] != "" || slices.ContainsFunc(traces, inside), "nothing plants the marker in %s", folder)
		}
	}

	done := approveErasure(second, request)
	assert.Equal(t, `["erased"]`, done.Get("counts.@keys").Raw, done.Body)
	for _, task := range p.tasks {
		assert.Equal(t, "subject_request", p.author.Get(task).Get("erased.why").Str, task)
	}
	assert.Equal(t, "Quixote", p.author.Get(bystander+"/files/list.txt").Body)
	assert.Equal(t, "Nobody\n", s.Get("/api/employees/clerk/workspace/file?path=notes/b").Body)
	assert.Equal(t, "Keep the books.", s.Get("/api/employees/clerk").Get("instructions").Str)
	assert.Empty(t, markerTraces(s), "as a power cut would leave it")
	s.Stop()
	assert.Empty(t, markerTraces(s))
	output, err := command(t, s.Home, "audit", "verify")
	require.NoError(t, err, output)

	s.Start()
	awaitRequest(s.Client, "/api/subject-requests/"+s.Must(post, "/api/subject-requests", Object{"query": markerName}).Get("id").Str, "nothing_found")
}

func TestATableOrAFolderThatNobodyRegisteredIsNoticed(t *testing.T) {
	t.Parallel()
	s := Start(t)
	require.NoError(t, s.Inner.DB.Write(func(tx *store.Tx) error { return tx.Exec(`CREATE TABLE jottings (text TEXT)`) }))
	require.NoError(t, os.Mkdir(filepath.Join(string(s.Home), "pb_data", "jottings"), 0o700))
	assert.Equal(t, []string{"jottings", "pb_data/jottings"}, unregistered(s))
}
