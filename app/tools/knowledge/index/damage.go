package index

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"runtime/debug"
	"sync"

	"github.com/blevesearch/bleve/v2/index/scorch"
	segment "github.com/blevesearch/scorch_segment_api/v2"
)

func asDamage(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the search index is damaged: %v", cause)
	}
}

// Sound reports whether the files are still as they were written. It reads only those that are new or were touched.
func (x *Index) Sound() bool {
	// A merge may remove a file just after a snapshot has named it.
	for range 3 {
		err := x.read(func(snapshot *scorch.IndexSnapshot) error {
			_, err := os.Stat(x.wordsDir())
			return errors.Join(err, x.checked.segments(snapshot))
		})
		if err == nil {
			return !x.vectors.damaged.Load()
		}
	}
	return false
}

// Reset empties the index, whatever state its files are in.
func (x *Index) Reset() error {
	x.writing.Lock()
	defer x.writing.Unlock()
	x.open.Lock()
	defer x.open.Unlock()
	if x.queue == nil {
		return ErrClosed
	}
	_ = x.closeWords() // nothing of it is kept
	x.vectors.unload()
	return x.startEmpty()
}

// checked has the size and time of each segment's file when its sum was last found right.
type checked struct {
	mutex sync.Mutex
	files map[string][2]int64
}

func (c *checked) segments(snapshot *scorch.IndexSnapshot) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	files := make(map[string][2]int64, len(c.files))
	for _, s := range snapshot.Segments() {
		stored, onDisk := s.Segment().(segment.PersistedSegment)
		if !onDisk {
			continue
		}
		info, err := os.Stat(stored.Path())
		if err != nil {
			return err
		}
		stamp := [2]int64{info.Size(), info.ModTime().UnixNano()}
		if files[stored.Path()] = stamp; stamp != c.files[stored.Path()] {
			if err := verifySegment(stored.Path()); err != nil {
				return err
			}
		}
	}
	c.files = files
	return nil
}

// verify reads the whole index. Bleve checks no sum by itself, and meets a damaged file with a panic or a fault.
func (x *Index) verify() (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer asDamage(&err)
	words, err := x.openWords(true)
	if err != nil {
		return err
	}
	defer words.Close() //nolint:errcheck // it only reads
	// Where its newest snapshot does not load, Bleve goes back to an older one without a word.
	epochs, err := words.RootBoltSnapshotEpochs()
	if err != nil || len(epochs) == 0 {
		return errors.Join(errors.New("it has no snapshot"), err)
	}
	newest, err := words.LoadSnapshot(epochs[0])
	if err != nil {
		return err
	}
	defer newest.Close() //nolint:errcheck // it only reads
	return readWords(words, func(snapshot *scorch.IndexSnapshot) error {
		if string(snapshot.Internal()[formatKey]) != format {
			return errors.New("of another format")
		}
		return x.checked.segments(snapshot)
	})
}

// verifySegment compares a file with the CRC-32 at its end.
func verifySegment(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	sum, stated := crc32.NewIEEE(), uint32(0)
	if _, err := io.CopyN(sum, file, info.Size()-crc32.Size); err != nil {
		return err
	}
	if err := binary.Read(file, binary.BigEndian, &stated); err != nil {
		return err
	}
	if stated != sum.Sum32() {
		return fmt.Errorf("%s is damaged", path)
	}
	return nil
}
