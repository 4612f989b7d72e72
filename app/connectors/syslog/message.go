package syslog

import (
	"fmt"
	"strings"
	"time"
)

// priority is the facility "log audit" at the severity "informational".
const priority = 13*8 + 6

// MaxText keeps a message within the 8,096 bytes that rsyslog takes by default, which is a little under what RFC 5425 recommends.
const MaxText = 7600

// Message is one event. Text must be ASCII: other text needs a byte order mark, which many parsers take for content.
type Message struct {
	At              time.Time
	Host, App, Kind string
	Text            []byte
}

// frame is the message as RFC 5424 writes it, after its length as RFC 5425 does.
func (m Message) frame() []byte {
	at := "-"
	if !m.At.IsZero() {
		at = m.At.UTC().Format("2006-01-02T15:04:05.000Z")
	}
	header := fmt.Sprintf("<%d>1 %s %s %s - %s - ", priority, at, field(m.Host, 255), field(m.App, 48), field(m.Kind, 32))
	return fmt.Appendf(nil, "%d %s%s", len(header)+len(m.Text), header, m.Text)
}

// field keeps to what is safe in a header, and in the file names that receivers make of one.
func field(text string, longest int) string {
	text = strings.Map(func(r rune) rune {
		if r == '.' || r == '_' || r >= '0' && r <= '9' || r >= 'A' && r <= 'Z' || r >= 'a' && r <= 'z' {
			return r
		}
		return '-'
	}, strings.TrimLeft(text, "."))
	if text == "" {
		return "-"
	}
	return text[:min(len(text), longest)]
}
