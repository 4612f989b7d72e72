package redline

import (
	"archive/zip"
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"deskhand/app/formats"
	"deskhand/app/formats/text"
)

// A parsed tag takes some hundred bytes of memory, so tags have a limit of their own.
const (
	maxPartBytes = 128 << 20
	maxTags      = 4_000_000
)

var partName = regexp.MustCompile(`^word/(document|header|footer|footnotes|endnotes)\d*\.xml$`)

// word is a DOCX. Its text is what shows with every tracked change accepted.
type word struct {
	archive *zip.Reader
	parts   []*part
	visible strings.Builder
	// pieces cover the text that is in runs, and the marks between paragraphs that can be joined, in order.
	pieces []*piece
	fields []*field
	// twins pairs a text box with the copy that is kept for older programs.
	twins map[*etree.Element]*etree.Element
	// lastID is the highest id of an annotation.
	lastID int
}

// part is an XML file that holds text.
type part struct {
	file     *zip.File
	kind     string
	tree     *etree.Document
	encoding text.Encoding
	end      int
	changed  bool
}

func openWord(data []byte) (*word, error) {
	archive, err := formats.OpenZIP(data)
	if err != nil {
		return nil, err
	}
	w := &word{archive: archive, twins: map[*etree.Element]*etree.Element{}}
	var size uint64
	for _, file := range archive.File {
		if name := partName.FindStringSubmatch(strings.ToLower(strings.ReplaceAll(file.Name, `\`, "/"))); name != nil {
			if size += min(file.UncompressedSize64, 1<<32); size > maxPartBytes {
				return nil, errTooLong
			}
			w.parts = append(w.parts, &part{file: file, kind: strings.TrimPrefix(name[1], "document")})
		}
	}
	slices.SortStableFunc(w.parts, func(a, b *part) int { return cmp.Compare(a.kind, b.kind) })
	if len(w.parts) == 0 || w.parts[0].kind != "" {
		return nil, formats.ErrDamaged
	}
	tags := 0
	for _, p := range w.parts {
		if err := p.parse(&tags); err != nil {
			return nil, err
		}
		w.countIDs(p.tree.Root())
		w.readFlow(p.tree.Root())
		p.end = w.visible.Len()
	}
	if w.visible.Len() > maxText {
		return nil, errTooLong
	}
	return w, nil
}

func (p *part) parse(tags *int) error {
	data, err := formats.Unpack(p.file)
	if err != nil {
		return err
	}
	if *tags += bytes.Count(data, []byte("<")); *tags > maxTags {
		return errTooLong
	}
	source, encoding, err := text.AsSaved(data)
	p.tree, p.encoding = etree.NewDocument(), encoding
	if err != nil || p.tree.ReadFromString(source) != nil || p.tree.Root() == nil {
		return formats.ErrDamaged
	}
	p.tree.WriteSettings.CanonicalText, p.tree.WriteSettings.CanonicalAttrVal = true, true
	// What is added has the usual prefix, whichever the file uses.
	p.tree.Root().CreateAttr("xmlns:w", p.tree.Root().NamespaceURI())
	return nil
}

func (w *word) countIDs(e *etree.Element) {
	// A content control's id is an element, and a drawing's has no prefix.
	if id := e.SelectAttr("id"); id != nil && id.Space != "" {
		if n, err := strconv.Atoi(id.Value); err == nil && n < 1<<30 {
			w.lastID = max(w.lastID, n)
		}
	}
	for inner := range e.ChildElementsSeq() {
		w.countIDs(inner)
	}
}

func (w *word) text() string        { return w.visible.String() }
func (*word) spell(s string) string { return lineEnds.ReplaceAllString(s, "\n") }

func (w *word) partOf(position int) *part {
	return w.parts[slices.IndexFunc(w.parts, func(p *part) bool { return position < p.end })]
}

func (w *word) partAt(position int) string { return w.partOf(position).kind }

// save copies the parts that did not change without unpacking them.
func (w *word) save() ([]byte, error) {
	var out bytes.Buffer
	packed := zip.NewWriter(&out)
	for _, file := range w.archive.File {
		var err error
		if i := slices.IndexFunc(w.parts, func(p *part) bool { return p.file == file && p.changed }); i >= 0 {
			err = w.parts[i].write(packed)
		} else {
			err = packed.Copy(file)
		}
		if err != nil {
			return nil, formats.ErrDamaged
		}
	}
	err := packed.Close()
	return out.Bytes(), err
}

func (p *part) write(packed *zip.Writer) error {
	source, err := p.tree.WriteToString()
	if err != nil {
		return err
	}
	data, err := p.encoding.Encode(source)
	if err != nil {
		return err
	}
	to, err := packed.CreateHeader(&zip.FileHeader{Name: p.file.Name, Method: zip.Deflate, Modified: p.file.Modified})
	if err == nil {
		_, err = to.Write(data)
	}
	return err
}
