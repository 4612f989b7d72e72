package handoffs

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"deskhand/app/core/file"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/formats/text"
)

// A name has at most 255 bytes.
const longestStem, longestExtension = 200, 20

// overflow matches the files that only hold what did not fit a model's window.
var overflow = regexp.MustCompile(`^(result-(\d+-|of-)|earlier-steps-)\d+\.txt$`)

// passFiles gives the parent the child's files. What the colleague made counts as the parent's own work, such as an item's evidence.
func passFiles(e *task.Edit, d *delivery) ([]string, error) {
	found, foundErr := file.OfTask(e.Tx, d.child.ID)
	had, err := file.OfTask(e.Tx, e.ID)
	if err = errors.Join(foundErr, err); err != nil {
		return nil, err
	}
	var made []file.File
	others := d.whole.Take(e.Tx)
	for _, f := range found {
		i := slices.IndexFunc(had, func(other file.File) bool { return other.Name == f.Name })
		if f.Author == e.Employee || overflow.MatchString(f.Name) || i >= 0 && had[i].SHA256 == f.SHA256 {
			continue
		}
		if i >= 0 {
			if f.Name, err = nameOfChanged(e.Tx, d.child.ID, &had[i]); err != nil {
				return nil, err
			}
		}
		if f.Author == d.child.Employee {
			made = append(made, f)
		} else {
			others = append(others, f)
		}
	}
	madeNames, madeErr := file.Link(e, e.Employee, made)
	otherNames, err := file.Link(e, d.child.Employee, others)
	return append(madeNames, otherNames...), errors.Join(madeErr, err)
}

// nameOfChanged lets the child's file be the next version of the parent's only if it was made from that one.
func nameOfChanged(q store.Querier, child store.ID, parents *file.File) (string, error) {
	follows, err := store.Value[bool](q, `SELECT 1 FROM files WHERE task = ? AND name = ? AND sha256 = ? LIMIT 1`, child, parents.Name, parents.SHA256)
	if follows || err != nil {
		return parents.Name, err
	}
	extension := text.Prefix(path.Ext(parents.Name), longestExtension)
	return fmt.Sprintf("%s (task %s)%s", text.Prefix(strings.TrimSuffix(parents.Name, extension), longestStem), child, extension), nil
}
