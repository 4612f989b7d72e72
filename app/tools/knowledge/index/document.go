package index

import (
	bleve "github.com/blevesearch/bleve_index_api"
)

const (
	keysField = "keys"
	// everyPassage is a term that no word gives. Its postings list a field's passages with their lengths.
	everyPassage = " "
	// titleWeight is how many times a word of the title or the heading counts.
	titleWeight = 2
)

// document is an entry as Bleve's engine takes it: already analysed, and with nothing stored but its id.
type document struct {
	id     string
	fields []*field
}

// document puts an entry's words in the one field of its language.
func (s stems) document(entry Entry) *document {
	above, body := tokenize(entry.Title+"\n"+entry.Heading), tokenize(entry.Text)
	tongue := languageOf(above, body)
	words := newField(tongue.name, 0, len(above)+len(body)/2)
	words.add(everyPassage, 1)
	for weight, tokens := range map[int][]token{titleWeight: above, 1: body} {
		for _, t := range tokens {
			if !tongue.skips(t) {
				words.add(s.of(tongue, t.text), weight)
			}
		}
	}
	keys := newField(keysField, bleve.SkipFreqNorm, len(entry.Keys))
	for _, key := range entry.Keys {
		keys.add(key, 1)
	}
	return &document{id: name(entry.ID), fields: []*field{words, keys}}
}

func (d *document) AddIDField() {
	id := newField("_id", bleve.StoreField, 1)
	id.value = []byte(d.id)
	id.add(d.id, 1)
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

func newField(name string, options bleve.FieldIndexingOptions, size int) *field {
	return &field{name: name, options: bleve.IndexField | options, terms: make(bleve.TokenFrequencies, size)}
}

func (f *field) add(term string, times int) {
	counted := f.terms[term]
	if counted == nil {
		counted = &bleve.TokenFreq{}
		f.terms[term] = counted
	}
	if !f.options.SkipFreqNorm() {
		counted.SetFrequency(counted.Frequency() + times)
	}
	f.length += times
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
