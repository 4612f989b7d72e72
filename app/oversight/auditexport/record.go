package auditexport

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"strings"
	"time"

	"deskhand/app/core/audit"
)

// page is how many leaves are read at once, so that no query stays open while a slow reader is written to.
const page = 2000

// record is an entry as it is exported.
type record struct {
	Site   string `json:"site"`
	Stream string `json:"stream"`
	audit.Entry
	ActorName   string `json:"actor_name,omitempty"`
	SubjectName string `json:"subject_name,omitempty"`
	// Cut is set when a syslog message had no room for all of the detail.
	Cut bool `json:"detail_cut,omitzero"`
}

var lenient = jsontext.AllowInvalidUTF8(true)

// each visits a stream's entries from its Start up to its Size.
func (x *Exporter) each(ctx context.Context, stream audit.Stream, visit func(*record) error) error {
	names, err := stream.Names()
	if err != nil {
		return err
	}
	var r record
	for position := stream.Start; position < stream.Size; {
		if err := ctx.Err(); err != nil {
			return err
		}
		end := min(position+page, stream.Size)
		leaves, err := x.source.Leaves(stream.ID, position, end)
		if err != nil {
			return err
		}
		if int64(len(leaves)) != end-position {
			return fmt.Errorf("the audit log of %s lacks entries between positions %d and %d", stream.Site, position, end)
		}
		for _, leaf := range leaves {
			r = record{Site: stream.Site, Stream: stream.ID}
			if json.Unmarshal(leaf, &r.Entry, lenient) != nil { // one site's fault must not hold up a hub's export
				r.Entry = audit.Entry{Action: "audit.unreadable", Detail: string(leaf)}
			}
			_, subject, _ := strings.Cut(r.Subject, "/")
			r.Position, r.ActorName, r.SubjectName = position, names[r.Actor], names[subject]
			if err := visit(&r); err != nil {
				return err
			}
			position++
		}
	}
	return nil
}

// within reports whether the entry is from one moment up to, and without, another. A zero moment is no bound.
func (r *record) within(from, to time.Time) bool {
	return !r.At.Before(from) && (to.IsZero() || r.At.Before(to))
}
