package document

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"deskhand/app/formats"
)

// A parsed tag takes some hundred bytes of memory, so tags have a limit of their own.
const (
	maxPartBytes = 128 << 20
	maxTags      = 4_000_000
)

var errTooLong = errors.New("is too long to be read at once; split it and attach the parts")

// office is an open DOCX, PPTX or XLSX. Elements are matched by local name, which serves strict and transitional files alike.
// Its first error sticks, and every later part is empty.
type office struct {
	doc         *Document
	files       map[string]*zip.File
	bytes, tags int
	err         error
	// cancelled tells when the caller has stopped waiting.
	cancelled func() error
	// pictures and embedded name the parts that are files of their own, in the order met.
	pictures, embedded []string
	pictured           map[string]bool
}

// part is an XML file of an office, with the links that lead from it.
type part struct {
	*etree.Element
	office *office
	links  []relation
	byID   map[string]string
}

type relation struct{ kind, target string }

func openOffice(ctx context.Context, doc *Document, data []byte) *office {
	archive, err := formats.OpenZIP(data)
	o := &office{doc: doc, files: map[string]*zip.File{}, err: err, cancelled: ctx.Err, pictured: map[string]bool{}}
	if err == nil {
		for _, file := range archive.File {
			o.files[strings.ToLower(strings.ReplaceAll(file.Name, `\`, "/"))] = file
		}
	}
	return o
}

func (r *reading) office(ctx context.Context, doc *Document, data []byte) error {
	o := openOffice(ctx, doc, data)
	switch main := o.linksOf("").linked("officeDocument"); main.Tag {
	case "document":
		readDOCX(main)
	case "presentation":
		readPPTX(main)
	default:
		o.fail(formats.ErrDamaged)
	}
	// A file with nothing but pictures is a scan that someone pasted in.
	if r.ForceOCR || isBlank(doc.Text) {
		o.embedded = append(o.embedded, o.pictures...)
	} else if len(o.pictures) > 0 {
		doc.note("Text inside pictures was not read (pictures: %d).", len(o.pictures))
	}
	var files []formats.File
	for _, name := range o.embedded {
		files = append(files, formats.File{Name: path.Base(name), Data: o.load(name)})
	}
	if o.err != nil {
		return o.err
	}
	return r.addMembers(ctx, doc, files)
}

func (o *office) fail(err error) {
	if o.err == nil {
		o.err = err
	}
}

// spend counts bytes against the limit, and reports whether the reading goes on.
func (o *office) spend(size int) bool {
	if o.bytes += size; o.bytes > maxPartBytes {
		o.fail(errTooLong)
	}
	o.fail(o.cancelled())
	return o.err == nil
}

// load returns nothing for a part that is not there.
func (o *office) load(name string) []byte {
	file := o.files[strings.ToLower(name)]
	if file == nil || !o.spend(int(file.FileInfo().Size())) {
		return nil
	}
	data, err := formats.Unpack(file)
	o.fail(err)
	return data
}

func (o *office) parse(name string) *etree.Element {
	data, tree := o.load(name), etree.NewDocument()
	if o.tags += bytes.Count(data, []byte("<")); o.tags > maxTags {
		o.fail(errTooLong)
	} else if source, err := decodeXML(data); err != nil || tree.ReadFromString(source) != nil {
		o.fail(formats.ErrDamaged)
	}
	if o.err != nil || tree.Root() == nil {
		return etree.NewElement("")
	}
	return tree.Root()
}

func (o *office) open(name string) part {
	if name == "" {
		return part{Element: etree.NewElement(""), office: o}
	}
	opened := o.linksOf(name)
	if opened.Element = o.parse(name); opened.Tag == "" {
		o.doc.note("The file is damaged, and a part of it is missing.")
	}
	return opened
}

func (o *office) linksOf(name string) part {
	folder, base := path.Split(name)
	from := part{office: o, byID: map[string]string{}}
	for _, e := range o.parse(folder + "_rels/" + base + ".rels").ChildElements() {
		target := attribute(e, "Target")
		if attribute(e, "TargetMode") != "External" {
			if unescaped, err := url.PathUnescape(target); err == nil {
				target = unescaped
			}
			if !path.IsAbs(target) {
				target = folder + target
			}
			target = path.Clean("/" + target)[1:]
		}
		from.links = append(from.links, relation{path.Base(attribute(e, "Type")), target})
		from.byID[attribute(e, "Id")] = target
	}
	return from
}

// linked opens the first part of a kind. It is empty when there is none.
func (p part) linked(kind string) part {
	if i := slices.IndexFunc(p.links, func(link relation) bool { return link.kind == kind }); i >= 0 {
		return p.office.open(p.links[i].target)
	}
	return p.office.open("")
}

// target follows an attribute such as r:id, which may stand beside a plain id. Each use counts, since an address is written out each time.
func (p part) target(e *etree.Element, key string) string {
	if e != nil {
		for _, a := range e.Attr {
			if a.Key == key && a.Space != "" && p.office.spend(len(p.byID[a.Value])) {
				return p.byID[a.Value]
			}
		}
	}
	return ""
}
