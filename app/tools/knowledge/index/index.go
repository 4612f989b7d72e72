// Package index finds passages by their words and by their meaning. It knows nothing of the database, which is
// the truth: all of it can be thrown away and built again.
//
// Bleve's storage engine keeps the postings. Analysis and BM25 are here, because a query reads two languages at
// once and is scored straight from the postings.
package index

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"sync"

	"github.com/blevesearch/bleve/v2/index/scorch"
	bleve "github.com/blevesearch/bleve_index_api"
)

// ErrClosed is the answer to any call after Close.
var ErrClosed = errors.New("the search index is closed")

// Entry is a passage as the index takes it.
type Entry struct {
	// ID is positive. It stands for one text for good: putting it again changes its keys and keeps its vector.
	ID                   int64
	Title, Heading, Text string
	// Keys are what a Filter asks for, such as an access group or a source.
	Keys []string
}

// Batch is applied whole or not at all. An id that is both put and deleted is deleted.
type Batch struct {
	Put    []Entry
	Delete []int64
	// Cursor is the caller's mark of how far the index has come.
	Cursor int64
}

// Index is safe for concurrent use. Searches go on while it is written to.
type Index struct {
	dir     string
	fresh   bool
	queue   *bleve.AnalysisQueue
	vectors *vectors
	facts   facts
	checked checked

	// writing lets one change run at a time.
	writing sync.Mutex
	// open is held to read words, which is replaced only while writing is held too.
	open  sync.RWMutex
	words *scorch.Scorch
}

// Open opens the index that has dir to itself. One that is missing, damaged or of another format starts empty.
func Open(dir string) (*Index, error) {
	x := &Index{dir: dir, queue: bleve.NewAnalysisQueue(1), vectors: &vectors{path: filepath.Join(dir, "vectors")}}
	var err error
	if x.fresh = x.verify() != nil; x.fresh {
		err = x.startEmpty()
	} else {
		x.words, err = x.openWords(false)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open the search index: %w", err), x.Close())
	}
	return x, nil
}

// startEmpty drops the vectors too, since nothing says any more which of their passages were deleted.
func (x *Index) startEmpty() (err error) {
	if err := os.RemoveAll(x.dir); err != nil {
		return err
	}
	if x.words, err = x.openWords(false); err != nil {
		return err
	}
	return x.words.Batch(changesTo(0))
}

func changesTo(cursor int64) *bleve.Batch {
	changes := bleve.NewBatch()
	changes.SetInternal([]byte(formatKey), []byte(format))
	changes.SetInternal([]byte(cursorKey), []byte(name(cursor)))
	return changes
}

// Fresh says that Open found no sound index, so that the caller must put every passage.
func (x *Index) Fresh() bool { return x.fresh }

// Close waits for the calls in progress.
func (x *Index) Close() error {
	x.writing.Lock()
	defer x.writing.Unlock()
	x.open.Lock()
	defer x.open.Unlock()
	if x.queue != nil {
		x.queue.Close()
		x.queue = nil
	}
	return errors.Join(x.closeWords(), x.vectors.close())
}

// Apply returns once the batch is on disk and searches see it. Batches of about a thousand passages are fastest.
func (x *Index) Apply(batch Batch) error {
	changes, analysis := changesTo(batch.Cursor), stems{}
	for _, entry := range batch.Put {
		changes.Update(analysis.document(entry))
	}
	for _, id := range batch.Delete {
		changes.Delete(name(id))
	}

	x.writing.Lock()
	defer x.writing.Unlock()
	if x.words == nil {
		return ErrClosed
	}
	if err := x.vectors.remove(batch.Delete); err != nil {
		return err
	}
	return x.words.Batch(changes)
}

// Cursor is that of the last batch, or 0.
func (x *Index) Cursor() (cursor int64, err error) {
	err = x.read(func(snapshot *scorch.IndexSnapshot) (err error) {
		cursor, err = strconv.ParseInt(string(snapshot.Internal()[cursorKey]), 10, 64)
		return err
	})
	return cursor, err
}

// Count is the number of passages.
func (x *Index) Count() (count int, err error) {
	err = x.view(nil, func(parts []part) error {
		for _, p := range parts {
			count += int(p.allowed.GetCardinality()) //nolint:gosec // at most the passages of a segment
		}
		return nil
	})
	return count, err
}

func name(id int64) string { return strconv.FormatInt(id, 10) }
