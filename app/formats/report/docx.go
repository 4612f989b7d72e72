package report

import "slices"

const (
	wordType   = officeType + "wordprocessingml."
	pageMargin = 64
)

// pages is a run of sections on paper that lies the same way.
type pages struct {
	Paper     box
	Landscape bool
	Sections  []*section
	Tables    map[*grid]fitted
}

func (p *pages) body() box { return box{W: p.Paper.W - 2*pageMargin, H: p.Paper.H - 2*pageMargin - 90} }

// ChartBox is the size of a chart on these pages.
func (p *pages) ChartBox(c *chart) box { return box{W: p.body().W, H: min(c.height(), p.body().H)} }

// PictureBox is the size of a picture on these pages.
func (p *pages) PictureBox(image *picture) box { return image.within(p.body()) }

// fit sizes a section's tables, in type no smaller than given.
func (p *pages) fit(s *section, look style, smallest float64) (err error) {
	for _, b := range s.Blocks {
		if b.Grid != nil && err == nil {
			p.Tables[b.Grid], err = b.Grid.fit(look, p.body().W, 10, smallest)
		}
	}
	return err
}

type manuscript struct {
	Runs           []*pages
	Lists          []*paragraph // the first item of each numbered list
	Header, Footer string
	Logo           box
}

func writePages(d *document) ([]byte, error) {
	paper, tables := box{W: 595.3, H: 841.9}, map[*grid]fitted{}
	if d.Locale.Letter() {
		paper = box{W: 612, H: 792}
	}
	var m manuscript
	for _, s := range d.Sections {
		// A section with a wide table turns its pages.
		run := &pages{Paper: paper, Tables: tables}
		if run.fit(s, d.Style, 8) != nil {
			run.Paper, run.Landscape = box{W: paper.H, H: paper.W}, true
			if err := run.fit(s, d.Style, 7); err != nil {
				return nil, err
			}
		}
		if n := len(m.Runs); n == 0 || m.Runs[n-1].Landscape != run.Landscape {
			m.Runs = append(m.Runs, run)
		}
		run = m.Runs[len(m.Runs)-1]
		run.Sections = append(run.Sections, s)
		for _, b := range s.Blocks {
			if p := b.Paragraph; p != nil && p.List > 0 && !slices.ContainsFunc(m.Lists, func(first *paragraph) bool { return first.List == p.List }) {
				m.Lists = append(m.Lists, p)
			}
		}
	}
	if d.Logo != nil {
		m.Logo = d.Logo.within(box{W: 130, H: 28})
	}
	a := newArchive(d, "word")
	main := a.add("word/document.xml", wordType+"document.main+xml", "document", &m)
	a.root.link("officeDocument", main)
	main.link("theme", a.theme())
	add := func(name string) string {
		return main.link(name, a.add("word/"+name+".xml", wordType+name+"+xml", name, &m))
	}
	add("styles")
	add("numbering")
	add("settings")
	m.Header, m.Footer = add("header"), add("footer")
	return a.bytes()
}
