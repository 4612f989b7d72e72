package smtp

import (
	"bytes"
	"net/mail"
	"strings"
	"time"

	"github.com/jhillyerd/enmime/v2"
)

// Message is a plain-text e-mail that a program wrote.
type Message struct {
	// Key makes the Message-ID. A repeat has the same one, by which mail systems drop it.
	Key           string
	From, To      mail.Address
	Subject, Text string
	Date          time.Time
}

func (m Message) domain() string { return m.From.Address[strings.LastIndex(m.From.Address, "@")+1:] }

func (m Message) encode() ([]byte, error) {
	root, err := enmime.Builder().From(m.From.Name, m.From.Address).To(m.To.Name, m.To.Address).Subject(m.Subject).Date(m.Date).
		Header("Message-ID", "<"+m.Key+"@"+m.domain()+">").
		Header("Auto-Submitted", "auto-generated"). // out-of-office replies stay away
		Text([]byte(m.Text)).Build()
	if err != nil {
		return nil, err
	}
	var data bytes.Buffer
	err = root.Encode(&data)
	return data.Bytes(), err
}
