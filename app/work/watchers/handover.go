package watchers

import (
	"log/slog"

	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/oversight/leavers"
)

// Belonging has a leaver's team watchers handed over. A private one is nobody else's to see.
func (s *Watchers) Belonging() leavers.Belonging {
	return leavers.Belonging{Name: "watchers", Move: s.handOver, Count: func(member string) int {
		n, err := store.Value[int](s.DB, `SELECT count(*) FROM watchers WHERE creator = ? AND team != ''`, member)
		if err != nil {
			slog.Error("cannot count a member's watchers", "cause", err)
		}
		return n
	}}
}

func (s *Watchers) handOver(tx *store.Tx, admin, from, to *people.Member) (moved bool, err error) {
	records, err := store.All(tx, (*record).fields, selectRecords+`WHERE creator = ? AND team != ''`, from.ID)
	for i := 0; i < len(records) && err == nil; i++ {
		r, w := &records[i], records[i].Watcher
		if w.Creator = to.ID; s.check(to, &r.Watcher, &w) == nil {
			r.become(w)
			moved, err = true, s.put(tx, r, admin.ID, "handed_over")
		}
	}
	return moved, err
}
