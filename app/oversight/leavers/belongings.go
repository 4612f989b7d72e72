package leavers

import (
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// Belonging is a sort of thing that a feature keeps in one member's name, and that a successor can take over.
type Belonging struct {
	// Name is a plural noun, as in standing_tasks.
	Name string
	// Count leaves out what is private to the member. It reads no table, since it may be called in a transaction.
	Count func(member string) int
	// Move gives the successor those that they could have made themselves, and reports whether there were any.
	Move func(tx *store.Tx, admin, from, to *people.Member) (moved bool, err error)
}

// Belongings is where features join the hand-over.
type Belongings struct{ all []Belonging }

// Add registers a sort of belonging. It is called while wiring.
func (b *Belongings) Add(belonging Belonging) { b.all = append(b.all, belonging) }

func (b *Belongings) count(member string) map[string]int {
	counts := map[string]int{}
	for _, belonging := range b.all {
		if n := belonging.Count(member); n > 0 {
			counts[belonging.Name] = n
		}
	}
	return counts
}

func (b *Belongings) move(tx *store.Tx, admin, from, to *people.Member) (moved bool, _ error) {
	for _, belonging := range b.all {
		some, err := belonging.Move(tx, admin, from, to)
		if err != nil {
			return false, err
		}
		moved = moved || some
	}
	return moved, nil
}
