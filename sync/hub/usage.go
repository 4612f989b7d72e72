package hub

import (
	"cmp"
	"encoding/json/v2"
	"maps"
	"slices"

	"deskhand/app/core/audit"
	"deskhand/app/core/store"
	"deskhand/sync/bundle"
)

// Day is what audit entries tell of one day's work.
type Day struct {
	Day       string `json:"day" doc:"In UTC, by the sites' clocks"`
	Entries   int64  `json:"entries"`
	Done      int64  `json:"tasks_done"`
	Failed    int64  `json:"tasks_failed"`
	Turns     int64  `json:"turns"`
	Writes    int64  `json:"writes" doc:"Calls that change something outside the site"`
	Decisions int64  `json:"decisions"`
}

func (d *Day) count(e *audit.Entry) {
	switch d.Entries++; {
	case e.Action == "task.turn":
		d.Turns++
	case e.Action == "task.intent":
		d.Writes++
	case e.Action == "task.decided":
		d.Decisions++
	case e.Action == "task.ended" && e.Detail == "done":
		d.Done++
	case e.Action == "task.ended" && e.Detail == "failed":
		d.Failed++
	}
}

func (d *Day) add(tx *Tx, site string) error {
	return tx.Exec(`INSERT INTO days (site, day, entries, done, failed, turns, writes, decisions) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (day, site) DO UPDATE SET entries = days.entries + excluded.entries, done = days.done + excluded.done, failed = days.failed + excluded.failed,
		turns = days.turns + excluded.turns, writes = days.writes + excluded.writes, decisions = days.decisions + excluded.decisions`,
		site, d.Day, d.Entries, d.Done, d.Failed, d.Turns, d.Writes, d.Decisions)
}

// Usage is the work of one site or of all.
type Usage struct {
	Days   []Day             `json:"days" doc:"Those on which something happened, oldest first"`
	Months []bundle.ModelUse `json:"months" doc:"What the models did, as the sites report it"`
}

// usage adds up from one day through another. site is an id, or empty for all.
func (h *Hub) usage(site, from, through string) (u Usage, err error) {
	u.Days, err = store.All(h, func(d *Day) []any {
		return []any{&d.Day, &d.Entries, &d.Done, &d.Failed, &d.Turns, &d.Writes, &d.Decisions}
	},
		`SELECT day, sum(entries), sum(done), sum(failed), sum(turns), sum(writes), sum(decisions) FROM days
		WHERE day >= ? AND day <= ? AND ? IN ('', site) GROUP BY day ORDER BY day`, from, through, site)
	if err != nil {
		return u, err
	}
	months := map[string]bundle.ModelUse{}
	err = store.Each(h, store.Column[[]byte], func(section []byte) error {
		var rows []bundle.ModelUse
		_ = json.Unmarshal(section, &rows) // what one site garbles must not hide the others
		for _, row := range rows {
			sum := months[row.Month]
			months[row.Month] = bundle.ModelUse{Month: row.Month, Calls: sum.Calls + row.Calls, InputTokens: sum.InputTokens + row.InputTokens, OutputTokens: sum.OutputTokens + row.OutputTokens}
		}
		return nil
	}, `SELECT body FROM sections WHERE name = ? AND ? IN ('', site)`, bundle.Usage, site)
	u.Months = slices.SortedFunc(maps.Values(months), func(a, b bundle.ModelUse) int { return cmp.Compare(a.Month, b.Month) })
	return u, err
}
