package dlp

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gabriel-vasile/mimetype"

	"deskhand/app/core/task"
	"deskhand/app/formats"
	"deskhand/app/formats/document"
	"deskhand/app/formats/identifier"
	"deskhand/app/formats/text"
)

// search looks for identifiers in all that one call would send.
type search struct {
	reader document.Reader
	// doubted is what has right check digits, and stands where an order number would.
	kinds, found, doubted identifier.Kind
	unsure                map[suspect]bool
	recipients            []string
	// unread says what could not be searched.
	unread string
}

type suspect struct {
	kind identifier.Kind
	key  string
}

func (s *search) text(text string) {
	for _, m := range (&identifier.Finder{Kinds: s.kinds}).Find(text) {
		if slices.ContainsFunc(s.recipients, m.Is) {
			continue
		}
		if m.Unsure {
			s.unsure[suspect{m.Kind, m.Key()}] = true
			alone := (&identifier.Finder{Kinds: m.Kind & (identifier.CPF | identifier.CNPJ | identifier.Card)}).Find(m.Text)
			if len(alone) > 0 && !alone[0].Unsure {
				s.doubted |= m.Kind
			}
		} else {
			s.found |= m.Kind
		}
	}
}

var (
	// encodedTwice is how a percent sign looks in an address that stands inside another.
	encodedTwice = regexp.MustCompile(`%(?:25)+`)
	encodedRun   = regexp.MustCompile(`[A-Za-z0-9+/_-]{14}(?:[A-Za-z0-9+/_-]|\r?\n)*`)
	fromURLSafe  = strings.NewReplacer("-", "+", "_", "/")
)

// shortestFile is far more than a key or a digest, whose random bytes may begin as some format does.
const shortestFile = 100

// sent searches JSON or an address: whole, where a name says what its value is, and then each value in each of its encodings.
func (s *search) sent(ctx context.Context, raw string) {
	s.text(raw)
	mapJSON(raw, func(value string) string {
		if strings.ContainsAny(value, `%+\&`) {
			single := encodedTwice.ReplaceAllLiteralString(value, "%")
			s.text(single)
			s.text(strings.ReplaceAll(single, "+", " "))
		}
		for _, run := range encodedRun.FindAllString(value, -1) {
			data, _ := base64.RawStdEncoding.DecodeString(fromURLSafe.Replace(run)) // what decodes before an error still counts
			if len(data) >= shortestFile && !utf8.Valid(data) && !mimetype.Detect(data).Is("application/octet-stream") {
				s.file(ctx, "The encoded file", data)
			} else {
				s.text(string(data))
			}
		}
		return value
	})
}

func (s *search) file(ctx context.Context, name string, data []byte) {
	s.text(name)
	if source, err := text.Decode(data); err == nil || len(data) == 0 {
		s.text(source) // with what a page or a message does not show
		if len(data) == 0 {
			return
		}
	}
	doc, err := s.reader.Read(ctx, name, data, document.Options{})
	if err == nil && doc.Partial && (doc.Format == formats.DOCX || doc.Format == formats.PPTX) {
		doc, err = s.reader.Read(ctx, name, data, document.Options{ForceOCR: true})
	}
	if err == nil && doc.Partial {
		err = errors.New("was read only in part: " + strings.Join(doc.Notes, " "))
	}
	if s.text(doc.Text); err != nil {
		s.unread = fmt.Sprintf("%s %v", name, err)
	}
}

// settle counts what passes for an order number or a bare figure, if the task was given it as an identifier.
func (s *search) settle(j *task.Journal) {
	finder := identifier.Finder{Kinds: s.kinds}
	for i := 0; i < len(j.Entries) && len(s.unsure) > 0 && s.found == 0; i++ {
		for _, m := range finder.Find(j.Entries[i].Text) {
			if !m.Unsure && s.unsure[suspect{m.Kind, m.Key()}] {
				s.found |= m.Kind
			}
		}
	}
}
