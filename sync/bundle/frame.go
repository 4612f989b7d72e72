// Package bundle is what sites and hubs send each other, the same over a link and in a file.
//
// A bundle is frames, one after another. Each stands alone, so half a file is still of use:
//
//	deskhand-bundle 1 {header}
//	the base64 Ed25519 signature of that line
//	the body, compressed with zstd; the header holds its length and SHA-256
package bundle

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"sync"

	"github.com/klauspost/compress/zstd"

	"deskhand/app/core/fault"
)

// The limits of a frame.
const (
	MaxPacked   = 16 << 20
	maxUnpacked = 64 << 20
	maxLine     = 64 << 10
)

const (
	magic   = "deskhand-bundle "
	version = "1 "
)

// The directions of a frame.
const (
	ToHub  = "hub"
	ToSite = "site"
)

// Header is the signed start of a frame.
type Header struct {
	To      string  `json:"to"`
	Site    string  `json:"site"`
	Lineage Lineage `json:"keys"`
	// Proof shows that the sender holds the site's token. It is there until the hub has answered.
	Proof  []byte `json:"proof,omitempty"`
	Length int    `json:"length"`
	Sum    []byte `json:"sha256"`
}

// Frame is one that was read, and that nobody has vouched for yet.
type Frame struct {
	Header
	line, signature, packed []byte
}

// Neither can fail with these options. They are made on first use, since most sites have no hub.
var (
	packer = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20))
		return encoder
	})
	unpacker = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxUnpacked))
		return decoder
	})
)

// Seal makes a frame of a body.
func (id Identity) Seal(h Header, body []byte) ([]byte, error) {
	packed := packer().EncodeAll(body, nil)
	sum := sha256.Sum256(packed)
	h.Lineage, h.Length, h.Sum = id.Lineage, len(packed), sum[:]
	header, err := json.Marshal(h)
	if err != nil {
		return nil, err
	}
	line := append([]byte(magic+version), header...)
	signature, err := id.sign(line)
	return fmt.Appendf(nil, "%s\n%s\n%s", line, base64.StdEncoding.EncodeToString(signature), packed), err
}

func bad(format string, args ...any) error { return fault.New(http.StatusBadRequest, format, args...) }

var (
	errCut     = bad("The bundle ends early. If it is still being copied, wait; otherwise copy it again.")
	errDamaged = bad("The bundle is damaged. Copy it again.")
)

// Frames reads a bundle. An error is the last thing that it yields.
func Frames(r io.Reader) iter.Seq2[*Frame, error] {
	return func(yield func(*Frame, error) bool) {
		in := bufio.NewReaderSize(r, maxLine)
		for first := true; ; first = false {
			if _, err := in.Peek(1); errors.Is(err, io.EOF) && !first {
				return
			}
			frame, err := readFrame(in, first)
			if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
				err = errCut
			}
			if !yield(frame, err) || err != nil {
				return
			}
		}
	}
}

func readFrame(in *bufio.Reader, first bool) (f *Frame, err error) {
	if start, _ := in.Peek(len(magic + version)); !bytes.HasPrefix([]byte(magic+version), start) {
		switch {
		case bytes.HasPrefix(start, []byte(magic)):
			return nil, bad("A newer Deskhand made this bundle. Upgrade this one.")
		case first:
			return nil, bad("This is not a Deskhand bundle.")
		}
		return nil, errDamaged
	}
	var lines [2][]byte
	for i := range lines {
		line, err := in.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			return nil, errDamaged
		} else if err != nil {
			return nil, err
		}
		lines[i] = bytes.Clone(line[:len(line)-1])
	}
	f = &Frame{line: lines[0]}
	f.signature, err = base64.StdEncoding.AppendDecode(nil, lines[1])
	if err != nil || json.Unmarshal(f.line[len(magic+version):], &f.Header) != nil || f.Length < 0 || f.Length > MaxPacked {
		return nil, errDamaged
	}
	if f.packed, err = io.ReadAll(io.LimitReader(in, int64(f.Length))); err != nil || len(f.packed) < f.Length {
		return nil, errors.Join(err, io.ErrUnexpectedEOF)
	}
	if sum := sha256.Sum256(f.packed); !bytes.Equal(sum[:], f.Sum) {
		return nil, errDamaged
	}
	return f, nil
}

// Open returns the body of a frame that the pinned key, or a successor, has signed. The frame's own key is the one to pin from then on.
func (f *Frame) Open(pinned string) ([]byte, error) {
	if err := f.Lineage.vouches(pinned, f.line, f.signature); err != nil {
		return nil, err
	}
	return Unpack(f.packed)
}

// Packed is the frame's body as it came, for [Unpack] to read later.
func (f *Frame) Packed() []byte { return f.packed }

// Unpack decompresses a body, up to the limit.
func Unpack(packed []byte) ([]byte, error) {
	body, err := unpacker().DecodeAll(packed, nil)
	if errors.Is(err, zstd.ErrDecoderSizeExceeded) || errors.Is(err, zstd.ErrWindowSizeExceeded) {
		return nil, fault.New(http.StatusRequestEntityTooLarge, "A part of the bundle unpacks to more than %d MB.", maxUnpacked>>20)
	} else if err != nil {
		return nil, errDamaged
	}
	return body, nil
}
