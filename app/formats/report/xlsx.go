package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// In points.
const (
	summaryWidth = 480
	rowHeight    = 15
	pageHeight   = 680
)

// summary is the first sheet. It has the prose, the charts and a link to each table's sheet.
type summary struct {
	*book
	stream      *excelize.StreamWriter // which, unlike setting cells, does not slow down with each rich text
	name        string
	row, charts int
	used        float64 // of the printed page
}

func writeSheets(d *document) ([]byte, error) {
	s := &summary{book: newBook(d), row: 1}
	// Tables alone need no summary, and the first sheet is then the data.
	if slices.ContainsFunc(d.Sections, func(part *section) bool {
		return len(part.Blocks) == 0 || slices.ContainsFunc(part.Blocks, func(b block) bool { return b.Grid == nil })
	}) {
		s.begin()
	}
	heading := d.Title
	for _, part := range d.Sections {
		if heading = cmp.Or(part.Heading.String(), heading); part.Heading != nil {
			s.heading(part)
		}
		// Tables come first, so that theirs are the sheets with the heading's own name.
		for _, b := range part.Blocks {
			if b.Grid != nil {
				s.dataSheet(heading, b.Grid.Data)
			}
		}
		for _, b := range part.Blocks {
			s.block(b, heading)
		}
	}
	if s.stream != nil {
		s.check(s.stream.Flush())
	}
	return s.bytes()
}

func (s *summary) cell() string { return fmt.Sprint("A", s.row) }

// take starts a printed page if what comes next would be cut by the end of this one.
func (s *summary) take(height float64) {
	if s.used += height; s.used > pageHeight {
		s.check(s.file.InsertPageBreak(s.name, s.cell()))
		s.used = height
	}
}

func (s *summary) begin() {
	s.name = s.addSheet(s.Locale.Words.Summary, false)
	s.check(s.file.SetColWidth(s.name, "A", "A", summaryWidth/s.Style.ems("0")/11))
	s.check(s.file.SetSheetView(s.name, 0, &excelize.ViewOptions{ShowGridLines: new(false)}))
	s.check(s.file.SetSheetProps(s.name, &excelize.SheetPropsOptions{DefaultRowHeight: new(float64(rowHeight)), CustomHeight: new(true)}))
	stream, err := s.file.NewStreamWriter(s.name)
	s.stream = stream
	if s.check(err); s.Logo != nil {
		s.picture(s.Logo, box{W: 150, H: 36})
	}
	s.write(plain(s.Title), 0, excelize.Font{Bold: true, Size: 18})
	s.write(plain(s.Byline()), 0, excelize.Font{Color: s.Style.Muted.String()})
}

func (s *summary) heading(part *section) {
	if s.name == "" {
		return
	}
	ahead := 4.0 * rowHeight // it stays on the page of what follows
	if len(part.Blocks) > 0 && part.Blocks[0].Chart != nil {
		ahead += part.Blocks[0].Chart.height()
	}
	s.take(rowHeight + ahead)
	s.row, s.used = s.row+1, s.used-ahead
	s.write(part.Heading, 0, excelize.Font{Bold: true, Size: float64(15 - part.Level), Color: s.Style.Strong.String()})
}

func (s *summary) block(b block, heading string) {
	switch {
	case s.name == "":
	case b.Grid != nil:
		sheet := s.sheets[b.Grid.Data]
		s.check(s.file.SetCellHyperLink(s.name, s.cell(), "'"+sheet+"'!A1", "Location"))
		s.write(plain("→ "+sheet), 0, excelize.Font{Color: s.Style.Strong.String()})
	case b.Chart != nil:
		s.chart(b.Chart, s.dataSheet(heading, b.Chart.Data))
	case b.Picture != nil:
		s.picture(b.Picture, box{W: summaryWidth, H: 400})
		s.write(plain(b.Picture.Caption), 0, excelize.Font{Italic: true, Color: s.Style.Muted.String()})
	default:
		p, marker := b.Paragraph, ""
		if p.Item && p.List > 0 {
			marker = fmt.Sprint(p.Number, ". ")
		} else if p.Item {
			marker = "• "
		}
		s.write(slices.Concat(plain(marker), p.Text), p.Depth, excelize.Font{Italic: p.Quote})
	}
}

// write puts a text in the next row, or in several if it is more than a row can be tall.
func (s *summary) write(t text, indent int, font excelize.Font) {
	font.Family, font.Size, font.Color = s.Style.Font, cmp.Or(font.Size, 10), cmp.Or(font.Color, s.Style.Ink.String())
	style := s.style(excelize.Style{Alignment: &excelize.Alignment{WrapText: true, Vertical: "top", Horizontal: "left", Indent: indent}}, font)
	starts := s.Style.wrap(t, (summaryWidth-25-10*float64(indent))/font.Size)
	for lines := range slices.Chunk(starts, 16) {
		end := math.MaxInt
		if next := slices.Index(starts, lines[0]) + len(lines); next < len(starts) {
			end = starts[next]
		}
		var runs []excelize.RichTextRun
		for _, part := range t.slice(lines[0], end) {
			f := font
			if f.Bold, f.Italic = f.Bold || part.Bold, f.Italic || part.Italic; part.Code {
				f.Family = "Courier New"
			}
			if part.Link != "" && !strings.HasSuffix(part.Link, part.Text) { // a cell has room for one link only
				part.Text += " (" + part.Link + ")"
			}
			runs = append(runs, excelize.RichTextRun{Text: part.Text, Font: &f})
		}
		height := float64(len(lines))*font.Size*1.3 + 6
		if s.take(height); runs != nil && s.err == nil {
			s.check(s.stream.SetRow(s.cell(), []any{excelize.Cell{StyleID: style, Value: runs}}, excelize.RowOpts{Height: height}))
		}
		s.row++
	}
}

func (s *summary) picture(p *picture, room box) {
	b := p.within(room)
	s.take(b.H + rowHeight)
	scale := b.W / p.width * 4 / 3 // points to pixels
	s.check(s.file.AddPictureFromBytes(s.name, s.cell(), &excelize.Picture{Extension: "." + p.Format, File: p.Bytes,
		Format: &excelize.GraphicOptions{AltText: p.Caption, ScaleX: scale, ScaleY: scale, Positioning: "oneCell"}}))
	s.row += int(b.H/rowHeight) + 1
}

// chart has the library anchor a chart, and then puts in its place the one that slides and pages have.
func (s *summary) chart(c *chart, sheet string) {
	b := box{W: summaryWidth, H: c.height()}
	s.take(b.H + 2*rowHeight)
	view := s.newPlot(c, sheet, b, 9)
	s.check(s.file.AddChart(s.name, s.cell(), &excelize.Chart{
		Type: excelize.Col, Dimension: excelize.ChartDimension{Width: uint(b.W * 4 / 3), Height: uint(b.H * 4 / 3)},
		Format: excelize.GraphicOptions{AltText: c.Title, Positioning: "oneCell"},
	}))
	content, err := render("chart", view)
	s.check(err)
	s.charts++
	s.file.Pkg.Store(fmt.Sprintf("xl/charts/chart%d.xml", s.charts), content)
	s.row += int(b.H/rowHeight) + 2
}
