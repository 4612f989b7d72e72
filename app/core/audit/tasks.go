package audit

import (
	"database/sql"
	"strconv"
	"strings"

	"deskhand/app/core/store"
)

const taskPrefix = "task/"

// TaskSubject is the subject of the entries about a task.
func TaskSubject(id store.ID) string { return taskPrefix + id.String() }

func taskOf(subject string) sql.NullInt64 {
	number, isTask := strings.CutPrefix(subject, taskPrefix)
	if !isTask {
		return sql.NullInt64{}
	}
	id, err := strconv.ParseInt(number, 10, 64)
	return sql.NullInt64{Int64: id, Valid: err == nil}
}

// Leaf is an entry's exact bytes.
type Leaf struct {
	Position int64
	Bytes    []byte
}

// LastOfTask is the position of the newest entry about a task, as the store or a transaction sees it.
func LastOfTask(q store.Querier, id store.ID) (int64, error) {
	return store.Value[int64](q, `SELECT position FROM audit INDEXED BY audit_task WHERE task = ? ORDER BY position DESC LIMIT 1`, id)
}

// OfTask returns the entries about a task from one position through another, oldest first.
func (l *Log) OfTask(id store.ID, from, through int64) ([]Leaf, error) {
	return store.All(l.db, func(leaf *Leaf) []any { return []any{&leaf.Position, &leaf.Bytes} },
		`SELECT position, leaf FROM audit INDEXED BY audit_task WHERE task = ? AND position BETWEEN ? AND ? ORDER BY position`, id, from, through)
}
