package hub

import (
	"encoding/json/jsontext"
	"encoding/json/v2"

	"deskhand/app/core/config"
	"deskhand/app/core/store"
)

// takeNames forgets none, since history still names what a site has deleted.
func takeNames(tx *Tx, site *Site, before, after jsontext.Value) error {
	var known, names map[string]string
	_, _ = json.Unmarshal(before, &known), json.Unmarshal(after, &names) // a site's garbled names must not hold up its log
	var values []any
	for id, name := range names {
		if name != known[id] && storable(id) && storable(name) {
			values = append(values, site.ID, id, name, config.Fold(name))
		}
	}
	return tx.insertAll("names", 4, values, `ON CONFLICT (site, id) DO UPDATE SET name = excluded.name, folded = excluded.folded`)
}

// Names turns a site's ids into words.
func (h *Hub) Names(site string) (map[string]string, error) {
	names := map[string]string{}
	return names, store.Each(h, func(row *[2]string) []any { return []any{&row[0], &row[1]} },
		func(row [2]string) error { names[row[0]] = row[1]; return nil }, `SELECT id, name FROM names WHERE site = ?`, site)
}
