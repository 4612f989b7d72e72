package redline

import (
	"strings"

	"deskhand/app/formats/text"
)

// plain is a text file, with its own encoding and line ends.
type plain struct {
	saved    string
	encoding text.Encoding
	lineEnds *strings.Replacer
	// listed is set where commas part its values.
	listed bool
}

func openPlain(data []byte) (*plain, error) {
	saved, encoding, err := text.AsSaved(data)
	end, both := "\n", strings.Count(saved, "\r\n")
	if feeds, returns := strings.Count(saved, "\n")-both, strings.Count(saved, "\r")-both; both > max(feeds, returns) {
		end = "\r\n"
	} else if returns > feeds {
		end = "\r"
	}
	return &plain{saved: saved, encoding: encoding, lineEnds: strings.NewReplacer("\r\n", end, "\r", end, "\n", end)}, err
}

func (p *plain) text() string          { return p.saved }
func (p *plain) spell(s string) string { return p.lineEnds.Replace(s) }
func (*plain) partAt(int) string       { return "" }
func (*plain) alike(_, _ int) bool     { return true }

func (p *plain) apply(edits []edit, _ Signature) ([]byte, error) {
	var out strings.Builder
	at := 0
	for _, e := range edits {
		out.WriteString(p.saved[at:e.start] + e.insert)
		at = e.end
	}
	return p.encoding.Encode(out.String() + p.saved[at:])
}
