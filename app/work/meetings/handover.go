package meetings

import (
	"log/slog"
	"slices"

	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/oversight/leavers"
)

// ahead matches a member's coming meetings that are a team's. Any other is for its attendees to take over.
const ahead = `WHERE organizer = ? AND team != '' AND starts > ?`

func (s *Meetings) registerHandover() {
	s.Leavers.Add(leavers.Belonging{Name: "meetings", Move: s.handOver, Count: func(member string) int {
		records, err := store.All(s.DB, (*record).fields, selectRecords+ahead, member, s.Now().UnixMilli())
		if err != nil {
			slog.Error("cannot count a member's meetings", "cause", err)
		}
		return len(slices.DeleteFunc(records, func(r record) bool { return r.Deleted || !s.isOpenToRoles(&r) }))
	}})
}

func (s *Meetings) handOver(tx *store.Tx, admin, from, to *people.Member) (moved bool, err error) {
	records, err := store.All(tx, (*record).fields, selectRecords+ahead, from.ID, s.Now().UnixMilli())
	for i := 0; i < len(records) && err == nil; i++ {
		r := &records[i]
		if r.Deleted || !s.sees(to, r) {
			continue
		}
		chosen := r.Meeting
		chosen.Attendees = slices.DeleteFunc(slices.Clone(r.Attendees), func(address string) bool { return address == from.Email && !from.Present() })
		if err = s.become(tx, r, chosen, to, admin.ID, "handed_over"); fault.Public(err) != nil {
			err = nil // the successor could not have made this one
		} else {
			moved = true
		}
	}
	return moved, err
}
