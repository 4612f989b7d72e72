package task

import (
	"time"

	"deskhand/app/core/label"
	"deskhand/app/core/store"
)

// Passage is a part of a document, as it was when it was found.
type Passage struct {
	ID       store.ID  `json:"passage"`
	Document store.ID  `json:"document"`
	Source   string    `json:"source" doc:"The source's name"`
	Title    string    `json:"title"`
	Heading  string    `json:"heading,omitempty" doc:"The headings that it stands under"`
	Page     int       `json:"page,omitzero"`
	Text     string    `json:"text"`
	Link     string    `json:"link" doc:"The original on the web, or else the document's page on this site"`
	Date     time.Time `json:"date" doc:"When the document last changed"`
	Outdated bool      `json:"outdated" doc:"The document is past its source's review period"`
}

// Citation is a passage that a task's model was shown, under the number that it keeps for the whole task.
type Citation struct {
	Number int `json:"number"`
	Passage
}

// Citations lists the passages that a task's model has been shown, by number.
func (s *Tasks) Citations(t *Task) (all []Citation, err error) {
	err = store.Each(s.db, func(c *[]Citation) []any { return []any{store.JSON{To: c}} }, func(shown []Citation) error {
		for _, c := range shown {
			if c.Number > len(all) {
				all = append(all, c)
			}
		}
		return nil
	}, `SELECT entry -> 'citations' FROM journal WHERE task = ? AND entry -> 'citations' IS NOT NULL ORDER BY seq`, t.ID)
	return all, err
}

// RaiseCiting raises the tasks that were shown a passage of a source.
func (s *Tasks) RaiseCiting(tx *store.Tx, source string, level label.Level) error {
	ids, err := store.All(tx, store.Column[store.ID], `SELECT DISTINCT task FROM journal
		WHERE instr(entry, '"citations"') AND EXISTS (SELECT 1 FROM json_each(entry, '$.citations') WHERE value ->> 'source' = ?)`, source)
	for i := 0; err == nil && i < len(ids); i++ {
		err = s.RaiseTo(tx, ids[i], level)
	}
	return err
}
