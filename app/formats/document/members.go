package document

import (
	"context"
	"errors"
	"strings"

	"deskhand/app/formats"
)

// Limits on the files inside a file, all together.
const (
	maxDepth       = 3
	maxMembers     = 1000
	maxMembersText = 64 << 20
)

var (
	errTooDeep = errors.New("lies inside too many other files; attach it by itself")
	errTooMany = errors.New("is past the limit for one attachment; attach it by itself")
)

func (r *reading) archive(ctx context.Context, doc *Document, data []byte) error {
	files, err := r.unpacker.Unzip(data)
	if err != nil {
		return err
	}
	if len(files) == 0 {
		doc.remark("The archive holds no files.")
	}
	return r.addMembers(ctx, doc, files)
}

// addMembers writes each file under its name. One that cannot be read becomes a note.
func (r *reading) addMembers(ctx context.Context, doc *Document, files []formats.File) error {
	r.depth++
	defer func() { r.depth-- }()
	var blocks []string
	for _, file := range files {
		name := oneLine(file.Name)
		member, err := r.member(ctx, file)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case isSandboxError(err):
			return err
		case err != nil:
			doc.note("%s was not read: it %v.", name, err)
		default:
			blocks = append(blocks, heading(r.depth, "File: "+name), strings.TrimRight(member.Text, "\n"))
		}
		doc.Partial = doc.Partial || member.Partial
		for _, note := range member.Notes {
			doc.remark("%s: %s", name, note)
		}
	}
	doc.add(blocks...)
	return nil
}

func (r *reading) member(ctx context.Context, file formats.File) (Document, error) {
	if r.depth > maxDepth {
		return Document{}, errTooDeep
	}
	before := r.textBytes
	if r.members++; r.members > maxMembers || before > maxMembersText {
		return Document{}, errTooMany
	}
	doc, err := r.read(ctx, file.Name, file.Data)
	r.textBytes = before + len(doc.Text)
	return doc, err
}
