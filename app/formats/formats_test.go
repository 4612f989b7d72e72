package formats_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	. "deskhand/app/formats"
)

// archive writes the members as they are declared, each holding its own name.
func archive(t *testing.T, members ...zip.FileHeader) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, member := range members {
		create := w.CreateHeader
		if member.UncompressedSize64 > 0 {
			create = w.CreateRaw
		}
		content, err := create(&member)
		require.NoError(t, err)
		content.Write([]byte(member.Name))
	}
	require.NoError(t, w.Close())
	return out.Bytes()
}

func named(names ...string) (members []zip.FileHeader) {
	for _, name := range names {
		members = append(members, zip.FileHeader{Name: name})
	}
	return members
}

func fixture(t *testing.T, name string) []byte {
	data, err := os.ReadFile("../../testdata/documents/" + name)
	require.NoError(t, err)
	return data
}

func workbook(t *testing.T, password string) []byte {
	var out bytes.Buffer
	require.NoError(t, excelize.NewFile().Write(&out, excelize.Options{Password: password}))
	return out.Bytes()
}

func TestDetect(t *testing.T) {
	var picture bytes.Buffer
	require.NoError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1, 1))))
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("<table><tr><td>1</table>")
	for _, c := range []struct {
		name, data string
		want       Format
	}{
		{"really-a-workbook.csv", string(workbook(t, "")), XLSX},
		{"new.xls", string(workbook(t, "")), XLSX},
		{"old.xlsx", string(fixture(t, "old.xls")), XLS},
		{"binary.xlsb", string(archive(t, named("[Content_Types].xml", "xl/workbook.bin")...)), XLSX},
		{"late", string(archive(t, named(strings.Repeat("a", 5000), "word/document.xml", "[Content_Types].xml")...)), DOCX},
		{"deck.zip", string(archive(t, named("[Content_Types].xml", "ppt/presentation.xml")...)), PPTX},
		{"folders.zip", string(archive(t, named("word/list.txt")...)), ZIP},
		{"printed.docx", "%PDF-1.7\n", PDF},
		{"about-pdf.md", "Every PDF starts with %PDF-1.7", Markdown},
		{"photo.txt", picture.String(), Image},
		{"table", "PAR1\x15\x00\x15", Parquet},
		{"export.xls", "\r\n<meta charset=utf-8><table><tr><td>1</table>", HTML},
		{"wide.xls", wide, HTML},
		{"2003.xls", `<?xml version="1.0"?><Workbook><Table/></Workbook>`, XML},
		{"export.XLS", "a\tb\n1\t2\n", CSV},
		{"cars.CSV", "BMW,MZ\n1,2\n", CSV},
		{"parts.tsv", "PAR1\tPAR2\n", CSV},
		{"lines.ndjson", "{}\n{}\n", JSON},
		{"answer", `{"a": 1}`, JSON},
		{"source.txt", "<html></html>", Text},
		{"empty.txt", "", Text},
		{"README", "Words", Text},
		{"mail.eml", "Subject: Hi\n\nHello", EML},
	} {
		got, err := Detect(c.name, []byte(c.data))
		assert.NoError(t, err, c.name)
		assert.Equal(t, c.want, got, c.name)
	}
}

func TestDetectRefuses(t *testing.T) {
	// The record after the first becomes FilePass.
	locked := fixture(t, "old.xls")
	locked[bytes.Index(locked, []byte("\x09\x08\x10\x00\x00\x06\x05\x00"))+20] = 0x2F
	for _, c := range []struct{ name, data, want string }{
		{"locked.xlsx", string(workbook(t, "secret")), "protected by a password"},
		{"locked.xls", string(locked), "protected by a password"},
		{"locked.zip", string(archive(t, zip.FileHeader{Name: "a.txt", Flags: 1})), "protected by a password"},
		{"old.docx", string(fixture(t, "old.doc")), "old .doc format; save it as DOCX"},
		{"letter.doc", `{\rtf1\ansi Hello}`, ".rtf format, which cannot be read; save it as DOCX"},
		{"cut.xlsx", string(workbook(t, "")[:3000]), "is damaged"},
		{"cut.xls", string(fixture(t, "old.xls")[:600]), "is damaged"},
		{"zeros.pdf", "\x00\x00\x00\x00", "is damaged"},
		{"empty.docx", "", "is damaged"},
		{"program", "\x7fELF\x02\x01\x01\x00", "not in a format that can be read"},
		{"bomb.xlsx", string(archive(t, append(named("[Content_Types].xml"), zip.FileHeader{Name: "xl/a", UncompressedSize64: 1 << 63},
			zip.FileHeader{Name: "xl/b", UncompressedSize64: 1 << 63})...)), "unpacks to more than 1024 MB"},
	} {
		_, err := Detect(c.name, []byte(c.data))
		assert.ErrorContains(t, err, c.want, c.name)
	}
}

func TestUnzip(t *testing.T) {
	link := zip.FileHeader{Name: "link"}
	link.SetMode(os.ModeSymlink)
	files, err := Unzip(archive(t, append(named("2027/", "2027/a.csv", "Rescis\xc6o.txt", "Ac\u0327a\u0303o.txt", `win\b.txt`, "../../up.txt",
		"__MACOSX/2027/a.csv", "2027/._a.csv", ".DS_Store", "2027/Thumbs.db", "~$a.xlsx"), link)...))
	require.NoError(t, err)
	var names []string
	for _, file := range files {
		names = append(names, file.Name)
	}
	assert.Equal(t, []string{"2027/a.csv", "Rescisão.txt", "Ação.txt", "win/b.txt", "up.txt"}, names)
	assert.Equal(t, "2027/a.csv", string(files[0].Data))
}

func TestUnzipRefuses(t *testing.T) {
	var many []string
	for i := range 1001 {
		many = append(many, fmt.Sprint(i))
	}
	for _, c := range []struct {
		data []byte
		want string
	}{
		{archive(t, named(many...)...), "more than 1000 files"},
		{archive(t, zip.FileHeader{Name: "large", UncompressedSize64: 257 << 20}), "256 MB"},
		{archive(t, zip.FileHeader{Name: "longer than declared", UncompressedSize64: 1, CompressedSize64: 20}), "is damaged"},
		{archive(t, zip.FileHeader{Name: "deflate64", Method: 9, UncompressedSize64: 9}), "pack it again"},
		{bytes.Replace(archive(t, named("ab")...), []byte("abab"), []byte("abxx"), 1), "is damaged"},
	} {
		_, err := Unzip(c.data)
		assert.ErrorContains(t, err, c.want)
	}
	var shared Unpacker
	_, err := shared.Unzip(archive(t, named(many[:600]...)...))
	require.NoError(t, err)
	_, err = shared.Unzip(archive(t, named(many[:600]...)...))
	assert.ErrorContains(t, err, "more than 1000 files")
}

func TestAMutatedContainerIsToldOrRefused(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, whole := range [][]byte{fixture(t, "old.xls"), fixture(t, "old.doc"), workbook(t, "")} {
		for range 2000 {
			data := slices.Clone(whole[:len(whole)-random.IntN(2)*random.IntN(len(whole))])
			for range 8 {
				data[random.IntN(min(len(data), 128<<random.IntN(8)))] = byte(random.Uint32())
			}
			format, err := Detect("file", data)
			require.NotEqual(t, format == "", err == nil)
		}
	}
}
