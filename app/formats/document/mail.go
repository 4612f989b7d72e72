package document

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"strings"

	"github.com/jhillyerd/enmime/v2"

	"deskhand/app/formats"
	"deskhand/app/formats/text"
)

// MailParser reads e-mail. Its own guess at a character set would overrule the declared one, and text.Decode judges the undeclared better.
var MailParser = enmime.NewParser(enmime.DisableCharacterDetection(true), enmime.MinCharsetDetectRunes(math.MaxInt),
	enmime.MaxMIMEParts(maxMembers), enmime.SetReadPartErrorPolicy(enmime.AllowCorruptTextPartErrorPolicy))

func (r *reading) mail(ctx context.Context, doc *Document, data []byte) error {
	root, err := MailParser.ReadParts(bytes.NewReader(bytes.TrimPrefix(data, []byte("\uFEFF"))))
	if err != nil {
		return formats.ErrDamaged
	}
	var headers []string
	for _, name := range []string{"From", "To", "Cc", "Bcc", "Reply-To", "Date", "Subject"} {
		for _, raw := range root.Header.Values(name) {
			decoded, _ := text.Decode([]byte(raw))
			headers = append(headers, name+": "+oneLine(enmime.DecodeRFC2047(cmp.Or(decoded, raw))))
		}
	}
	doc.add(strings.Join(headers, "\n"))
	return r.addMembers(ctx, doc, addBody(doc, root))
}

var bodyReaders = map[string]func([]byte) (string, error){"": text.Decode, "text/plain": text.Decode, "text/html": readHTML}

// addBody writes the text of a message's part, and returns the files in it.
func addBody(doc *Document, part *enmime.Part) (files []formats.File) {
	for _, problem := range part.Errors {
		if problem.Severe || problem.Name == enmime.ErrorMissingBoundary {
			doc.note("The message is damaged or cut short, so some of it may be missing.")
		}
	}
	// Of a text's alternative forms the HTML is read, because it keeps the tables.
	skipPlain := part.ContentType == "multipart/alternative" && hasHTMLBody(part)
	for inner := part.FirstChild; inner != nil; inner = inner.NextSibling {
		if !skipPlain || inner.ContentType != "text/plain" {
			files = append(files, addBody(doc, inner)...)
		}
	}
	if part.FirstChild != nil || len(part.Content) == 0 {
		return files
	}
	if decode := bodyReaders[part.ContentType]; decode != nil && isBody(part) {
		if body, err := decode(part.Content); err == nil {
			doc.add(strings.TrimSpace(body))
			return nil
		}
	}
	name := cmp.Or(part.FileName, "attachment")
	if part.ContentType == "message/rfc822" {
		name = strings.TrimSuffix(name, ".eml") + ".eml"
	}
	return []formats.File{{Name: name, Data: part.Content}}
}

func isBody(part *enmime.Part) bool { return part.FileName == "" && part.Disposition != "attachment" }

func hasHTMLBody(part *enmime.Part) bool {
	for inner := part.FirstChild; inner != nil; inner = inner.NextSibling {
		if hasHTMLBody(inner) {
			return true
		}
	}
	return isBody(part) && part.ContentType == "text/html" && len(bytes.TrimSpace(part.Content)) > 0
}
