// Package letter reads an e-mail that came in: who or what wrote it, what it answers, and what in it is new.
package letter

import (
	"bytes"
	"cmp"
	"mime"
	"net/mail"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/jhillyerd/enmime/v2"

	"deskhand/app/formats"
	"deskhand/app/formats/document"
	"deskhand/app/formats/text"
)

// Letter is one e-mail.
type Letter struct {
	Kind Kind
	// ID and References have no angle brackets.
	ID         string
	References []string
	// From is in lower case, and empty unless the letter names exactly one sender.
	From string
	// Forged is set when the receiving server found that the sender's domain did not send it.
	Forged        bool
	Subject, Text string
	Date          time.Time
	Files         []formats.File
	// Problem is why a bounce says that delivery failed.
	Problem string
}

// largestLogo is the size up to which a picture inside the text is taken for part of a signature.
const largestLogo = 32 << 10

var (
	messageID   = regexp.MustCompile(`<([!-;=?-~]{1,250})>`)
	failedDMARC = regexp.MustCompile(`(?i)\bdmarc\s*=\s*fail\b`)
)

// Read parses a whole message.
func Read(data []byte) (*Letter, error) {
	envelope, err := parse(data)
	if err != nil {
		return nil, formats.ErrDamaged
	}
	l := &Letter{
		Subject: strings.Join(strings.Fields(readable(envelope.GetHeader("Subject"))), " "),
		Text:    strings.TrimSpace(strings.ReplaceAll(readable(envelope.Text), "\r\n", "\n")),
		Forged:  failedDMARC.MatchString(envelope.GetHeader("Authentication-Results")), // the first is the last server's
	}
	l.Date, _ = envelope.Date() // zero without one
	if own := ids(envelope.GetHeader("Message-ID")); len(own) > 0 {
		l.ID = own[0]
	}
	l.References = ids(envelope.GetHeader("References") + envelope.GetHeader("In-Reply-To"))
	if from, err := envelope.AddressList("From"); err == nil && len(from) == 1 && len(envelope.GetHeaderValues("From")) == 1 {
		l.From = strings.ToLower(from[0].Address)
	}
	for _, part := range slices.Concat(envelope.Attachments, envelope.Inlines, envelope.OtherParts) {
		logo := part.ContentID != "" && strings.HasPrefix(part.ContentType, "image/") && len(part.Content) <= largestLogo
		if part.ContentType == "message/rfc822" {
			part.FileName = cmp.Or(strings.TrimSuffix(part.FileName, ".eml"), "message") + ".eml"
		}
		if !logo && (part.FileName != "" || part.Disposition == "attachment") {
			l.Files = append(l.Files, formats.File{Name: readable(part.FileName), Data: part.Content})
		}
	}
	l.sort(envelope)
	return l, nil
}

// parse takes what names no type for plain text in no particular character set. The parser would drop such a part,
// and read such a message as Windows-1252.
func parse(data []byte) (*enmime.Envelope, error) {
	if bytes.HasPrefix(data, []byte("From ")) { // a mailbox file's own line
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	if message, err := mail.ReadMessage(bytes.NewReader(data)); err == nil && message.Header.Get("Content-Type") == "" {
		data = append([]byte("Content-Type: text/plain\r\n"), data...)
	}
	root, err := document.MailParser.ReadParts(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	for _, part := range root.DepthMatchAll(func(part *enmime.Part) bool { return part.ContentType == "" }) {
		disposition, parameters, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition")) // none is the text itself
		part.ContentType, part.Disposition, part.FileName = "text/plain", disposition, parameters["filename"]
	}
	return document.MailParser.EnvelopeFromPart(root)
}

func readable(raw string) string {
	decoded, err := text.Decode([]byte(raw))
	if err != nil {
		return strings.ToValidUTF8(raw, "\uFFFD")
	}
	return decoded
}

func ids(header string) (found []string) {
	for _, match := range messageID.FindAllStringSubmatch(header, -1) {
		found = append(found, match[1])
	}
	return found
}

// report is the machine-readable part of a delivery notice, or nil.
func report(envelope *enmime.Envelope) *enmime.Part {
	return envelope.Root.BreadthMatchFirst(func(part *enmime.Part) bool { return strings.HasSuffix(part.ContentType, "delivery-status") })
}
