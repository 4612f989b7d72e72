package smtp

import (
	"bytes"
	"encoding/base64"
	"net/mail"
	"slices"
	"strings"
	"time"

	"github.com/gabriel-vasile/mimetype"
	"github.com/jhillyerd/enmime/v2"

	"deskhand/app/formats"
)

// Message is a plain-text e-mail that a program wrote.
type Message struct {
	// Key makes the Message-ID. A repeat has the same one, by which mail systems drop it.
	Key  string
	From mail.Address
	// To all get the message, or none does.
	To []mail.Address
	// ReplyTo also gets the bounces, where the server lets it.
	ReplyTo mail.Address
	// References are the ids of the thread so far, oldest first and without angle brackets.
	References []string
	// Answers marks a reply to somebody's message, as RFC 3834 asks.
	Answers       bool
	Subject, Text string
	Date          time.Time
	Calendar      *Calendar
	Attachments   []formats.File
}

// Calendar is an iCalendar object that mail programs show as an invitation (RFC 6047).
type Calendar struct {
	// Method is the object's own, such as REQUEST or CANCEL.
	Method string
	Data   []byte
}

func (m Message) domain() string { return m.From.Address[strings.LastIndex(m.From.Address, "@")+1:] }

func (m Message) encode() ([]byte, error) {
	root := m.body()
	head, err := enmime.Builder().From(m.From.Name, m.From.Address).ToAddrs(m.To).Subject(literal(m.Subject)).Date(m.Date).Build()
	if err != nil {
		return nil, err
	}
	root.Header = head.Header
	root.Header.Set("Message-ID", "<"+m.Key+"@"+m.domain()+">")
	root.Header.Set("Auto-Submitted", "auto-generated") // out-of-office replies stay away
	if m.Answers {
		root.Header.Set("Auto-Submitted", "auto-replied")
	}
	if m.ReplyTo.Address != "" {
		root.Header.Set("Reply-To", m.ReplyTo.String())
	}
	if n := len(m.References); n > 0 {
		root.Header.Set("In-Reply-To", "<"+m.References[n-1]+">")
		root.Header.Set("References", "<"+strings.Join(m.References, "> <")+">")
	}
	var data bytes.Buffer
	err = root.Encode(&data)
	return data.Bytes(), err
}

// body names each encoding, since unencoded text may have no long line and does not keep a file's line ends.
func (m Message) body() *enmime.Part {
	root := enmime.NewPart("text/plain")
	root.Content, root.Charset, root.ContentTransferEncoding = []byte(m.Text), "utf-8", "quoted-printable"
	wrap := func(kind string) {
		inner := root
		root = enmime.NewPart(kind)
		root.AddChild(inner)
	}
	if m.Calendar != nil {
		wrap("multipart/alternative")
		part := enmime.NewPart("text/calendar")
		part.Content, part.Charset, part.ContentTransferEncoding = m.Calendar.Data, "utf-8", "base64"
		part.ContentTypeParams = map[string]string{"method": m.Calendar.Method}
		root.AddChild(part)
	}
	if len(m.Attachments) > 0 {
		wrap("multipart/mixed")
	}
	for _, file := range m.Attachments {
		kind, _, _ := strings.Cut(mimetype.Detect(file.Data).String(), ";")
		if strings.HasPrefix(kind, "message/") || strings.HasPrefix(kind, "multipart/") {
			kind = "application/octet-stream" // those may not be encoded
		}
		part := enmime.NewPart(kind)
		part.Content, part.FileName, part.Disposition, part.ContentTransferEncoding = file.Data, file.Name, "attachment", "base64"
		root.AddChild(part)
	}
	return root
}

// literal makes one line of a header's text. What looks like an encoded word is encoded, or the reader would decode it.
func literal(text string) string {
	if text = strings.Join(strings.Fields(text), " "); !strings.Contains(text, "=?") {
		return text
	}
	const lettersPerWord = 11 // of up to four bytes each, in a word of at most 75
	var words []string
	for letters := range slices.Chunk([]rune(text), lettersPerWord) {
		words = append(words, "=?utf-8?b?"+base64.StdEncoding.EncodeToString([]byte(string(letters)))+"?=")
	}
	return strings.Join(words, " ")
}
