package auditexport

import (
	"context"
	"encoding/csv"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/formats/report"
)

type downloadQuery struct {
	Format string `query:"format" enum:"csv,jsonl" default:"csv"`
	From   string `query:"from" maxLength:"40" doc:"The first day, as YYYY-MM-DD in this machine's time zone setting, or an RFC 3339 moment"`
	To     string `query:"to" maxLength:"40" doc:"The last day, or the moment to stop before"`
	Site   string `query:"site" maxLength:"200" doc:"On a hub, a name or id from /api/audit/export/sites. By default all"`
}

// records visits everything that a download holds.
type records func(visit func(*record) error) error

var formats = map[string]struct {
	contentType string
	write       func(io.Writer, records) error
}{"csv": {"text/csv; charset=utf-8", writeCSV}, "jsonl": {"application/x-ndjson", writeLines}}

func (x *Exporter) download(ctx context.Context, m *people.Member, q *downloadQuery) (*api.Stream, error) {
	from, err := x.moment("from", q.From, 0)
	if err != nil {
		return nil, err
	}
	to, err := x.moment("to", q.To, 1)
	if err != nil {
		return nil, err
	}
	if !to.IsZero() && !to.After(from) {
		return nil, fault.Invalid("to", "must come after the start")
	}
	streams, err := x.streams(q.Site)
	if err != nil {
		return nil, err
	}
	err = x.DB.Write(func(tx *store.Tx) error {
		detail := fmt.Sprintf("format=%s from=%s to=%s site=%s", q.Format, q.From, q.To, q.Site)
		return x.Log.Append(tx, audit.Entry{Actor: m.ID, Action: "audit.exported", Subject: "audit", Detail: detail})
	})
	if err != nil {
		return nil, err
	}
	// Every entry is looked at, because a clock that was set back leaves times out of order.
	chosen := func(visit func(*record) error) (err error) {
		for i := 0; i < len(streams) && err == nil; i++ {
			err = x.each(ctx, streams[i], func(r *record) error {
				if !r.within(from, to) {
					return nil
				}
				return visit(r)
			})
		}
		return err
	}
	format := formats[q.Format]
	return api.Streamed(ctx, "audit."+q.Format, format.contentType, func(w io.Writer) error { return format.write(w, chosen) })
}

// moment reads a bound. A date means the start of that day, or of the one so many days later.
func (x *Exporter) moment(field, typed string, later int) (time.Time, error) {
	if day, err := time.Parse(time.DateOnly, typed); err == nil {
		start := time.Date(day.Year(), day.Month(), day.Day()+later, 0, 0, 0, 0, x.Site.Only().Location())
		if start.Day() != day.AddDate(0, 0, later).Day() { // the clocks skipped this midnight
			_, start = start.ZoneBounds()
		}
		return start, nil
	}
	at, err := time.Parse(time.RFC3339, strings.ReplaceAll(typed, " ", "+")) // an offset's plus sign arrives as a space unless it was escaped
	if err != nil && typed != "" {
		return at, fault.Invalid(field, "expected a day such as 2027-01-31, or a moment such as 2027-01-31T09:00:00Z")
	}
	return at, nil
}

func writeLines(w io.Writer, chosen records) error {
	lines := jsontext.NewEncoder(w, lenient)
	return chosen(func(r *record) error { return json.MarshalEncode(lines, r) })
}

func writeCSV(w io.Writer, chosen records) error {
	// Without the byte order mark, Excel misreads names with accents.
	if _, err := io.WriteString(w, "\uFEFFsite,stream,position,at,actor,actor_name,action,subject,subject_name,detail,digest\n"); err != nil {
		return err
	}
	rows := csv.NewWriter(w)
	err := chosen(func(r *record) error {
		cells := []string{
			r.Site, r.Stream, strconv.FormatInt(r.Position, 10), r.At.UTC().Format("2006-01-02T15:04:05.000Z07:00"),
			r.Actor, r.ActorName, r.Action, r.Subject, r.SubjectName, r.Detail, r.Digest,
		}
		for i := range cells {
			cells[i] = report.Inert(cells[i])
		}
		return rows.Write(cells)
	})
	if rows.Flush(); err != nil {
		return err
	}
	return rows.Error()
}
