package evidence

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"
)

// maxDirectoryBytes is ample for the longest names of the most files.
const maxDirectoryBytes = 16 << 20

// archive is a pack from anywhere. No member gives more bytes than it declares, and each must be asked for by name.
type archive struct {
	members map[string]*zip.File
	unread  map[string]bool
}

// rationed stops the reading of a directory that is made to fill the memory.
type rationed struct {
	io.ReaderAt
	left int64
}

var errOversized = fmt.Errorf("it is larger than any evidence pack: those hold at most %d files and %d GB", maxFiles, maxPackBytes>>30)

func (r *rationed) ReadAt(p []byte, offset int64) (int, error) {
	if r.left -= int64(len(p)); r.left < 0 {
		return 0, errOversized
	}
	return r.ReaderAt.ReadAt(p, offset)
}

func openArchive(from io.ReaderAt, size int64) (*archive, error) {
	source := &rationed{from, maxDirectoryBytes}
	directory, err := zip.NewReader(source, size)
	if size > maxPackBytes || errors.Is(err, errOversized) {
		return nil, errOversized
	}
	if err != nil {
		return nil, errors.New("it is not a whole ZIP file; copy it again")
	}
	source.left = 4 * maxPackBytes
	a := &archive{members: map[string]*zip.File{}, unread: map[string]bool{}}
	var total uint64
	for _, member := range directory.File {
		switch total += min(member.UncompressedSize64, maxPackBytes+1); {
		case total > maxPackBytes:
			return nil, errOversized
		case strings.HasSuffix(member.Name, "/") && member.UncompressedSize64 == 0: // other programs list folders
		case a.unread[member.Name] || !member.Mode().IsRegular():
			return nil, fmt.Errorf("%q is in the pack twice, or is not a plain file", member.Name)
		default:
			a.members[member.Name], a.unread[member.Name] = member, true
		}
	}
	return a, nil
}

// use hands a member of at most limit bytes to read.
func (a *archive) use(name string, limit int64, read func(io.Reader) error) error {
	member := a.members[name]
	if member == nil {
		return fmt.Errorf("%q is missing from the pack", name)
	}
	if member.FileInfo().Size() > limit {
		return fmt.Errorf("%q was changed: it is larger than it can be", name)
	}
	delete(a.unread, name)
	content, err := member.Open()
	if err == nil {
		defer content.Close()
		err = read(content)
	}
	if err != nil {
		return fmt.Errorf("%q is damaged: %w", name, err)
	}
	return nil
}

func (a *archive) bytes(name string, limit int64) (data []byte, err error) {
	err = a.use(name, limit, func(r io.Reader) (err error) {
		data, err = io.ReadAll(r)
		return err
	})
	return data, err
}

func (a *archive) sum(name string, limit int64) (sum string, err error) {
	err = a.use(name, limit, func(r io.Reader) (err error) {
		sum, err = sumOf(r)
		return err
	})
	return sum, err
}

// scan hands read a member's lines. Damage to the member comes before whatever read made of it.
func (a *archive) scan(name string, longest int, read func(*bufio.Scanner) error) (refusal error) {
	damage := a.use(name, maxTextBytes, func(r io.Reader) error {
		lines := bufio.NewScanner(r)
		lines.Buffer(nil, longest)
		refusal = read(lines)
		return lines.Err()
	})
	return cmp.Or(damage, refusal)
}

// lines stops at the first line that visit refuses.
func (a *archive) lines(name string, longest int, visit func([]byte) error) error {
	return a.scan(name, longest, func(lines *bufio.Scanner) (err error) {
		for err == nil && lines.Scan() {
			err = visit(lines.Bytes())
		}
		return err
	})
}

// nothingElse refuses a member that no check has asked for.
func (a *archive) nothingElse() error {
	if len(a.unread) > 0 {
		return fmt.Errorf("%q was added to the pack", slices.Min(slices.Collect(maps.Keys(a.unread))))
	}
	return nil
}

func sumOf(r io.Reader) (string, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, r)
	return hex.EncodeToString(hash.Sum(nil)), err
}
