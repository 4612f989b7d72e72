package harness

import (
	"bytes"
	"encoding/json/v2"
	"fmt"
	"hash/fnv"
	"io"
	"math/rand/v2"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/mod/sumdb/tlog"

	"deskhand/app/core/audit"
	"deskhand/sync/bundle"
)

// Simulated is a site that has only a log and a key, so that a test can have a thousand. Its tree is tlog's, not the hub's.
type Simulated struct {
	T testing.TB
	bundle.Token
	Identity    bundle.Identity
	Name, Epoch string
	Stamp       int64
	Leaves      [][]byte
	// At is the time of the last entry.
	At time.Time
	// Members and Employees are ids.
	Members, Employees []string

	hashes []tlog.Hash
	random *rand.Rand
	tasks  int
}

// Simulate makes a site from its token. Its name seeds what happens there.
func Simulate(t testing.TB, name, token string) *Simulated {
	seed := fnv.New64a()
	seed.Write([]byte(name))
	s := &Simulated{T: t, Name: name, Epoch: "first", At: time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC), random: rand.New(rand.NewPCG(seed.Sum64(), 0))} //nolint:gosec // seeded on purpose
	var err error
	s.Token, err = bundle.ParseToken(token)
	require.NoError(t, err)
	s.Rotate()
	for range 200 {
		s.Members = append(s.Members, s.id())
	}
	for range 30 {
		s.Employees = append(s.Employees, s.id())
	}
	return s
}

func (s *Simulated) id() string {
	const letters = "abcdefghijklmnopqrstuvwxyz0123456789"
	id := make([]byte, 15)
	for i := range id {
		id[i] = letters[s.random.IntN(len(letters))]
	}
	return string(id)
}

// Rotate replaces the site's key.
func (s *Simulated) Rotate() {
	var err error
	s.Identity, err = s.Identity.Rotated("deskhand-site")
	require.NoError(s.T, err)
}

// ReadHashes implements [tlog.HashReader].
func (s *Simulated) ReadHashes(indexes []int64) ([]tlog.Hash, error) {
	hashes := make([]tlog.Hash, len(indexes))
	for i, index := range indexes {
		hashes[i] = s.hashes[index]
	}
	return hashes, nil
}

// Size counts the entries.
func (s *Simulated) Size() int64 { return int64(len(s.Leaves)) }

// Root is the log's root when it had n entries.
func (s *Simulated) Root(n int64) tlog.Hash {
	root, err := tlog.TreeHash(n, s)
	require.NoError(s.T, err)
	return root
}

// Append adds an entry. One with no time comes up to a minute after the last.
func (s *Simulated) Append(e audit.Entry) {
	if e.Position = s.Size(); e.At.IsZero() {
		e.At = s.At.Add(time.Duration(s.random.IntN(60_000)) * time.Millisecond)
	}
	leaf, err := json.Marshal(e)
	require.NoError(s.T, err)
	hashes, err := tlog.StoredHashes(s.Size(), leaf, s)
	require.NoError(s.T, err)
	s.At, s.Leaves, s.hashes = e.At, append(s.Leaves, leaf), append(s.hashes, hashes...)
}

// Truncate takes the log back to a size.
func (s *Simulated) Truncate(n int64) {
	s.Leaves, s.hashes = s.Leaves[:n:n], s.hashes[:tlog.StoredHashCount(n)]
}

// Work adds entries as tasks leave them, each with its digest, and now and then an admin's change.
func (s *Simulated) Work(entries int64) {
	end := s.Size() + entries
	pick := func(from ...string) string { return from[s.random.IntN(len(from))] }
	for s.Size() < end {
		s.tasks++
		member, employee, subject := pick(s.Members...), pick(s.Employees...), fmt.Sprint("task/", s.tasks)
		add := func(actor, action, detail string) {
			if s.Size() < end {
				s.Append(audit.Entry{Actor: actor, Action: action, Subject: subject, Detail: detail, Digest: audit.Digest(s.Name, fmt.Append(nil, s.random.Uint64()))})
			}
		}
		add(member, "task.message", "")
		for range 1 + s.random.IntN(5) {
			add(employee, "task.turn", "")
			if s.random.IntN(10) == 0 {
				add(employee, "task.asked", fmt.Sprint("decision/", s.Size()))
				add(pick(s.Members...), "task.decided", fmt.Sprint("approve decision/", s.Size()-1))
				add(employee, "task.intent", "financial")
			}
			add(employee, "task.result", "ok")
		}
		add(employee, "task.turn", "")
		add(employee, "task.ended", pick("done", "done", "done", "failed"))
		if s.random.IntN(10) == 0 {
			subject = "employee/" + employee
			add(s.Members[0], "employee.changed", "fields=instructions")
		}
	}
}

// Upload is the log from one position up to another, as of now.
func (s *Simulated) Upload(from, to int64) *bundle.Upload {
	s.Stamp++
	return &bundle.Upload{Origin: "deskhand/" + s.Site[:16], Epoch: s.Epoch, From: from, Root: s.Root(to), Total: s.Size(), Stamp: s.Stamp, Version: "1.0.0", Leaves: s.Leaves[from:to]}
}

// Seal signs an upload. It proves the token for as long as Secret is set.
func (s *Simulated) Seal(u *bundle.Upload) []byte {
	header := bundle.Header{To: bundle.ToHub, Site: s.Site}
	if s.Secret != "" {
		header.Proof = bundle.Prove(s.Secret, s.Identity.Lineage.Key())
	}
	body, err := u.Encode()
	require.NoError(s.T, err)
	frame, err := s.Identity.Seal(header, body)
	require.NoError(s.T, err)
	return frame
}

// Frame is the sealed upload of the log from one position up to another.
func (s *Simulated) Frame(from, to int64) []byte { return s.Seal(s.Upload(from, to)) }

// Report is a frame with no entries, and one section.
func (s *Simulated) Report(section string, value any) []byte {
	data, err := json.Marshal(value)
	require.NoError(s.T, err)
	u := s.Upload(0, 0)
	u.Sections = bundle.Sections{section: data}
	return s.Seal(u)
}

// Send posts a frame to a hub, and returns the receipt in its answer.
func (s *Simulated) Send(hubURL string, frame []byte) (receipt bundle.Receipt, err error) {
	response, err := transport.Post(hubURL+bundle.Path, "application/octet-stream", bytes.NewReader(frame))
	if err != nil {
		return receipt, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		said, _ := io.ReadAll(response.Body) // the status says enough
		return receipt, fmt.Errorf("%d %s", response.StatusCode, said)
	}
	answer, err := bundle.One(response.Body)
	if err != nil {
		return receipt, err
	}
	return s.Receipt(answer)
}

// Receipt checks a hub's frame, and returns the receipt in it.
func (s *Simulated) Receipt(answer *bundle.Frame) (receipt bundle.Receipt, err error) {
	var reply bundle.Reply
	body, err := answer.Open(s.HubKey)
	if err == nil {
		err = json.Unmarshal(body, &reply)
	}
	if err != nil {
		return receipt, err
	}
	return bundle.OpenReceipt(reply.Receipt, answer.Lineage.Key())
}
