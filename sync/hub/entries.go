package hub

import (
	"encoding/json/v2"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/sync/bundle"
)

// upload is a [bundle.Upload] whose leaves have been read.
type upload struct {
	*bundle.Upload
	entries []audit.Entry
	packed  []byte
}

// longestWord bounds what is indexed.
const longestWord = 500

func readUpload(body, packed []byte) (*upload, error) {
	decoded, err := bundle.DecodeUpload(body)
	if err != nil {
		return nil, err
	}
	u := &upload{decoded, make([]audit.Entry, len(decoded.Leaves)), packed}
	for i, leaf := range u.Leaves {
		e, position := &u.entries[i], u.From+int64(i)
		if json.Unmarshal(leaf, e) != nil || e.Position != position {
			return nil, fault.New(http.StatusBadRequest, "The entry at position %d is not an audit entry of that place. Run `deskhand audit verify` at the site.", position)
		}
		e.Actor, e.Action, e.Subject = indexed(e.Actor), indexed(e.Action), indexed(e.Subject)
	}
	return u, nil
}

// indexed is as much of a word as PostgreSQL can index. The leaf stays whole: a log cannot skip an entry, so none may be refused for its words.
func indexed(word string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(word[:min(len(word), longestWord)], ""), "\x00", "")
}

func storable(word string) bool { return indexed(word) == word }

// keep stores an upload's entries from an index on, and counts by day those from another.
func (u *upload) keep(tx *Tx, b *branch, start, uncounted int) error {
	days, found := map[int64]*Day{}, spans{}
	for i := start; i < len(u.entries); i++ {
		e := &u.entries[i]
		if found.add(e); i < uncounted {
			continue
		}
		day := e.At.Truncate(24 * time.Hour).Unix()
		if days[day] == nil {
			days[day] = &Day{Day: e.At.UTC().Format(time.DateOnly)}
		}
		days[day].count(e)
	}
	if err := u.keepBlocks(tx, b.ID, start); err != nil {
		return err
	}
	for _, day := range slices.Sorted(maps.Keys(days)) {
		if err := days[day].add(tx, b.Site); err != nil {
			return err
		}
	}
	return found.save(tx, b.ID)
}
