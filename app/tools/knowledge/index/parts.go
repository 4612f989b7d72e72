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
	for _, l := range languages {
		list, err := postings(s, l.name, everyPassage, nil)
		if err != nil {
			return nil, err
		}
		err = each(list.Iterator(true, true, false, nil), func(p segment.Posting) {
			// Bleve's norm is one over the root of the length.
			length := 1 / (p.Norm() * p.Norm())
			c.passages.Add(uint32(p.Number()))
			c.lengths[p.Number()] = float32(length)
			c.length += length
		})
		if err != nil {
			return nil, err
		}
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
	if p.deleted != nil {
		p.allowed = roaring.AndNot(p.allowed, p.deleted)
	}
	for _, keys := range filter {
		having := make([]*roaring.Bitmap, 0, len(keys))
		for _, key := range keys {
			list, err := postings(p.segment, keysField, key, nil)
			if err != nil {
				return err
			}
			if list.Count() == 0 {
				continue
			}
			found := list.Iterator(false, false, false, nil).(segment.OptimizablePostingsIterator)
			if only, ok := found.DocNum1Hit(); ok {
				having = append(having, roaring.BitmapOf(uint32(only)))
			} else {
				having = append(having, found.ActualBitmap())
			}
		}
		p.allowed = roaring.And(p.allowed, roaring.FastOr(having...))
	}
	return nil
}

func postings(s segment.Segment, field, term string, except *roaring.Bitmap) (segment.PostingsList, error) {
	dictionary, err := s.Dictionary(field)
	if err != nil {
		return nil, err
	}
	return dictionary.PostingsList([]byte(term), except, nil)
}

func each(postings segment.PostingsIterator, use func(segment.Posting)) error {
	for {
		posting, err := postings.Next()
		if posting == nil || err != nil {
			return err
		}
		use(posting)
	}
}
