package index

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/blevesearch/bleve/v2/index/scorch"
	bleve "github.com/blevesearch/bleve_index_api"
)

const (
	// format changes with the analysis or the fields, which has every site rebuild its index.
	format = "3"

	formatKey, cursorKey = "format", "cursor"
)

func (x *Index) wordsDir() string { return filepath.Join(x.dir, "words") }

func (x *Index) openWords(readOnly bool) (*scorch.Scorch, error) {
	words, err := scorch.NewScorch(scorch.Name, map[string]any{
		"path": x.wordsDir(), "read_only": readOnly, "bolt_timeout": "5s",
		// A search looks each term up in every segment, so fewer are kept than Bleve's ten a tier.
		"scorchMergePlanOptions": map[string]any{"MaxSegmentsPerTier": 4},
	}, x.queue)
	if err != nil {
		return nil, err
	}
	if err := words.Open(); err != nil {
		return nil, err
	}
	return words.(*scorch.Scorch), nil
}

func (x *Index) closeWords() error {
	words := x.words
	if x.words = nil; words == nil {
		return nil
	}
	// A new engine numbers its segments anew.
	x.facts = facts{}
	return words.Close()
}

func (x *Index) read(use func(*scorch.IndexSnapshot) error) error {
	x.open.RLock()
	defer x.open.RUnlock()
	if x.words == nil {
		return ErrClosed
	}
	return readWords(x.words, use)
}

func readWords(words *scorch.Scorch, use func(*scorch.IndexSnapshot) error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer asDamage(&err)
	reader, err := words.Reader()
	if err != nil {
		return err
	}
	defer reader.Close() //nolint:errcheck // it only reads
	return use(reader.(*scorch.IndexSnapshot))
}

// Purge leaves nothing of any deleted passage in the folder. It rewrites the index, so call it once after many deletions.
func (x *Index) Purge(ctx context.Context) error {
	x.writing.Lock()
	defer x.writing.Unlock()
	if x.words == nil {
		return ErrClosed
	}
	if err := x.mergeDeleted(ctx); err != nil {
		return err
	}
	live, err := x.ids()
	if err != nil {
		return err
	}
	if err := x.vectors.keepOnly(live); err != nil {
		return err
	}
	// Bleve drops its older snapshots only in its own time. A copy has none.
	clean := x.wordsDir() + ".new"
	if err := os.RemoveAll(clean); err != nil {
		return err
	}
	reader := x.words.CopyReader()
	if err := errors.Join(reader.CopyTo(folder(clean)), reader.CloseCopyReader()); err != nil {
		return errors.Join(err, os.RemoveAll(clean))
	}
	x.open.Lock()
	defer x.open.Unlock()
	// After a crash between these steps, the index is missing and gets rebuilt.
	if err := errors.Join(x.closeWords(), os.RemoveAll(x.wordsDir()), os.Rename(filepath.Join(clean, "store"), x.wordsDir()), os.RemoveAll(clean)); err != nil {
		return err
	}
	x.words, err = x.openWords(false)
	return err
}

// mergeDeleted merges segments until none holds a deleted passage.
func (x *Index) mergeDeleted(ctx context.Context) error {
	for range 20 {
		var dirty bool
		err := x.read(func(snapshot *scorch.IndexSnapshot) error {
			dirty = slices.ContainsFunc(snapshot.Segments(), func(s *scorch.SegmentSnapshot) bool { return s.LiveSize() < s.FullSize() })
			return nil
		})
		if err != nil || !dirty {
			return err
		}
		// Bleve leaves a lone segment as it is, so it gets a second one. No search sees a document with no fields.
		filler := bleve.NewBatch()
		filler.Update(&document{id: "0"})
		if err := errors.Join(x.words.Batch(filler), x.words.ForceMerge(ctx, nil), ctx.Err()); err != nil {
			return err
		}
	}
	return errors.New("the search index could not be rewritten without its deleted passages")
}

// folder is where Bleve writes a copy.
type folder string

func (f folder) GetWriter(name string) (io.WriteCloser, error) {
	path := filepath.Join(string(f), name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
}
