package bench

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"deskhand/app/tools/knowledge/index"
	. "deskhand/appliance/harness"
)

// library is a site whose access groups are sources, each of one team.
type library struct {
	*Site
	// readers are members by the number of groups that they have.
	readers map[int]*Client
}

func newLibrary(b *testing.B) library {
	s := Start(b, Say("Done."))
	var teams []string
	for group := range accessGroups {
		team := fmt.Sprint("group", group)
		s.Must("POST", "/api/teams", Object{"slug": team, "name": team})
		s.Must("PUT", "/api/knowledge/sources", Object{"name": team, "acl_mode": "teams", "teams": []string{team}})
		teams = append(teams, team)
	}
	return library{s, map[int]*Client{1: s.Add("one", "member", teams[0]), 10: s.Add("ten", "member", teams[:10]...)}}
}

// upload sends the documents one after another, and waits until all are searchable.
func (l library) upload(entries []index.Entry) {
	for document := range slices.Chunk(entries, passagesADocument) {
		var text strings.Builder
		for _, entry := range document {
			// A heading with no words starts a passage and adds nothing to it.
			text.WriteString("# *\n" + entry.Text + "\n")
		}
		l.Must("POST", "/api/knowledge/sources/"+document[0].Keys[0]+"/documents", Object{"title": document[0].Title, "text": text.String()})
	}
	for group := range accessGroups {
		for l.Get(fmt.Sprint("/api/knowledge/sources/group", group)).Get("pending").Int() > 0 {
			time.Sleep(50 * time.Millisecond)
		}
	}
}

// chatWhile returns the median milliseconds of a one-turn task, given ten times a second until work ends.
func (l library) chatWhile(work func()) float64 {
	done := make(chan struct{})
	go func() { defer close(done); work() }()
	var times []float64
	for {
		started := time.Now()
		l.Await(l.Assign("clerk", Object{"body": "Hello."}), "done")
		times = append(times, time.Since(started).Seconds()*1000)
		select {
		case <-done:
			return median(times)
		case <-time.After(100 * time.Millisecond):
		}
	}
}

func (l library) search(more string) func(asked) int {
	return func(a asked) int {
		return int(l.readers[len(a.Keys)].Get("/api/knowledge/search?q=" + url.QueryEscape(a.Text) + more).Get("items.#").Int())
	}
}

// rest starts the real binary on the library's home.
func (l library) rest(b *testing.B) (seconds, megabytes float64) {
	l.Stop()
	started := time.Now()
	process := Spawn(b, string(l.Home), l.Model.URL, "scripted")
	l.readers[10].URL = process.URL
	l.search("")(asked{Text: "memory", Keys: make([]string, 10)})
	seconds = time.Since(started).Seconds()
	time.Sleep(3 * time.Second)
	return seconds, residentMB(b, process.Process.Pid)
}
