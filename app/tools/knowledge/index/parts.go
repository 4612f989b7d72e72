package index

import (
	"slices"
	"strconv"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/blevesearch/bleve/v2/index/scorch"
	segment "github.com/blevesearch/scorch_segment_api/v2"
)

// part is one of Bleve's segments as a search sees it. It numbers its passages from 0.
type part struct {
	*contents
	segment segment.Segment
	deleted *roaring.Bitmap
	// allowed are the passages that are not deleted and pass the filter.
	allowed *roaring.Bitmap
}

// contents is what never changes about a segment.
type contents struct {
	passages *roaring.Bitmap
	ids      []int64
	lengths  []float32
	length   float64
}

// facts keeps the contents of the segments that were last seen.
type facts struct {
	mutex    sync.Mutex
	segments map[uint64]*contents
}

// view gives one moment of the index.
func (x *Index) view(filter Filter, use func([]part) error) error {
	return x.read(func(snapshot *scorch.IndexSnapshot) error {
		parts, err := x.facts.parts(snapshot.Segments())
		if err != nil {
			return err
		}
		for i := range parts {
			if err := parts[i].allow(filter); err != nil {
				return err
			}
		}
		return use(parts)
	})
}

// ids returns those of all passages, in order.
func (x *Index) ids() (ids []int64, err error) {
	err = x.view(nil, func(parts []part) error {
		for _, p := range parts {
			for number := range roaring.Values(p.allowed) {
				ids = append(ids, p.ids[number])
			}
		}
		return nil
	})
	slices.Sort(ids)
	return ids, err
}

func (f *facts) parts(segments []*scorch.SegmentSnapshot) ([]part, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	parts, current := make([]part, len(segments)), make(map[uint64]*contents, len(segments))
	for i, s := range segments {
		known := f.segments[s.Id()]
		if known == nil {
			var err error
			if known, err = readContents(s.Segment()); err != nil {
				return nil, err
			}
		}
		current[s.Id()], parts[i] = known, part{contents: known, segment: s.Segment(), deleted: s.Deleted()}
	}
	f.segments = current
	return parts, nil
}

func readContents(s segment.Segment) (*contents, error) {
	c := &contents{passages: roaring.New(), ids: make([]int64, s.Count()), lengths: make([]float32, s.Count())}
	lengths, err := s.Dictionary(lengthField)
	if err != nil {
		return nil, err
	}
	list, err := lengths.PostingsList([]byte(lengthTerm), nil, nil)
	if err != nil {
		return nil, err
	}
	for postings := list.Iterator(true, false, false, nil); ; {
		p, err := postings.Next()
		if err != nil {
			return nil, err
		}
		if p == nil {
			break
		}
		c.passages.Add(uint32(p.Number())) //nolint:gosec // Bleve's numbers have 32 bits
		c.lengths[p.Number()] = float32(p.Frequency())
		c.length += float64(p.Frequency())
	}
	for number := range s.Count() {
		id, err := s.DocID(number)
		if err != nil {
			return nil, err
		}
		if c.ids[number], err = strconv.ParseInt(string(id), 10, 64); err != nil {
			return nil, err
		}
	}
	c.passages.RunOptimize()
	return c, nil
}

func (p *part) allow(filter Filter) error {
	p.allowed = p.passages
	terms, err := openDictionary(p.segment, keysField)
	if err != nil {
		return err
	}
	for i, keys := range filter {
		var having []*roaring.Bitmap
		for _, key := range keys {
			passages, err := terms.passages(key)
			if err != nil {
				return err
			}
			if passages != nil {
				having = append(having, passages)
			}
		}
		// Each copy that is spared here is garbage that a later search would pay for.
		if len(having) != 1 {
			having = []*roaring.Bitmap{roaring.FastOr(having...)}
		}
		if i == 0 { // only passages have keys
			p.allowed = having[0]
		} else {
			p.allowed = roaring.And(p.allowed, having[0])
		}
	}
	if p.deleted != nil {
		p.allowed = roaring.AndNot(p.allowed, p.deleted)
	}
	return nil
}
