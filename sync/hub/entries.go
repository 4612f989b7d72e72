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
		if json.Unmarshal(leaf, e) != nil || e.Position != position || !storable(e.Actor) || !storable(e.Action) || !storable(e.Subject) {
			return nil, fault.New(http.StatusBadRequest, "The entry at position %d is not an audit entry of that place. Run `deskhand audit verify` at the site.", position)
		}
	}
	return u, nil
}

// storable is false for a NUL, which PostgreSQL cannot hold.
func storable(word string) bool { return len(word) <= longestWord && !strings.ContainsRune(word, 0) }

// keep stores an upload's entries from an index on, and counts them by day.
func (u *upload) keep(tx *Tx, b *branch, start int) error {
	const width = 7
	values, days := make([]any, 0, (len(u.entries)-start)*width), map[int64]*Day{}
	for i := start; i < len(u.entries); i++ {
		e := &u.entries[i]
		values = append(values, b.ID, e.Position, e.At.UnixMilli(), e.Actor, e.Action, e.Subject, string(u.Leaves[i]))
		day := e.At.Truncate(24 * time.Hour).Unix()
		if days[day] == nil {
			days[day] = &Day{Day: e.At.UTC().Format(time.DateOnly)}
		}
		days[day].count(e)
	}
	if err := tx.insertAll("entries", width, values, ""); err != nil {
		return err
	}
	for _, day := range slices.Sorted(maps.Keys(days)) {
		if err := days[day].add(tx, b.Site); err != nil {
			return err
		}
	}
	return nil
}
