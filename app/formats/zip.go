package formats

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

const (
	maxArchiveFiles = 1000
	maxArchiveBytes = 256 << 20
)

// File is a member of an archive. Its name is a relative path that never leads out of the archive.
type File struct {
	Name string
	Data []byte
}

// Unzip returns the regular files of an archive, without those that systems add by themselves.
func Unzip(data []byte) ([]File, error) { return new(Unpacker).Unzip(data) }

// Unpacker holds several archives, such as those inside one another, to the limits of one.
type Unpacker struct {
	files int
	bytes uint64
}

// Unzip is like the function Unzip, and counts what it unpacks against the shared limits.
func (u *Unpacker) Unzip(data []byte) ([]File, error) {
	archive, err := OpenZIP(data)
	if err != nil {
		return nil, err
	}
	members := slices.DeleteFunc(archive.File, isClutter)
	count, size := u.files+len(members), u.bytes+unpackedSize(members)
	if count > maxArchiveFiles || size > maxArchiveBytes {
		return nil, fmt.Errorf("unpacks to more than %d files or %d MB; attach only the files that are needed", maxArchiveFiles, maxArchiveBytes>>20)
	}
	u.files, u.bytes = count, size
	files := make([]File, len(members))
	for i, member := range members {
		files[i].Name = memberName(member)
		if files[i].Data, err = Unpack(member); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// OpenZIP reads the directory of an archive or an Office file. No member gives more than the size it declares there.
func OpenZIP(data []byte) (*zip.Reader, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, ErrDamaged
	}
	if slices.ContainsFunc(archive.File, func(file *zip.File) bool { return file.Flags&1 != 0 }) {
		return nil, ErrEncrypted
	}
	return archive, nil
}

// Unpack returns the bytes of a member whose declared size the caller has checked.
func Unpack(member *zip.File) ([]byte, error) {
	content, err := member.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, errors.New("is packed in a way that cannot be read; pack it again as an ordinary ZIP (Deflate) and attach that")
	} else if err != nil {
		return nil, ErrDamaged
	}
	defer content.Close()
	data := bytes.NewBuffer(make([]byte, 0, member.UncompressedSize64+bytes.MinRead))
	if _, err := data.ReadFrom(content); err != nil {
		return nil, ErrDamaged
	}
	return data.Bytes(), nil
}

// unpackedSize caps each member's size, so that forged ones cannot wrap the sum around.
func unpackedSize(members []*zip.File) (size uint64) {
	for _, member := range members {
		size += min(member.UncompressedSize64, 1<<32)
	}
	return size
}

// memberName undoes what Windows does to a path: backslashes, and the DOS code page of Western Europe and Brazil.
func memberName(member *zip.File) string {
	name := member.Name
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage850.NewDecoder().String(name)
	}
	return path.Clean("/" + strings.ReplaceAll(norm.NFC.String(name), `\`, "/"))[1:]
}

func isClutter(member *zip.File) bool {
	name := memberName(member)
	base := strings.ToLower(path.Base(name))
	return !member.Mode().IsRegular() || name == "" || strings.HasSuffix(member.Name, `\`) || strings.Contains("/"+name, "/__MACOSX/") ||
		strings.HasPrefix(base, "._") || strings.HasPrefix(base, "~$") || strings.HasPrefix(base, ".~lock.") ||
		base == ".ds_store" || base == "thumbs.db" || base == "desktop.ini"
}
