package formats

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"
	"github.com/richardlehane/mscfb"
)

// maxOfficeBytes bounds an unpacked Office file. A full sheet is about ten times its packed size.
const maxOfficeBytes = 1 << 30

var officeFolders = map[string]Format{"word": DOCX, "ppt": PPTX, "xl": XLSX}

// detectZIP reads the archive's directory, because the part that tells an Office file may lie anywhere in it.
func detectZIP(kind *mimetype.MIME, data []byte) (Format, error) {
	if saveAs[kind.Extension()] != "" {
		return "", unreadable(kind)
	}
	archive, err := OpenZIP(data)
	if err != nil {
		return "", err
	}
	has := func(name string) bool {
		return slices.ContainsFunc(archive.File, func(file *zip.File) bool { return strings.EqualFold(file.Name, name) })
	}
	format := ZIP
	if is(kind, "application/vnd.oasis.opendocument.spreadsheet") {
		format = ODS
	} else if has("[Content_Types].xml") {
		for _, file := range archive.File {
			if folder, _, _ := strings.Cut(memberName(file), "/"); officeFolders[folder] != "" {
				format = officeFolders[folder]
			}
		}
	}
	if format != ZIP && unpackedSize(archive.File) > maxOfficeBytes {
		return "", fmt.Errorf("unpacks to more than %d MB; split it and attach the parts", maxOfficeBytes>>20)
	}
	return format, nil
}

// detectOLE tells the old Office formats, and the new ones when encrypted, by the container's own streams.
func detectOLE(data []byte) (Format, error) {
	container, err := mscfb.New(bytes.NewReader(data))
	if err != nil {
		return "", ErrDamaged
	}
	for _, stream := range container.File {
		if len(stream.Path) > 0 {
			continue
		}
		switch strings.ToLower(stream.Name) {
		case "encryptedpackage":
			return "", ErrEncrypted
		case "workbook", "book":
			if isEncryptedWorkbook(stream) {
				return "", ErrEncrypted
			}
			return XLS, nil
		case "worddocument":
			return "", errors.New("is in the old .doc format; save it as DOCX and attach that")
		case "powerpoint document":
			return "", errors.New("is in the old .ppt format; save it as PPTX and attach that")
		case "__properties_version1.0":
			return "", errors.New("is an Outlook .msg file; save the message as EML or PDF and attach that")
		}
	}
	return "", errUnknown
}

// isEncryptedWorkbook looks for the FilePass record, which is the second or third of an XLS stream.
func isEncryptedWorkbook(stream io.Reader) bool {
	const filePass = 0x2F
	for range 3 {
		var record struct{ Type, Size uint16 }
		if binary.Read(stream, binary.LittleEndian, &record) != nil {
			return false
		}
		if record.Type == filePass {
			return true
		}
		_, _ = io.CopyN(io.Discard, stream, int64(record.Size))
	}
	return false
}
