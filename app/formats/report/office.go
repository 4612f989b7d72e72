package report

import (
	"archive/zip"
	"bytes"
	"cmp"
	"embed"
	"encoding/xml"
	"fmt"
	"io/fs"
	"math"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"text/template"
	"time"
)

//go:embed templates
var templates embed.FS

// officeTemplates are indented to be read. Every string that they print goes through x.
var officeTemplates = sync.OnceValue(func() *template.Template {
	t := template.New("").Funcs(template.FuncMap{
		"x": func(value any) string {
			var out strings.Builder
			_ = xml.EscapeText(&out, fmt.Append(nil, value))
			return out.String()
		},
		"emu":   func(points float64) int { return int(points * 12700) },
		"times": func(factor, value float64) int { return int(math.Round(factor * value)) },
		"add":   func(a, b int) int { return a + b },
		"mul":   func(a, b int) int { return a * b },
		"list":  func(values ...any) []any { return values },
	})
	names, _ := fs.Glob(templates, "templates/*.xml")
	indent := regexp.MustCompile(`\n\s*`)
	for _, name := range names {
		content, _ := templates.ReadFile(name)
		template.Must(t.Parse(indent.ReplaceAllString(string(content), "")))
	}
	return t
})

func render(name string, data any) ([]byte, error) {
	out := bytes.NewBufferString(`<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n")
	err := officeTemplates().ExecuteTemplate(out, name, data)
	return out.Bytes(), err
}

const (
	officeType = "application/vnd.openxmlformats-officedocument."
	relations  = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
)

// archive is an Office file in the making. It keeps the first error.
type archive struct {
	*document
	folder string // ppt or word
	root   *part
	parts  []*part
	ids    int
	err    error
}

// part is a file of an archive, and what its template sees.
type part struct {
	*archive
	Name, Type string
	Links      []link
	Data       any
	template   string
	content    []byte
}

type link struct {
	Type, Target string
	External     bool
}

func newArchive(d *document, folder string) *archive {
	a := &archive{document: d, folder: folder}
	a.root = &part{archive: a}
	properties := a.add("docProps/core.xml", "application/vnd.openxmlformats-package.core-properties+xml", "properties", d.created())
	a.root.relate(link{Type: "http://schemas.openxmlformats.org/package/2006/relationships/metadata/core-properties", Target: properties.Name})
	return a
}

func (d *document) created() string {
	if d.request.Date.IsZero() {
		return ""
	}
	return d.request.Date.UTC().Format(time.RFC3339)
}

// add makes a part. A # in its name becomes the next free number.
func (a *archive) add(name, contentType, template string, data any) *part {
	if before, after, numbered := strings.Cut(name, "#"); numbered {
		n := 1
		for _, p := range a.parts {
			if strings.HasPrefix(p.Name, before) {
				n++
			}
		}
		name = fmt.Sprint(before, n, after)
	}
	p := &part{archive: a, Name: name, Type: contentType, Data: data, template: template}
	a.parts = append(a.parts, p)
	return p
}

// NextID numbers shapes, which must differ within a file.
func (a *archive) NextID() int {
	a.ids++
	return a.ids + 1
}

func (p *part) relate(l link) string {
	if !slices.Contains(p.Links, l) {
		p.Links = append(p.Links, l)
	}
	return fmt.Sprint("rId", slices.Index(p.Links, l)+1)
}

func (p *part) link(relation string, to *part) string {
	target, _ := filepath.Rel(path.Dir(p.Name), to.Name)
	return p.relate(link{Type: relations + relation, Target: filepath.ToSlash(target)})
}

// Hyperlink gives the id by which the part refers to an address.
func (p *part) Hyperlink(address string) string {
	return p.relate(link{relations + "hyperlink", address, true})
}

// Image stores a picture once, and gives the id by which the part refers to it.
func (p *part) Image(image *picture) string {
	at := slices.IndexFunc(p.parts, func(stored *part) bool { return bytes.Equal(stored.content, image.Bytes) })
	if at < 0 {
		at = len(p.parts)
		p.add(p.folder+"/media/image#."+image.Format, "image/"+image.Format, "", nil).content = image.Bytes
	}
	return p.link("image", p.parts[at])
}

// Draw stores a chart with the workbook that makes it editable, and gives the id by which the part refers to it.
func (p *part) Draw(c *chart, b box, size float64) (id string, err error) {
	drawn := p.add(p.folder+"/charts/chart#.xml", officeType+"drawingml.chart+xml", "", nil)
	data := p.add(p.folder+"/embeddings/data#.xlsx", officeType+"spreadsheetml.sheet", "", nil)
	view := p.newPlot(c, "Data", b, size)
	view.Workbook = drawn.link("package", data)
	if data.content, err = Workbook("Data", c.Data, p.request.Brand, p.request.Locale); err == nil {
		drawn.content, err = render("chart", view)
	}
	return p.link("chart", drawn), err
}

func (a *archive) theme() *part {
	return a.add(a.folder+"/theme/theme1.xml", officeType+"theme+xml", "theme", nil)
}

func (a *archive) bytes() ([]byte, error) {
	// Rendering a part adds those of its charts and pictures, which come with their content.
	for _, p := range a.parts {
		if p.template != "" && a.err == nil {
			p.content, a.err = render(p.template, p)
		}
	}
	var out bytes.Buffer
	files := zip.NewWriter(&out)
	put := func(name string, content []byte, err error) {
		if a.err = cmp.Or(a.err, err); a.err == nil {
			w, err := files.Create(name)
			if a.err = err; err == nil {
				_, a.err = w.Write(content)
			}
		}
	}
	types, err := render("types", a.parts)
	put("[Content_Types].xml", types, err)
	for _, p := range append([]*part{a.root}, a.parts...) {
		if p != a.root {
			put(p.Name, p.content, nil)
		}
		if folder, file := path.Split(p.Name); p.Links != nil {
			links, err := render("links", p.Links)
			put(folder+"_rels/"+file+".rels", links, err)
		}
	}
	if err := cmp.Or(a.err, files.Close()); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}
