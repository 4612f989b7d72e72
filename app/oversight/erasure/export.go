package erasure

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path"

	"github.com/klauspost/compress/zip"

	"deskhand/app/core/api"
	"deskhand/app/core/content"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// contents is an export's list of what it holds, and of what it does not.
type contents struct {
	Request  store.ID   `json:"request"`
	Items    []exported `json:"items"`
	Withheld int        `json:"withheld_from_the_exporter"`
}

type exported struct {
	Match
	Folder string `json:"folder,omitempty"`
}

func (x *Eraser) export(ctx context.Context, m *people.Member, in *api.ByID) (*api.Stream, error) {
	r, err := requestOf(x.DB, in.Key.ID)
	if err != nil {
		return nil, err
	}
	if r.Status != found && r.Status != waiting {
		return nil, fault.Conflict("A request can be exported after its search, and until it is decided. Its status is %s.", r.Status)
	}
	person, err := x.personOf(r)
	if err == nil {
		err = x.DB.Write(func(tx *store.Tx) error { return x.audit(tx, r, m.ID, "exported", "") })
	}
	if err != nil {
		return nil, err
	}
	return api.Streamed(ctx, "subject-request-"+r.ID.String()+".zip", "application/zip", func(w io.Writer) error {
		return x.write(ctx, zip.NewWriter(w), m, r, person)
	})
}

func (x *Eraser) write(ctx context.Context, archive *zip.Writer, member *people.Member, r *Request, person *content.Person) error {
	under := func(folder string) content.Put {
		return func(name string, data []byte) error {
			file, err := archive.CreateHeader(&zip.FileHeader{Name: path.Join(folder, path.Clean("/" + name)[1:]), Method: zip.Deflate, Modified: x.Now()})
			if err == nil {
				_, err = file.Write(data)
			}
			return err
		}
	}
	list := contents{Request: r.ID, Items: []exported{}}
	err := x.eachPage(r.ID, "", func(page []match) error {
		for i := range page {
			m := &page[i]
			shown, err := x.show(x.Access.Directory.Members.ByID(member.ID), m)
			item := exported{Match: shown}
			switch {
			case err != nil || ctx.Err() != nil:
				return cmp.Or(err, ctx.Err())
			case m.outcome == kept:
				continue
			case shown.Kind == hidden:
				list.Withheld++
				continue
			case m.outcome != unread && (shown.Link != "" || shown.Title != ""):
				item.Folder = fmt.Sprintf("%s-%s", m.kind, cmp.Or(m.Task, m.id))
				if err := x.put(ctx, m, person, under(item.Folder)); err != nil {
					return err
				}
			}
			list.Items = append(list.Items, item)
		}
		return nil
	})
	if err != nil {
		return err
	}
	data, err := json.MarshalIndent(list, "", "  ")
	return cmp.Or(err, under("")("contents.json", data), archive.Close())
}

// put has every kind write its part of a task, and its own kind any other item.
func (x *Eraser) put(ctx context.Context, m *match, person *content.Person, put content.Put) (err error) {
	for _, kind := range x.Content.All() {
		switch {
		case err != nil, m.Task == 0 && kind.Name != m.kind:
		case m.Task == 0 && kind.Extract != nil:
			err = kind.Extract(ctx, person, m.Key, put)
		case kind.Export != nil:
			err = kind.Export(ctx, m.Item, put)
		}
	}
	return err
}
