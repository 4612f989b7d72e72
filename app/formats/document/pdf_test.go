package document

import (
	"bytes"
	"context"
	"fmt"
	"image/jpeg"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/charmap"

	"deskhand/app/formats"
)

const notice = "A rescisão do contrato não exige indenização."

// written draws lines on a page of 6 by 4 inches. A tab goes on in the right half.
func written(lines ...string) (drawing string) {
	for i, line := range lines {
		for column, piece := range strings.Split(line, "\t") {
			encoded, _ := charmap.Windows1252.NewEncoder().String(piece)
			drawing += fmt.Sprintf("BT /F 11 Tf %d %d Td (%s) Tj ET\n", 20+column*210, 260-i*14, encoded)
		}
	}
	return drawing
}

// pictured covers a page with a JPEG.
func pictured(picture []byte) string {
	size, _ := jpeg.DecodeConfig(bytes.NewReader(picture))
	return fmt.Sprintf("q 432 0 0 288 0 0 cm BI /W %d /H %d /CS /RGB /BPC 8 /F [/AHx /DCT] ID %x> EI Q\n", size.Width, size.Height, picture)
}

func pdf(pages ...string) []byte {
	objects, kids := []string{"<</Type/Catalog/Pages 2 0 R>>", ""}, ""
	for _, drawing := range pages {
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		objects = append(objects, fmt.Sprintf("<</Type/Page/Parent 2 0 R/Contents %d 0 R>>", len(objects)+2),
			fmt.Sprintf("<</Length %d>>stream\n%s\nendstream", len(drawing), drawing))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]/MediaBox[0 0 432 288]"+
		"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>>>", len(pages), kids)
	out, index := []byte("%PDF-1.4\n"), fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		index += fmt.Sprintf("%010d 00000 n \n", len(out))
		out = fmt.Appendf(out, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(out, "%strailer<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", index, len(objects)+1, len(out))
}

// scanned is a JPEG of a notice with a small table.
func scanned(t *testing.T) []byte {
	pictures, err := reader.Pages(t.Context(), "a.pdf", pdf(written("", "", notice, "The balance falls due within thirty days.", "", "Tarifa\t45,90", "Boleto\t310,55")), 1)
	require.NoError(t, err)
	return pictures[0]
}

func assertScanned(t *testing.T, page string) {
	t.Helper()
	assert.Contains(t, page, notice)
	assert.Regexp(t, `Tarifa {10,}45,90\n+Boleto {10,}310,55`, page)
}

func TestAPDFOfTextAndScansIsReadWhole(t *testing.T) {
	const stamp = "Assinado digitalmente, protocolo 0OIl-77"
	picture := pictured(scanned(t))
	doc := read(t, "mixed.pdf", pdf(written("Invoice INV_07 for services", "Freight\t1.250,00"), picture, picture+written(stamp), ""))
	require.Len(t, doc.Pages, 4)
	assert.Regexp(t, `^Invoice INV_07 for services\nFreight +1.250,00$`, doc.Pages[0])
	assertScanned(t, doc.Pages[1])
	assertScanned(t, doc.Pages[2])
	assert.Contains(t, doc.Pages[2], stamp)
	assert.Equal(t, 1, strings.Count(doc.Text, "Assinado"))
	assert.Contains(t, doc.Text, "<!-- page 2 -->\n\n"+doc.Pages[1])
	assert.Equal(t, []string{"Read by OCR, which can mistake characters: pages 2-3.", "No text was found: page 4."}, doc.Notes)
}

func TestProseInColumnsIsReadDownEach(t *testing.T) {
	var lines, left, right []string
	for _, word := range strings.Fields("first second third fourth fifth sixth seventh eighth") {
		left, right = append(left, "the seller ships the "+word+" lot by road"), append(right, "the buyer pays the "+word+" sum by bank")
		lines = append(lines, left[len(left)-1]+"\t"+right[len(right)-1])
	}
	for _, options := range []Options{{}, {ForceOCR: true}} {
		doc, err := reader.Read(t.Context(), "a.pdf", pdf(written(lines...)), options)
		require.NoError(t, err)
		assert.Equal(t, strings.Join(append(left, right...), " "), oneLine(doc.Text))
		assert.Equal(t, options.ForceOCR, len(doc.Notes) > 0)
	}
}

func TestPagesPastTheLimitOfOCRAreNamed(t *testing.T) {
	picture := pictured(scanned(t))
	nearlySpent := &reading{sandbox: sandbox{reader.Programs}, ocrPages: maxOCRPages - 1}
	doc, err := nearlySpent.read(t.Context(), "a.pdf", pdf(picture, picture, written("A page with text of its own"), picture, picture, picture))
	require.NoError(t, err)
	assert.Equal(t, []string{"Read by OCR, which can mistake characters: page 1.", "Not read by OCR, being past its limit of 100 pages: pages 2, 4-6."}, doc.Notes)
}

func TestGarbleIsToldFromText(t *testing.T) {
	for page, want := range map[string]bool{
		strings.Repeat("\x03\x11\uE012 a", 20): true, strings.Repeat(`!"#$ %&'( 1`, 20): true,
		strings.Repeat("Name: ________ ....... (1) $5 -3% ", 20): false, strings.Repeat("\uF0B7 An item\n", 20): false,
	} {
		_, garbled := measure(page)
		assert.Equal(t, want, garbled, page)
	}
}

func TestImages(t *testing.T) {
	picture := scanned(t)
	for name, save := range map[string]string{
		"sideways.jpg":    "e = Image.Exif(); e[274] = 6; i.rotate(90, expand=True).save(out, 'JPEG', exif=e)",
		"upside-down.bmp": "i.rotate(180).save(out, 'BMP')",
		"on-end.gif":      "i.rotate(-90, expand=True).save(out, 'GIF')",
		"askew.webp":      "i.rotate(3, Image.BICUBIC, True, fillcolor='white').save(out, 'WEBP')",
		"clear.png":       "c = Image.new('RGBA', i.size); c.putalpha(ImageOps.invert(i.convert('L'))); c.save(out, 'PNG')",
		"shaded.jpg":      "ImageChops.multiply(i.convert('L'), Image.linear_gradient('L').rotate(90).resize(i.size).point(lambda v: 70 + v * 0.7)).save(out, 'JPEG')",
		"dark.png":        "i.point(lambda v: 220 - v * 0.7).save(out, 'PNG')",
		"two.tiff":        "Image.new('1', (9, 9), 1).save(out, 'TIFF', save_all=True, append_images=[i])",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			doc := read(t, name, python(t, picture, "from PIL import Image, ImageChops, ImageOps\ni = Image.open('/input')\n"+save))
			assertScanned(t, doc.Pages[len(doc.Pages)-1])
			assert.Contains(t, doc.Notes, fmt.Sprintf("Read by OCR, which can mistake characters: page %d.", len(doc.Pages)))
		})
	}
}

func TestPDFAndImageRefusals(t *testing.T) {
	whole := pdf(written("Hello"))
	key := strings.Repeat("ab", 32)
	locked := bytes.Replace(whole, []byte("/Root"), []byte("/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<"+key+">/U<"+key+">>>/Root"), 1)
	assert.Equal(t, formats.ErrEncrypted, refusal(t, "locked.pdf", locked))
	assert.Equal(t, formats.ErrDamaged, refusal(t, "cut.pdf", whole[:100]))
	assert.Equal(t, formats.ErrDamaged, refusal(t, "cut.jpg", scanned(t)[:4000]))
	huge := python(t, nil, "from PIL import Image\nImage.new('1', (11000, 11000)).save(out, 'PNG')")
	assert.ErrorContains(t, refusal(t, "huge.png", huge), "more than 120 million pixels")
}

func TestPages(t *testing.T) {
	for _, c := range []struct {
		data        []byte
		limit, want int
	}{{pdf("", "", ""), 2, 2}, {presentation(t), 5, 2}} {
		pictures, err := reader.Pages(t.Context(), "file", c.data, c.limit)
		require.NoError(t, err)
		require.Len(t, pictures, c.want)
		size, err := jpeg.DecodeConfig(bytes.NewReader(pictures[1]))
		require.NoError(t, err)
		assert.Equal(t, 1100, size.Width)
	}
	_, err := reader.Pages(t.Context(), "a.txt", []byte("Hello"), 1)
	assert.Equal(t, ErrNoPages, err)
	_, err = Reader{emptyPath{}}.Pages(t.Context(), "a.docx", []byte(docx(paragraph("Hello"))), 1)
	assert.Equal(t, ErrNoPages, err)
}

// emptyPath is the real sandbox, with a shell that finds no LibreOffice.
type emptyPath struct{}

func (emptyPath) Output(ctx context.Context, input []byte, command ...string) ([]byte, error) {
	return reader.Programs.Output(ctx, input, append([]string{"env", "PATH=/tmp", "/bin/" + command[0]}, command[1:]...)...)
}

func TestATableWithWrappedCellsKeepsItsRows(t *testing.T) {
	assert.False(t, isInColumns(strings.Repeat("Repair of the pump    Done at the site    1.250,00\nand of its valves     by our own crew\n", 8)))
}
