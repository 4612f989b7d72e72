package index

import (
	"slices"

	bleve "github.com/blevesearch/bleve_index_api"
)

const (
	keysField = "keys"
	// Every passage has the length field's one term, as many times as it has words.
	lengthField, lengthTerm = "length", " "
	// titleWeight is how many times a word of the title or the heading counts.
	titleWeight = 2
	// countBits lets a word count up to 16 times, past which BM25 hardly moves.
	countBits = 4
)

// bitTerm is had by the passages where the number of a term's repeats has a bit set. Counts are kept this way because
// bitmaps intersect with the filter many times faster than Bleve's own counts can be read.
func bitTerm(bit int, term string) string { return "\x01\x02\x03\x04"[bit:bit+1] + term }

// document is an entry as Bleve's engine takes it: already analysed, and with nothing stored but its id.
type document struct {
	id     string
	fields []*field
}

// document puts an entry's words in the field of its language or, as for most tables and slides, of each that it may be in.
func (s stems) document(entry Entry) *document {
	above, body := tokenize(entry.Title+"\n"+entry.Heading), tokenize(entry.Text)
	tongue, sure := languageOf(above, body)
	moreAbove, moreBody := otherSpellings(above), otherSpellings(body)
	above, body = slices.DeleteFunc(above, tongue.skips), slices.DeleteFunc(body, tongue.skips)
	length := 1 + titleWeight*len(above) + len(body)
	above, body = append(above, moreAbove...), append(body, moreBody...)
	keys := newField(keysField, len(entry.Keys))
	for _, key := range entry.Keys {
		keys.terms[key] = present
	}
	fields := []*field{keys, countedField(lengthField, lengthTerm, length)}
	for _, l := range languages {
		if l == tongue || !sure {
			fields = append(fields, s.words(l, above, body))
		}
	}
	return &document{id: name(entry.ID), fields: fields}
}

func (s stems) words(tongue *language, above, body []token) *field {
	counts := make(map[string]int, len(above)+len(body)/2)
	for _, t := range above {
		counts[s.of(tongue, t.text)] += titleWeight
	}
	for _, t := range body {
		counts[s.of(tongue, t.text)]++
	}
	words := newField(tongue.name, len(counts)*3/2)
	for term, times := range counts {
		words.terms[term] = present
		for bit := range countBits {
			if (min(times, 1<<countBits)-1)>>bit&1 == 1 {
				words.terms[bitTerm(bit, term)] = present
			}
		}
	}
	return words
}

func (d *document) AddIDField() {
	id := countedField("_id", d.id, 1)
	id.value, id.options = []byte(d.id), id.options|bleve.StoreField
	d.fields = append(d.fields, id)
}

func (d *document) VisitFields(visit bleve.FieldVisitor) {
	for _, f := range d.fields {
		visit(f)
	}
}

func (d *document) ID() string                               { return d.id }
func (*document) Size() int                                  { return 0 }
func (*document) VisitComposite(bleve.CompositeFieldVisitor) {}
func (*document) HasComposite() bool                         { return false }
func (*document) NumPlainTextBytes() uint64                  { return 0 }
func (*document) StoredFieldsBytes() uint64                  { return 0 }
func (*document) Indexed() bool                              { return true }

type field struct {
	name    string
	value   []byte
	options bleve.FieldIndexingOptions
	length  int
	terms   bleve.TokenFrequencies
}

// present is a term with no count. Bleve only reads it.
var present = &bleve.TokenFreq{}

func newField(name string, size int) *field {
	return &field{name: name, options: bleve.IndexField | bleve.SkipFreqNorm, length: 1, terms: make(bleve.TokenFrequencies, size)}
}

func countedField(name, term string, times int) *field {
	counted := &bleve.TokenFreq{}
	counted.SetFrequency(times)
	return &field{name: name, options: bleve.IndexField, length: times, terms: bleve.TokenFrequencies{term: counted}}
}

func (f *field) Name() string                                     { return f.name }
func (f *field) Value() []byte                                    { return f.value }
func (f *field) Options() bleve.FieldIndexingOptions              { return f.options }
func (f *field) AnalyzedLength() int                              { return f.length }
func (f *field) AnalyzedTokenFrequencies() bleve.TokenFrequencies { return f.terms }
func (*field) ArrayPositions() []uint64                           { return nil }
func (*field) EncodedFieldType() byte                             { return 't' }
func (*field) Analyze()                                           {}
func (*field) NumPlainTextBytes() uint64                          { return 0 }
