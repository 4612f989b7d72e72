package report

import "fmt"

const (
	presentationType = officeType + "presentationml."
	maxSlides        = 200
)

// layout names one of the master's layouts.
type layout struct{ Name, Type string }

var (
	coverLayout   = layout{"Title Slide", "title"}
	textLayout    = layout{"Title and Content", "obj"}
	figureLayout  = layout{"Title Only", "titleOnly"}
	dividerLayout = layout{"Section Header", "secHead"}
)

// The places of a slide of 960 by 540 points.
var (
	titleBox    = box{48, 24, 864, 64}
	bodyBox     = box{48, 114, 864, 374}
	footerBox   = box{48, 500, 660, 28}
	numberBox   = box{868, 500, 44, 28}
	coverBox    = box{72, 96, 816, 230}
	subtitleBox = box{72, 392, 560, 76}
	dividerBox  = box{72, 170, 816, 150}
)

// master is what the master and its layouts show.
type master struct {
	layout
	Title, Body, Footer, Number, Logo, Divider box
	Cover, Subtitle, CoverFooter, CoverLogo    box
	FooterSize                                 float64
	Layouts                                    []string
}

func writeSlides(d *document) ([]byte, error) {
	slides, err := paginate(d)
	if err != nil {
		return nil, err
	}
	if len(slides) > maxSlides {
		return nil, fmt.Errorf("this makes more than %d slides: shorten it, or use docx", maxSlides)
	}
	a := newArchive(d, "ppt")
	var ids struct {
		Master string
		Slides []string
	}
	main, theme := a.add("ppt/presentation.xml", presentationType+"presentation.main+xml", "presentation", &ids), a.theme()
	a.root.link("officeDocument", main)
	m := master{Title: titleBox, Body: bodyBox, Footer: footerBox, Number: numberBox, Cover: coverBox, Subtitle: subtitleBox, Divider: dividerBox}
	m.CoverFooter = box{coverBox.X, footerBox.Y, coverBox.W, footerBox.H}
	m.FooterSize = d.Style.shrink(plain(d.Footer), 10, footerBox)
	if d.Logo != nil {
		m.Logo, m.CoverLogo = d.Logo.within(box{W: 120, H: 24}), d.Logo.within(box{W: 210, H: 68})
		m.Logo.X, m.Logo.Y = numberBox.X-m.Logo.W, numberBox.Y+(numberBox.H-m.Logo.H)/2
		m.CoverLogo.X, m.CoverLogo.Y = coverBox.X+coverBox.W-m.CoverLogo.W, subtitleBox.Y+(subtitleBox.H-m.CoverLogo.H)/2
	}
	masterPart := a.add("ppt/slideMasters/slideMaster1.xml", presentationType+"slideMaster+xml", "master", &m)
	ids.Master = main.link("slideMaster", masterPart)
	layouts := map[layout]*part{}
	for _, m.layout = range []layout{coverLayout, textLayout, figureLayout, dividerLayout} {
		p := a.add("ppt/slideLayouts/slideLayout#.xml", presentationType+"slideLayout+xml", "layout", m)
		p.link("slideMaster", masterPart)
		layouts[m.layout], m.Layouts = p, append(m.Layouts, masterPart.link("slideLayout", p))
	}
	for _, s := range slides {
		p := a.add("ppt/slides/slide#.xml", presentationType+"slide+xml", "slide", s)
		p.link("slideLayout", layouts[s.layout])
		ids.Slides = append(ids.Slides, main.link("slide", p))
	}
	masterPart.link("theme", theme)
	main.link("theme", theme)
	main.link("presProps", a.add("ppt/presProps.xml", presentationType+"presProps+xml", "presProps", nil))
	main.link("tableStyles", a.add("ppt/tableStyles.xml", presentationType+"tableStyles+xml", "tableStyles", nil))
	return a.bytes()
}
