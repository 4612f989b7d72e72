package audit

import (
	"bytes"
	"fmt"
	"io"

	"golang.org/x/mod/sumdb/tlog"

	"deskhand/app/core/store"
)

// Damage says where the log stops being what was written.
type Damage struct {
	Position int64
	Problem  string
}

func (d *Damage) Error() string {
	return fmt.Sprintf("the audit entry at position %d %s", d.Position, d.Problem)
}

// Report describes a log that verified.
type Report struct {
	Entries int64 `json:"entries"`
	Signed  int64 `json:"signed" doc:"How many of them the checkpoint covers"`
}

type row struct {
	position     int64
	leaf, hashes []byte
}

func eachRow(db store.Querier, visit func(row) error) error {
	return store.Each(db, func(r *row) []any { return []any{&r.position, &r.leaf, &r.hashes} }, visit,
		`SELECT position, leaf, hashes FROM audit ORDER BY position`)
}

// Verify rebuilds the tree from the leaves and holds it against a checkpoint, which must be read
// before the log so that a running site cannot overtake it. It returns a [Damage] for the first fault.
func Verify(db store.Querier, signed tlog.Tree) (Report, error) {
	rebuilt := tree{db: db, rows: map[int64][]byte{}}
	err := eachRow(db, func(r row) error {
		at := rebuilt.size
		if r.position != at {
			return &Damage{at, "is missing"}
		}
		if !bytes.HasPrefix(r.leaf, fmt.Appendf(nil, `{"position":%d,`, at)) {
			return &Damage{at, "is out of order: another entry stands in its place"}
		}
		hashes, err := rebuilt.grow(r.leaf)
		if err != nil {
			return err
		}
		if !bytes.Equal(hashes, r.hashes) {
			return &Damage{at, "was changed"}
		}
		if rebuilt.size != signed.N {
			return nil
		}
		head, err := rebuilt.head()
		if err == nil && head != signed {
			err = &Damage{at, "or one before it was rewritten along with its hashes: the root is not the signed one"}
		}
		return err
	})
	if err == nil && rebuilt.size < signed.N {
		err = &Damage{rebuilt.size, fmt.Sprintf("and all after it were cut off: the checkpoint signs %d entries", signed.N)}
	}
	return Report{Entries: rebuilt.size, Signed: signed.N}, err
}

// Verify checks a running site's log against its saved checkpoint.
func (l *Log) Verify() (Report, error) {
	signed, err := l.keys.Checkpoint()
	if err != nil {
		return Report{}, err
	}
	return Verify(l.db, signed)
}

// Export writes each leaf's exact bytes on a line of its own.
func Export(db store.Querier, w io.Writer) error {
	return eachRow(db, func(r row) error {
		_, err := w.Write(append(r.leaf, '\n'))
		return err
	})
}
