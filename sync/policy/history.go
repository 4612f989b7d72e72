package policy

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"slices"
	"time"

	"deskhand/app/core/portable"
	"deskhand/app/core/store"
	"deskhand/sync/hub"
)

// configuration is what a site reports, by kind.
type configuration = map[string]portable.Items

// Difference is one field that two configurations do not share.
type Difference struct {
	Kind   string         `json:"kind"`
	Item   string         `json:"item" doc:"Empty where a kind has only one"`
	Field  string         `json:"field"`
	Before jsontext.Value `json:"before,omitzero" doc:"Left out where there was none"`
	After  jsontext.Value `json:"after,omitzero" doc:"Left out where there is none"`
}

// Revision is what changed at a site between two of its reports.
type Revision struct {
	Number  int64        `json:"number" doc:"1 is the first report"`
	At      time.Time    `json:"at" doc:"When it reached the hub"`
	Changes []Difference `json:"changes"`
}

func keysOfBoth[V any](a, b map[string]V) []string {
	return slices.Compact(slices.Sorted(slices.Values(append(sortedKeys(a), sortedKeys(b)...))))
}

func differences(before, after configuration) []Difference { return compare(before, after, nil) }

// compare lists the fields that differ, and every field of the items that whole names by kind.
func compare(before, after configuration, whole map[string][]string) (all []Difference) {
	for _, kind := range keysOfBoth(before, after) {
		for _, item := range keysOfBoth(before[kind], after[kind]) {
			was, is := before[kind][item], after[kind][item]
			for _, field := range keysOfBoth(was, is) {
				if !bytes.Equal(was[field], is[field]) || slices.Contains(whole[kind], item) {
					all = append(all, Difference{kind, item, field, was[field], is[field]})
				}
			}
		}
	}
	return all
}

// readConfiguration gives nil for a report that cannot be read.
func readConfiguration(section jsontext.Value) (c configuration) {
	if json.Unmarshal(section, &c) != nil {
		return nil
	}
	return c
}

func configurationOf(q store.Querier, site string) (configuration, error) {
	section, err := hub.Section(q, site, configurationSection)
	return readConfiguration(section), err
}

// record adds to a site's history. A garbled report is passed over, so that the log beside it is still taken.
func record(tx *hub.Tx, site string, now time.Time, before, after jsontext.Value) error {
	next := readConfiguration(after)
	changes := differences(readConfiguration(before), next)
	if next == nil || len(changes) == 0 {
		return nil
	}
	last, err := store.Value[int64](tx, `SELECT coalesce(max(number), 0) FROM configurations WHERE site = ?`, site)
	if err != nil {
		return err
	}
	return tx.Exec(`INSERT INTO configurations (site, number, revision) VALUES (?, ?, ?)`, site, last+1, string(portable.Encode(Revision{last + 1, now.UTC(), changes})))
}

// drift compares what a site's policies demand, as before, with what it reports of those kinds, as after.
func drift(kinds map[string]portable.Published, policies []built, reported configuration) ([]Difference, error) {
	wanted, actual := configuration{}, configuration{}
	for name, kind := range kinds {
		if reported[name] == nil || !slices.ContainsFunc(policies, func(p built) bool { return p.Formats[name] != nil }) {
			continue
		}
		joined, err := join(name, kind, policies)
		if err != nil {
			return nil, err
		}
		wanted[name], actual[name] = joined.Show(), reported[name]
	}
	return differences(wanted, actual), nil
}
