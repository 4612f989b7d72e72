package file

import (
	"deskhand/app/core/audit"
	"deskhand/app/core/label"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// Content on disk never changes, and stays while any row points to it. So a file passes between tasks
// and other holders inside a transaction, without being read. Such a file must have been listed in that transaction.

// Take gives the staged files to a transaction, which must [Hold] or [Link] them.
func (s *Staged) Take(tx *store.Tx) (files []File) {
	for _, f := range s.files {
		files = append(files, *f)
	}
	tx.OnCommit(func() { s.attached = true })
	return files
}

// Link makes files the newest versions of their names in a task, raises it to their levels, and returns the names.
func Link(e *task.Edit, author string, files []File) (names []string, err error) {
	for _, f := range files {
		err := e.Tx.Exec(`INSERT INTO files (task, `+written+`)
			SELECT ?1, ?2, coalesce(max(version), 0) + 1, ?3, ?4, ?5, ?6, ?7, ?8 FROM files WHERE task = ?1 AND name = ?2`,
			e.ID, f.Name, f.Size, f.SHA256, author, e.Updated.UnixMilli(), f.blob, f.Level)
		if err != nil {
			return nil, err
		}
		if err := e.Audit(audit.Entry{Actor: author, Action: "file.saved", Detail: string(f.Level), Digest: audit.Digest(e.Salt, []byte(f.SHA256+f.Name))}); err != nil {
			return nil, err
		}
		if names = append(names, f.Name); f.Level.Above(e.Level) {
			e.Raise(label.Label{Level: f.Level})
		}
	}
	return names, nil
}

// OfTask returns the newest version of each of a task's files.
func OfTask(q store.Querier, id store.ID) ([]File, error) {
	return store.All(q, fields, `SELECT `+columns+` FROM files f WHERE task = ?1
		AND version = (SELECT max(version) FROM files WHERE task = ?1 AND name = f.name) ORDER BY name`, id)
}

// Hold keeps a file as the newest version of its name for something that is no task, such as work_item/12.
// The holder's feature audits, searches and erases it.
func Hold(tx *store.Tx, holder string, f File) error {
	return tx.Exec(`INSERT INTO held_files (holder, `+written+`)
		SELECT ?1, ?2, coalesce(max(version), 0) + 1, ?3, ?4, ?5, ?6, ?7, ?8 FROM held_files WHERE holder = ?1 AND name = ?2`,
		holder, f.Name, f.Size, f.SHA256, f.Author, f.Created.UnixMilli(), f.blob, f.Level)
}

// Held returns every version of a holder's files, by name and the newest first.
func Held(q store.Querier, holder string) ([]File, error) {
	return store.All(q, fields, `SELECT `+columns+` FROM held_files WHERE holder = ? ORDER BY name, version DESC`, holder)
}

// Release lets go of a holder's files. The next erasure's sweep removes what nothing else holds.
func Release(tx *store.Tx, holder string) error {
	return tx.Exec(`DELETE FROM held_files WHERE holder = ?`, holder)
}
