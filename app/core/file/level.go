package file

import (
	"cmp"

	"deskhand/app/core/label"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// TaskOf returns the task that a file belongs to, or 0 when there is no such file.
func (s *Files) TaskOf(id store.ID) (store.ID, error) {
	return store.Value[store.ID](s.db, `SELECT task FROM files WHERE id = ?`, id)
}

// In returns one version of a task's file as a transaction sees it.
func In(e *task.Edit, id store.ID) (*File, error) {
	f, err := store.One(e.Tx, fields, `SELECT `+columns+` FROM files WHERE id = ? AND task = ?`, id, e.ID)
	if f == nil {
		return nil, cmp.Or(err, ErrNoSuchFile)
	}
	return f, nil
}

// Above returns a file of the task that was itself given a level above this one, or nil.
func Above(e *task.Edit, level label.Level) (*File, error) {
	files, err := store.All(e.Tx, fields, `SELECT `+columns+` FROM files WHERE task = ? AND level != '' ORDER BY name`, e.ID)
	for _, f := range files {
		if f.Level.Above(level) {
			return &f, nil
		}
	}
	return nil, err
}

// Classify gives every version of a file a level of its own, and raises the task to it.
func Classify(e *task.Edit, actor string, f *File, level label.Level) error {
	if err := e.Tx.Exec(`UPDATE files SET level = ? WHERE task = ? AND name = ?`, level, e.ID, f.Name); err != nil {
		return err
	}
	f.Level = level
	if e.Append(task.Entry{Kind: task.Classified, Actor: actor, Level: level, Files: []string{f.Name}}); !level.Above(e.Level) {
		return nil
	}
	return e.Classify(actor, level)
}

// Highest is the highest level among a file's versions.
func Highest(e *task.Edit, name string) (highest label.Level, _ error) {
	err := store.Each(e.Tx, store.Column[label.Level], func(own label.Level) error {
		if level := cmp.Or(own, e.Level); level.Above(highest) {
			highest = level
		}
		return nil
	}, `SELECT level FROM files WHERE task = ? AND name = ?`, e.ID, name)
	return highest, err
}
