package extraction

import (
	"cmp"
	"fmt"

	"deskhand/app/core/fault"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/tools/extraction/fields"
)

// The statuses of an extraction.
const (
	accepted = "accepted"
	checking = "checking"
	checked  = "checked"
	rejected = "rejected"
)

// Extraction is what was taken from one document.
type Extraction struct {
	ID     store.ID `json:"id"`
	Task   store.ID `json:"task"`
	Status string   `json:"status" enum:"accepted,checking,checked,rejected" doc:"accepted passed every check by code. checking still needs a person, and checked had one"`
	Schema string   `json:"schema"`
	// Form is the schema as it was then.
	Form          fields.Form     `json:"form"`
	SchemaVersion string          `json:"schema_version"`
	File          task.Attachment `json:"file"`
	FirstPage     int             `json:"first_page"`
	LastPage      int             `json:"last_page"`
	Documents     int             `json:"documents" doc:"How many the file holds"`
	Notes         []string        `json:"notes" doc:"What was not read, and what was read by OCR"`
	CheckedBy     string          `json:"checked_by,omitempty" doc:"A member's id"`
	fields.Reading

	// source is there only until it is first stored.
	source fields.Source
}

const selectExtractions = `SELECT value, id FROM extractions `

func (x *Extraction) columns() []any { return []any{store.JSON{To: x}, &x.ID} }

func (x *Extraction) stands() bool { return x.Status == accepted || x.Status == checked }

func (x *Extraction) original() string { return fmt.Sprint(x.File.SHA256, "/", x.FirstPage) }

func (x *Extraction) pages() string {
	if x.FirstPage == x.LastPage {
		return fmt.Sprint(x.FirstPage)
	}
	return fmt.Sprint(x.FirstPage, "-", x.LastPage)
}

func extractionsOf(q store.Querier, id store.ID) ([]Extraction, error) {
	return store.All(q, (*Extraction).columns, selectExtractions+`WHERE task = ? ORDER BY id`, id)
}

func extractionOf(q store.Querier, of, id store.ID) (*Extraction, error) {
	x, err := store.One(q, (*Extraction).columns, selectExtractions+`WHERE task = ? AND id = ?`, of, id)
	if x == nil {
		return nil, cmp.Or(err, fault.NotFound("extraction"))
	}
	return x, nil
}

// replace stores a file's new extractions in place of any that the same schema made of it.
func replace(tx *store.Tx, all []Extraction) (err error) {
	if all[0].ID != 0 {
		return nil
	}
	err = tx.Exec(`DELETE FROM extractions WHERE task = ? AND schema = ? AND value ->> '$.file.name' = ?`, all[0].Task, all[0].Schema, all[0].File.Name)
	for i := 0; err == nil && i < len(all); i++ {
		x := &all[i]
		x.ID, err = tx.Insert(`INSERT INTO extractions (task, schema, status, original, identity, value, source) VALUES (?, ?, ?, ?, ?, ?, ?)`,
			x.Task, x.Schema, x.Status, x.original(), x.Form.Identity(&x.Reading), store.JSON{To: x}, store.JSON{To: &x.source})
	}
	return err
}

func update(tx *store.Tx, x *Extraction) error {
	return tx.Exec(`UPDATE extractions SET status = ?, identity = ?, value = ? WHERE id = ?`, x.Status, x.Form.Identity(&x.Reading), store.JSON{To: x}, x.ID)
}

// duplicateOf finds an earlier extraction of what is likely the same document, among the tasks that may be known of.
func (f *feature) duplicateOf(x *Extraction, known func(*task.Task) bool) (*Extraction, error) {
	const earlier = ` AND schema = ?1 AND (task, id) < (?2, ?3) AND status != 'rejected'`
	others, err := store.All(f.DB, (*Extraction).columns, selectExtractions+`WHERE id IN (
		SELECT id FROM extractions INDEXED BY extractions_original WHERE original = ?4`+earlier+`
		UNION SELECT id FROM extractions INDEXED BY extractions_identity WHERE identity = nullif(?5, '')`+earlier+` LIMIT 20) ORDER BY task, id`,
		x.Schema, x.Task, x.ID, x.original(), x.Form.Identity(&x.Reading))
	for i := 0; err == nil && x.Status != rejected && i < len(others); i++ {
		var t *task.Task
		if t, err = f.Tasks.Tasks.Get(others[i].Task); err == nil && known(t) {
			return &others[i], nil
		}
	}
	return nil, err
}
