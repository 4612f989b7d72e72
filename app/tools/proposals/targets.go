package proposals

import (
	"context"
	"regexp"
	"strings"

	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
	"deskhand/app/tools/knowledge"
)

// inLibrary takes the link that a search shows, too.
var inLibrary = regexp.MustCompile(`^(?:kb: *)?\S*/knowledge/documents/(\d+)$|^kb:(.*)$`)

func (p *Proposals) open(ctx context.Context, call tool.Call, address string) (*target, error) {
	address = strings.TrimSpace(address)
	found := inLibrary.FindStringSubmatch(address)
	if found == nil {
		return p.openFile(call, strings.TrimPrefix(address, "file:"))
	}
	var id store.ID
	if id.UnmarshalText([]byte(strings.TrimSpace(found[1]+found[2]))) != nil {
		return nil, fault.Invalid("document", "after kb: comes the number at the end of the document's link, as in kb:12")
	}
	return p.openDocument(ctx, call, id)
}

func (p *Proposals) openFile(call tool.Call, name string) (*target, error) {
	f, err := p.Texts.Find(call, name)
	if refusal := fault.Public(err); refusal != nil {
		return nil, fault.Invalid("document", "%s", refusal.Message)
	} else if err != nil {
		return nil, err
	}
	t := &target{Content: file.Content{Name: f.Name}, address: "file:" + f.Name, title: f.Name, version: f.SHA256}
	t.replace = func(_ context.Context, _ string, data []byte) (tool.Result, error) {
		next := file.Content{Name: f.Name, Data: data, Level: f.Level}
		_, err := next.Check()
		return tool.Result{Files: []file.Content{next}, Keep: func(e *task.Edit) error {
			// The new version is there by now, and no other may have come between.
			later, err := store.Value[int](e.Tx, `SELECT count(*) FROM files WHERE task = ? AND name = ? AND version > ?`, e.ID, f.Name, f.Version)
			switch {
			case err != nil:
				return err
			case later == 0:
				return fault.Conflict("The new version could not be saved, so nothing was applied.")
			case later > 1:
				return knowledge.ErrChanged
			}
			return nil
		}}, err
	}
	t.Data, err = p.Texts.Files.Bytes(f)
	return t, err
}

func (p *Proposals) openDocument(ctx context.Context, call tool.Call, id store.ID) (*target, error) {
	h, err := p.Library.Hold(call, id)
	if err != nil {
		return nil, err
	}
	t := &target{
		Content: file.Content{Name: h.Name, Data: h.Data}, address: "kb:" + id.String(), title: h.Title, link: h.Link, source: h.Source.Name,
		version: h.Version, label: h.Label, kept: h.Kept, reads: func(m *people.Member) bool { return p.Library.Reads(m, h) },
	}
	switch origin := p.origins[h.Source.Kind]; {
	case h.Uploaded():
		t.replace = func(ctx context.Context, approver string, data []byte) (tool.Result, error) {
			write, err := p.Library.Amend(ctx, h, approver, data)
			return tool.Result{Keep: func(e *task.Edit) error { return write(e.Tx) }}, err
		}
	case origin != nil:
		t.Content, t.version, err = origin.Fetch(ctx, h)
		t.replace = func(ctx context.Context, _ string, data []byte) (tool.Result, error) {
			return tool.Result{}, origin.Replace(ctx, h, t.version, data)
		}
	default:
		err = fault.Invalid("document", "is copied from a %s source, which is only read. Tell the person what to change there, or ask them to attach the file", h.Source.Kind)
	}
	return t, err
}
