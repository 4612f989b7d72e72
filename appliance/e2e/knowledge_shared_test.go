package e2e

import (
	"encoding/base64"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

const kbSources, kbDocuments, kbGaps = "/api/knowledge/sources", "/api/knowledge/documents/", "/api/knowledge/gaps"

// kbSource makes or changes a source, and returns its path.
func kbSource(c *Client, name string, fields Object) string {
	c.T.Helper()
	body := Object{"name": name}
	maps.Copy(body, fields)
	c.Must(put, kbSources, body)
	return kbSources + "/" + url.PathEscape(name)
}

// kbAdd adds a text, and returns the document's id.
func kbAdd(c *Client, source, title, text string, more ...Object) string {
	c.T.Helper()
	body := Object{"title": title, "text": text}
	for _, fields := range more {
		maps.Copy(body, fields)
	}
	return c.Must(post, source+"/documents", body).Get("id").Str
}

func kbFile(name, content string) Object {
	return Object{"file_name": name, "content_base64": base64.StdEncoding.EncodeToString([]byte(content))}
}

// kbAwait waits until a source's fields have the given values.
func kbAwait(c *Client, source string, fields map[string]string) (view Response) {
	c.T.Helper()
	Until(c.T, func() bool {
		view = c.Get(source)
		for name, value := range fields {
			if view.Get(name).String() != value {
				return false
			}
		}
		return true
	}, func() string { return view.Body })
	return view
}

// kbSettled waits until all that the sources hold is searchable.
func kbSettled(c *Client, sources ...string) (view Response) {
	c.T.Helper()
	for _, source := range sources {
		view = kbAwait(c, source, map[string]string{"pending": "0"})
	}
	return view
}

func kbSearch(c *Client, words, more string) Response {
	c.T.Helper()
	return c.Get("/api/knowledge/search?q=" + url.QueryEscape(words) + more)
}

func kbTitles(c *Client, words string) []string {
	c.T.Helper()
	return Strings(kbSearch(c, words, "&limit=200").Get("items.#.title"))
}

// kbAwaitTitles waits until a search finds exactly these, in any order.
func kbAwaitTitles(c *Client, words string, titles ...string) {
	c.T.Helper()
	slices.Sort(titles)
	Until(c.T, func() bool { return slices.Equal(titles, slices.Sorted(slices.Values(kbTitles(c, words)))) },
		func() string { return kbSearch(c, words, "").Body + c.Get(kbSources).Body })
}

func kbAsk(query string) Use { return Use{Tool: "search_knowledge", Arguments: Object{"query": query}} }

func kbWrite(t *testing.T, dir, name, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
}

func (c *company) knowledgeRows() []row {
	const keepers, team = admins + "maintainer ", admins + "maintainer teammate "
	finance := Object{"name": "finance", "teams": []string{"finance"}}
	source := kbSource(c.Client, "finance", finance)
	document := c.Must(post, source+"/documents", kbFile("planted-restricted.txt", "Salaries: planted-restricted")).Get("id").Str
	kbAdd(c.Client, source, "planted-restricted", "Old salaries", Object{"date": "2001-01-01"})
	mirror := kbSource(c.Client, "mirror", Object{"acl_mode": "inherited"})
	authors := Object{"members": []string{c.author.ID}}
	private := kbAdd(c.Client, mirror, planted, "Salaries: "+planted, Object{"readers": authors, "date": "2001-01-01"})
	kbSettled(c.Client, source, mirror)
	c.author.Await(c.author.Assign("clerk", Object{"body": c.driver.Plan(kbAsk("zebra yak quagga okapi " + planted)), "chat": true}), "done")
	gap := func(*Client) string {
		kbSearch(c.author, "zeppelin", "")
		return c.Get(kbGaps).Get("items.0.id").Str
	}
	return []row{
		{route: "GET /api/knowledge/search", may: members, at: "?q=salaries&highlight=true"},
		{route: "GET /api/knowledge/search", may: team, at: "?q=salaries&source=finance"},
		{route: "GET /api/knowledge/stale", may: members},
		{route: "GET /api/knowledge/gaps", may: members},
		{route: "DELETE /api/knowledge/gaps/{id}", may: keepers, at: gap},
		{route: "GET /api/knowledge/sources", may: members},
		{route: "PUT /api/knowledge/sources", may: keepers, body: finance},
		{route: "PUT /api/knowledge/sources", may: admins, body: func(*Client) Object { return Object{"name": c.fresh()} }},
		{route: "GET /api/knowledge/sources/{name}", may: team, at: "finance"},
		{route: "DELETE /api/knowledge/sources/{name}", may: keepers, at: func(*Client) string {
			name := c.fresh()
			kbSource(c.Client, name, Object{"teams": []string{"finance"}})
			return name
		}},
		{route: "POST /api/knowledge/sources/{name}/sync", may: keepers, at: "finance"},
		{route: "DELETE /api/knowledge/sources/{name}/erased", may: admins, at: "finance"},
		{route: "GET /api/knowledge/sources/{name}/documents", may: team, at: "finance"},
		{route: "GET /api/knowledge/sources/{name}/documents", may: members, at: "mirror"},
		{route: "POST /api/knowledge/sources/{name}/documents", may: keepers, at: "finance", body: Object{"text": "A note."}},
		{route: "GET /api/knowledge/documents/{id}", may: team, at: document},
		{route: "GET /api/knowledge/documents/{id}", may: nobody, at: private},
		{route: "GET /api/knowledge/documents/{id}/passages", may: team, at: document},
		{route: "GET /api/knowledge/documents/{id}/passages", may: nobody, at: private},
		{route: "GET /api/knowledge/documents/{id}/file", may: team, at: document},
		{route: "POST /api/knowledge/documents/{id}/review", may: keepers, at: document},
		{route: "PUT /api/knowledge/documents/{id}/readers", may: admins, at: private, body: authors},
		{route: "DELETE /api/knowledge/documents/{id}", may: keepers, at: func(*Client) string { return kbAdd(c.Client, source, c.fresh(), "A note.") }},
	}
}
