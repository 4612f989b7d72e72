package document

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"deskhand/app/formats"
)

const (
	maxPDFPages = 5000
	// A page with fewer characters than bareText has at most a page number. One with fewer than stampText may be
	// a scan under a registry's or a signature's stamp, and is when its pictures cover scanArea square inches.
	bareText, stampText, scanArea = 16, 1000, 20
	// scanPixels is the longer side of a page for OCR, which makes about 300 dpi of A4.
	scanPixels = "3400"
)

// ligatures are single characters in some PDFs, which no search would match.
var ligatures = strings.NewReplacer("ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl", "\x00", "")

func (r *reading) pdf(ctx context.Context, doc *Document, data []byte) error {
	pages, err := r.pdfText(ctx, data, "-layout")
	if err != nil {
		return err
	}
	if len(pages) > maxPDFPages {
		pages = pages[:maxPDFPages]
		doc.note("The pages after page %d were not read; split the file to read them.", maxPDFPages)
	}
	var flowing []string
	var areas map[int]float64
	var wanted []int
	for i, page := range pages {
		if isInColumns(page) {
			if flowing == nil {
				if flowing, err = r.pdfText(ctx, data); err != nil {
					return err
				}
			}
			if i < len(flowing) {
				pages[i] = flowing[i]
			}
		}
		length, garbled := measure(page)
		if r.ForceOCR || garbled {
			pages[i], length = "", 0
		}
		if length >= bareText && length < stampText && areas == nil {
			if areas, err = r.pictureAreas(ctx, data); err != nil {
				return err
			}
		}
		if length < bareText || length < stampText && areas[i] >= scanArea {
			wanted = append(wanted, i)
		}
	}
	return r.addScans(ctx, doc, pages, wanted, func(ctx context.Context, page int) (scan, error) {
		picture, err := r.render(ctx, data, page, "-gray", "-scale-to", scanPixels)
		if err != nil {
			return nil, err
		}
		return r.recognize(ctx, picture, 0)
	})
}

func (s sandbox) pdfText(ctx context.Context, data []byte, options ...string) ([]string, error) {
	output, err := s.parse(ctx, data, slices.Concat([]string{"pdftotext", "-l", strconv.Itoa(maxPDFPages + 1)}, options, []string{"/input", "-"})...)
	if err != nil {
		return nil, err
	}
	// A form feed ends each page.
	pages := strings.Split(ligatures.Replace(strings.ToValidUTF8(string(output), "\uFFFD")), "\f")
	if pages = pages[:len(pages)-1]; len(pages) == 0 {
		return nil, formats.ErrDamaged
	}
	for i := range pages {
		pages[i] = tidy(pages[i])
	}
	return pages, nil
}

// measure counts a page's letters and digits, and tells the garble that a font without a character map gives.
func measure(page string) (length int, garbled bool) {
	unmapped, signs := 0, 0
	for _, r := range page {
		switch {
		case unicode.IsLetter(r) || unicode.IsNumber(r):
			length++
		case unicode.IsSpace(r):
		case r == utf8.RuneError || !unicode.IsGraphic(r):
			unmapped++
		case strings.ContainsRune(`!"#&'+;<>?@\^`, r):
			signs++
		}
	}
	return length, unmapped > bareText && unmapped*4 > length || signs > bareText && signs*2 > length
}

// pictureAreas returns the square inches that pictures cover on each page.
func (s sandbox) pictureAreas(ctx context.Context, data []byte) (map[int]float64, error) {
	list, err := s.parse(ctx, data, "pdfimages", "-list", "-l", strconv.Itoa(maxPDFPages), "/input")
	areas := map[int]float64{}
	for row := range strings.Lines(string(list)) {
		// The columns are page, number, type, width, height, a varying number of others, two resolutions, size and ratio.
		if cells := strings.Fields(row); len(cells) > 12 && (cells[2] == "image" || cells[2] == "stencil") {
			number := func(column int) float64 { return float64(integer(cells[column], 1, maxPixels)) }
			areas[int(number(0))-1] += number(3) / number(len(cells)-4) * number(4) / number(len(cells)-3)
		}
	}
	return areas, err
}

// render draws the page of an index.
func (s sandbox) render(ctx context.Context, pdf []byte, page int, options ...string) ([]byte, error) {
	return s.parse(ctx, pdf, slices.Concat([]string{"pdftoppm", "-cropbox", "-singlefile", "-f", strconv.Itoa(page + 1)}, options, []string{"/input"})...)
}
