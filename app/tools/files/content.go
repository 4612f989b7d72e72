package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/zip"
	"golang.org/x/sync/errgroup"

	"deskhand/app/core/content"
	"deskhand/app/core/file"
	"deskhand/app/core/store"
	"deskhand/app/formats"
	"deskhand/app/formats/document"
)

const (
	readAtOnce = 4
	// mostPartsBytes bounds what is unpacked of one Office file's parts.
	mostPartsBytes = 256 << 20
)

// Search looks for people in files of any format.
type Search struct {
	*Texts
	DB *store.Store
}

// Content is tasks' files, in every version, which live under folder. What a search had to parse or OCR is kept with them.
func (s Search) Content(folder string) content.Kind {
	return content.Kind{
		Name: "file", Tables: []string{"held_files"}, TaskTables: []string{"files", "file_texts"}, Folders: []string{folder}, Find: s.find,
		Export: func(_ context.Context, item content.Item, put content.Put) error {
			versions, err := s.Files.Versions(item.Task)
			for i := 0; err == nil && i < len(versions); i++ {
				var data []byte
				if data, err = s.Files.Bytes(&versions[i]); err == nil {
					err = put(fmt.Sprintf("files/v%d/%s", versions[i].Version, versions[i].Name), data)
				}
			}
			return err
		},
		Purge: func(ctx context.Context) error {
			s.mu.Lock()
			s.recent = nil
			s.mu.Unlock()
			return s.Files.Sweep(ctx)
		},
	}
}

func (s Search) find(ctx context.Context, person *content.Person, found func(content.Item)) error {
	var matched sync.Map
	reading, ctx := errgroup.WithContext(ctx)
	reading.SetLimit(readAtOnce)
	err := s.Files.Every(func(f *file.Stored) error {
		reading.Go(func() error {
			if _, known := matched.Load(f.Task); known {
				return nil
			}
			data, err := s.Files.Bytes(&f.File)
			if errors.Is(err, fs.ErrNotExist) { // it has just been erased
				return nil
			} else if err != nil {
				return err
			}
			mentions, read, err := s.Mentions(ctx, person, f.Task, f.Name, data)
			if mentions {
				matched.Store(f.Task, true)
			}
			if mentions || !read {
				found(content.Item{Task: f.Task, Unread: !mentions})
			}
			return err
		})
		return ctx.Err()
	})
	return errors.Join(reading.Wait(), err)
}

var (
	typed  = []formats.Format{formats.Text, formats.CSV, formats.JSON, formats.Markdown, formats.XML, formats.HTML}
	office = []formats.Format{formats.DOCX, formats.PPTX, formats.XLSX, formats.ODS}
)

// Mentions is a [content.Mentions].
func (s Search) Mentions(ctx context.Context, person *content.Person, task store.ID, name string, data []byte) (mentions, read bool, err error) {
	format, _ := formats.Detect(name, data) // an unknown one is still searched as bytes
	isTyped := slices.Contains(typed, format)
	switch {
	case person.InAny(name), isTyped && person.In(data), !isTyped && person.InBytes(data):
		return true, true, nil
	case len(data) == 0, isTyped && format != formats.HTML && isASCII(data):
		return false, true, nil
	case isTyped || task == 0:
		text, read := s.extract(ctx, format, name, data)
		return person.InAny(text), read, ctx.Err()
	}
	sum := file.Sum(data)
	kept, err := store.One(s.DB, store.Column[string], `SELECT text FROM file_texts WHERE task = ? AND sha256 = ?`, task, sum)
	if kept != nil || err != nil {
		return err == nil && person.InAny(*kept), true, err
	}
	text, read := s.extract(ctx, format, name, data)
	if read && s.DB.Reserve.Room(len(text)) == nil {
		err = s.DB.Write(func(tx *store.Tx) error {
			return tx.Exec(`REPLACE INTO file_texts (task, sha256, text) SELECT id, ?, ? FROM tasks WHERE id = ? AND state -> 'erased' IS NULL`, sum, text, task)
		})
	}
	return person.InAny(text), read, errors.Join(err, ctx.Err())
}

func isASCII(data []byte) bool {
	return !slices.ContainsFunc(data, func(c byte) bool { return c > 127 })
}

// extract gives all the text that can be had. read is false when some of the file was passed over.
func (s Search) extract(ctx context.Context, format formats.Format, name string, data []byte) (text string, read bool) {
	isOffice := slices.Contains(office, format)
	doc, err := s.Reader.Read(ctx, name, data, document.Options{ForceOCR: isOffice})
	if isOffice {
		return doc.Text + partsOf(data), err == nil
	}
	return doc.Text, err == nil && !slices.ContainsFunc(doc.Notes, func(note string) bool { return strings.Contains(note, "not read") })
}

var tags = regexp.MustCompile(`(<[^>]*>)+`)

// partsOf gives what an Office file holds that no reader of it sees: comments, hidden text, charts' data and its authors.
func partsOf(data []byte) string {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return ""
	}
	var all bytes.Buffer
	left := int64(mostPartsBytes)
	for _, member := range archive.File {
		if !strings.HasSuffix(member.Name, ".xml") || strings.Contains(member.Name, "worksheets/") {
			continue
		}
		if part, err := member.Open(); err == nil {
			xml, _ := io.ReadAll(io.LimitReader(part, left)) // what a damaged part gave still counts
			left -= int64(len(xml))
			all.Write(tags.ReplaceAll(xml, []byte("\n")))
			part.Close()
		}
	}
	return all.String()
}
