package evidence

import (
	"encoding/json"
	"fmt"

	"deskhand/app/core/audit"
	"deskhand/app/core/task"
)

// chain ties a journal's lines, in their order, to the leaves that recorded them.
type chain struct {
	salt     string
	byDigest map[string]*audit.Entry
	length   int
}

func newChain(salt string, leaves []audit.Entry) *chain {
	c := &chain{salt: salt, byDigest: make(map[string]*audit.Entry, len(leaves))}
	for i := range leaves {
		if c.byDigest[leaves[i].Digest] == nil {
			c.byDigest[leaves[i].Digest] = &leaves[i]
		}
	}
	return c
}

// next returns a line's entry and its leaf. An entry holds its own place in the journal, so its digest fixes that too.
func (c *chain) next(line []byte) (entry task.Entry, leaf *audit.Entry, err error) {
	c.length++
	leaf = c.byDigest[audit.Digest(c.salt, line)]
	if leaf == nil || json.Unmarshal(line, &entry) != nil || leaf.Action != "task."+string(entry.Kind) {
		return entry, nil, fmt.Errorf("line %d of the journal was changed or added: the audit log never recorded it", c.length)
	}
	if entry.Seq != c.length {
		return entry, nil, fmt.Errorf("the journal has entry %d where entry %d belongs: one was dropped, repeated or moved", entry.Seq, c.length)
	}
	return entry, leaf, nil
}

func fileDigest(salt, sha256, name string) string { return audit.Digest(salt, []byte(sha256+name)) }

// savedAmong gives the leaves of the files that a task still has. An erasure takes all before it.
func savedAmong(leaves []audit.Entry) (saved []audit.Entry) {
	for _, leaf := range leaves {
		switch leaf.Action {
		case savedAction:
			saved = append(saved, leaf)
		case erasedAction:
			saved = nil
		}
	}
	return saved
}
