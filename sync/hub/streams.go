package hub

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"deskhand/app/core/audit"
)

// Streams implements [audit.Source], with one for each branch.
func (h *Hub) Streams() (streams []audit.Stream, err error) {
	branches, err := h.branches()
	if err != nil {
		return nil, err
	}
	sites, err := AllSites(h)
	names := map[string]string{}
	for _, s := range sites {
		names[s.ID] = s.Name
	}
	for _, b := range slices.SortedFunc(maps.Values(branches), func(a, b *branch) int { return cmp.Compare(a.ID, b.ID) }) {
		streams = append(streams, audit.Stream{
			ID: strconv.FormatInt(b.ID, 10), Site: names[b.Site], SiteID: b.Site, Start: b.Shared, Size: b.Frontier.Size,
			Names: func() (map[string]string, error) { return h.Names(b.Site) },
		})
	}
	return streams, err
}

// Leaves implements [audit.Source].
func (h *Hub) Leaves(stream string, from, to int64) ([][]byte, error) {
	id, err := strconv.ParseInt(stream, 10, 64)
	if err != nil {
		return nil, err
	}
	b, err := branchByID(h, id)
	if err != nil {
		return nil, err
	}
	return b.leaves(h, from, to)
}
