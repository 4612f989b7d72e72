package document

import (
	"bytes"
	"context"
	"html"
	"image/jpeg"
	"regexp"
	"strconv"

	"deskhand/app/formats"
)

// Box is a word and where it is, in fractions of its page.
type Box struct {
	Text   string  `json:"text"`
	Left   float64 `json:"left"`
	Top    float64 `json:"top"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Picture is a page as it looks, with its words.
type Picture struct {
	JPEG  []byte `json:"jpeg"`
	Words []Box  `json:"words"`
}

var wordBox = regexp.MustCompile(`<word xMin="([\d.]+)" yMin="([\d.]+)" xMax="([\d.]+)" yMax="([\d.]+)">([^<]*)<`)

// pictureDPI keeps small print legible, to people and to OCR. A page is cut off at 4000 pixels each way.
const pictureDPI = 170

// Picture draws the page of an index, of a PDF or an image. Any other format gives [ErrNoPages].
func (r Reader) Picture(ctx context.Context, name string, data []byte, page int) (p Picture, err error) {
	s := sandbox{r.Programs}
	var boxes []byte
	switch format, _ := formats.Detect(name, data); format {
	case formats.PDF:
		dpi, number := strconv.Itoa(pictureDPI), strconv.Itoa(page+1)
		if p.JPEG, err = s.render(ctx, data, page, "-jpeg", "-r", dpi, "-W", "4000", "-H", "4000"); err == nil {
			boxes, err = s.parse(ctx, data, "pdftotext", "-bbox", "-cropbox", "-r", dpi, "-f", number, "-l", number, "/input", "-")
		}
	case formats.Image:
		p.JPEG, err = s.parse(ctx, data, "python", "-c", pictureScript, strconv.Itoa(page), "0", "JPEG")
	default:
		err = ErrNoPages
	}
	if err != nil {
		return p, err
	}
	size, err := jpeg.DecodeConfig(bytes.NewReader(p.JPEG))
	if err != nil {
		return p, formats.ErrDamaged
	}
	add := func(text string, left, top, right, bottom float64) {
		across, down := float64(size.Width), float64(size.Height)
		p.Words = append(p.Words, Box{text, left / across, top / down, (right - left) / across, (bottom - top) / down})
	}
	for _, match := range wordBox.FindAllSubmatch(boxes, -1) {
		at := func(i int) float64 { n, _ := strconv.ParseFloat(string(match[i]), 64); return n }
		add(html.UnescapeString(string(match[5])), at(1), at(2), at(3), at(4))
	}
	if len(p.Words) >= bareText {
		return p, nil
	}
	words, err := s.words(ctx, p.JPEG)
	for _, w := range words {
		add(w.text, float64(w.left), float64(w.middle-w.height/2), float64(w.left+w.width), float64(w.middle+w.height/2))
	}
	return p, err
}
