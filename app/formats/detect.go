package formats

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Format is a kind of file that can be read.
type Format string

// The formats that can be read.
const (
	DOCX     Format = "DOCX"
	PPTX     Format = "PPTX"
	XLSX     Format = "XLSX"
	XLS      Format = "XLS"
	ODS      Format = "ODS"
	PDF      Format = "PDF"
	Image    Format = "image"
	HTML     Format = "HTML"
	XML      Format = "XML"
	JSON     Format = "JSON"
	Markdown Format = "Markdown"
	Text     Format = "text"
	CSV      Format = "CSV"
	Parquet  Format = "Parquet"
	EML      Format = "EML"
	ZIP      Format = "ZIP"
)

// Every refusal is a phrase that follows the file's name, and says what to do.
var (
	ErrDamaged   = errors.New("is damaged or incomplete; save or download it again and attach that")
	ErrEncrypted = errors.New("is protected by a password; save a copy without one and attach that")
	errUnknown   = errors.New("is not in a format that can be read; save it as PDF, DOCX, XLSX or plain text (UTF-8) and attach that")
)

const headSize = 4096

var textExtensions = map[string]Format{
	".csv": CSV, ".tsv": CSV, ".tab": CSV, ".json": JSON, ".jsonl": JSON, ".ndjson": JSON, ".md": Markdown, ".markdown": Markdown,
	".html": HTML, ".htm": HTML, ".xhtml": HTML, ".xml": XML, ".eml": EML, ".mht": EML, ".mhtml": EML, ".txt": Text, ".log": Text,
}

// binaryExtensions promise content with a signature. A file that lacks it is damaged rather than unknown.
var binaryExtensions = []string{".docx", ".pptx", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".pdf", ".parquet", ".zip",
	".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".bmp", ".gif"}

// saveAs names a readable format for each unreadable one that people often send.
var saveAs = map[string]Format{".rtf": DOCX, ".odt": DOCX, ".odp": PPTX, ".heic": "JPEG", ".heif": "JPEG", ".avif": "JPEG",
	".7z": ZIP, ".rar": ZIP, ".gz": ZIP, ".tar": ZIP, ".bz2": ZIP, ".xz": ZIP}

// Detect tells a file's format. Content decides among binary formats, and the name among text formats.
// It reads only the start of the file, and the directory of a container.
func Detect(name string, data []byte) (Format, error) {
	extension := strings.ToLower(path.Ext(name))
	head, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data[:min(len(data), headSize)])
	kind := mimetype.Detect(data)
	switch {
	case is(kind, "application/zip"):
		return detectZIP(kind, data)
	case is(kind, "application/x-ole-storage"):
		return detectOLE(data)
	case is(kind, "application/pdf") && (extension == ".pdf" || bytes.HasPrefix(bytes.TrimSpace(head), []byte("%PDF-"))):
		return PDF, nil
	// Text goes before the short signatures: a CSV may well begin with BM or PAR1.
	case len(data) > 0 && bytes.IndexByte(head, 0) < 0 && (is(kind, "text/plain") || textExtensions[extension] != ""):
		return detectText(extension, head)
	case is(kind, "image/png", "image/jpeg", "image/tiff", "image/webp", "image/bmp", "image/gif"):
		return Image, nil
	case is(kind, "application/vnd.apache.parquet"):
		return Parquet, nil
	case saveAs[kind.Extension()] != "":
		return "", unreadable(kind)
	case slices.Contains(binaryExtensions, extension):
		return "", ErrDamaged
	case bytes.IndexByte(head, 0) < 0:
		return detectText(extension, head)
	}
	return "", errUnknown
}

func detectText(extension string, head []byte) (Format, error) {
	if format, known := textExtensions[extension]; known {
		return format, nil
	}
	switch kind := mimetype.Detect(head); {
	case is(kind, "text/rtf"):
		return "", unreadable(kind)
	case is(kind, "text/html", "application/xhtml+xml"),
		bytes.HasPrefix(bytes.TrimSpace(head), []byte("<")) && bytes.Contains(head, []byte("<table")):
		return HTML, nil
	case is(kind, "text/xml", "image/svg+xml"):
		return XML, nil
	case extension == ".xls" || extension == ".xlsx":
		return CSV, nil
	case is(kind, "application/json", "application/x-ndjson"):
		return JSON, nil
	case is(kind, "message/rfc822"):
		return EML, nil
	}
	return Text, nil
}

// is reports whether a kind is one of the types, or a variety of one.
func is(kind *mimetype.MIME, types ...string) bool {
	return kind != nil && (slices.ContainsFunc(types, kind.Is) || is(kind.Parent(), types...))
}

func unreadable(kind *mimetype.MIME) error {
	return fmt.Errorf("is in the %s format, which cannot be read; save it as %s and attach that", kind.Extension(), saveAs[kind.Extension()])
}
