package knowledge

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
	"deskhand/app/core/task"
	"deskhand/app/formats/document"
	"deskhand/app/tools/knowledge/index"
)

// What other features read through the knowledge base, under its rules.

const mostMatches = 200

func (l *Library) download(ctx context.Context, address string) (name string, data []byte, err error) {
	kind, _ := l.kind("web")
	item, _, err := kind.Open(Config{}, nil).(web).fetch(ctx, visit{address: address}, "")
	if err == nil && item.Refused != "" {
		err = errors.New(item.Refused)
	}
	if err == nil {
		data, err = item.Read(ctx)
	}
	if err != nil {
		return "", nil, fault.Conflict("The address %v.", err)
	}
	return item.Name, data, nil
}

// Download gets what an address holds, as a web source would.
func (l *Library) Download(ctx context.Context, address string) ([]byte, error) {
	_, data, err := l.download(ctx, address)
	return data, err
}

var markdownLink = regexp.MustCompile(`!?\[((?:\\.|[^\[\]\\])*)\]\((?:[^()\n]|\([^()\n]*\))*\)`)

// PageText gives the words of a page or a document on the web. Where its links lead is left out, since that can differ on each visit.
func (l *Library) PageText(ctx context.Context, address string) (string, error) {
	name, data, err := l.download(ctx, address)
	if err != nil {
		return "", err
	}
	if err := l.parsing.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer l.parsing.Release(1)
	doc, err := l.Reader.Read(ctx, name, data, document.Options{})
	if err != nil {
		return "", fault.Conflict("The page %s.", strings.TrimSuffix(err.Error(), " and attach that"))
	}
	// Twice, for a picture inside a link.
	text := strings.TrimSpace(markdownLink.ReplaceAllString(markdownLink.ReplaceAllString(doc.Text, "$1"), "$1"))
	if text == "" {
		return "", fault.Conflict("The page has no text.")
	}
	return text, nil
}

// Matches gives the passages that match some words well and that a member may read, with their label.
// The answer changes only with the documents: it is in their order, and does not hang on an embedding model being up.
func (l *Library) Matches(ctx context.Context, m *people.Member, words string) (passages []task.Passage, carried label.Label, err error) {
	if err := l.follow(ctx); err != nil {
		return nil, carried, err
	}
	s := &search{Query: index.Query{Words: words, Limit: mostMatches}, askers: []*people.Member{m}}
	hits, err := l.find(ctx, s, l.searchable(s))
	slices.SortFunc(hits, func(a, b hit) int { return cmp.Or(cmp.Compare(a.document, b.document), cmp.Compare(a.id, b.id)) })
	for _, h := range hits {
		if h.answers {
			passages, carried = append(passages, l.show(h)), carried.Join(h.label())
		}
	}
	return passages, carried, err
}
