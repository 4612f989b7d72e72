package document

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"
)

// field is an open field: an instruction, which is not shown, and then its result.
type field struct {
	instruction string
	inResult    bool
}

var linkField = regexp.MustCompile(`^\s*HYPERLINK\s+"([^"]+)"`)

var characters = map[string]string{"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}

// symbols holds the characters of symbol fonts that carry meaning in forms and specifications.
var symbols = map[string]string{
	"Wingdings A8": "☐", "Wingdings 6F": "☐", "Wingdings 71": "☐", "Wingdings FE": "☒", "Wingdings FD": "☒", "Wingdings 78": "☒",
	"Wingdings FC": "✓", "Wingdings FB": "✗", "Wingdings E0": "→", "Wingdings 2 A3": "☐", "Wingdings 2 52": "☒", "Wingdings 2 54": "☒",
	"Symbol 2D": "-", "Symbol A3": "≤", "Symbol B3": "≥", "Symbol B1": "±", "Symbol B4": "×", "Symbol B0": "°", "Symbol B9": "≠",
	"Symbol 6D": "μ", "Symbol 57": "Ω", "Symbol 44": "Δ", "Symbol 61": "α", "Symbol 62": "β", "Symbol B7": "•", "Symbol AE": "→",
}

// formulas writes the parts of an equation in one line.
var formulas = map[string][2]string{"num": {"(", ")"}, "den": {"/(", ")"}, "sup": {"^(", ")"}, "sub": {"_(", ")"}, "rad": {"√(", ")"}, "d": {"(", ")"}}

func (s *story) inline(parent *etree.Element) string {
	var out strings.Builder
	for _, e := range content(parent) {
		out.WriteString(s.piece(e))
	}
	return out.String()
}

func (s *story) piece(e *etree.Element) string {
	if graphic, is := s.graphic(e); is {
		s.floating = append(s.floating, graphic)
		return ""
	}
	switch e.Tag {
	case "pPr", "rPr", "rt":
		return ""
	case "t":
		// A field inside an instruction has a result that is not shown either.
		if slices.ContainsFunc(s.fields, func(f field) bool { return !f.inResult }) {
			return ""
		}
		return e.Text()
	case "r":
		return s.run(e)
	case "sym":
		code := strings.ToUpper(attribute(e, "char"))
		return cmp.Or(symbols[attribute(e, "font")+" "+code[max(0, len(code)-2):]], "\uFFFD")
	case "hyperlink":
		return link(s.inline(e), s.target(e, "id"))
	case "fldChar", "instrText":
		return s.field(e)
	case "txbxContent":
		s.floating = append(s.floating, (&story{part: s.part, wordFile: s.wordFile, inCell: s.inCell}).text(e))
		return ""
	}
	for _, citation := range citations {
		if kind, is := strings.CutSuffix(e.Tag, "Reference"); is && kind == citation.kind {
			s.cited[kind] = append(s.cited[kind], attribute(e, "id"))
			return citationMark(citation.prefix, len(s.cited[kind]))
		}
	}
	if isGone(e) {
		return ""
	}
	text, around := characters[e.Tag]+s.inline(e), formulas[e.Tag]
	if text == "" {
		return ""
	}
	return around[0] + text + around[1]
}

func citationMark(prefix string, n int) string { return "[^" + prefix + strconv.Itoa(n) + "]" }

func (s *story) run(e *etree.Element) string {
	text, style := s.inline(e), child(e, "rPr")
	switch {
	case isOn(child(style, "vanish")) && child(e, "t") != nil:
		s.office.doc.note("Hidden text was left out.")
		return ""
	case isOn(child(style, "strike")) || isOn(child(style, "dstrike")):
		return struck(text)
	case value(style, "vertAlign") == "superscript":
		return raised(text)
	}
	return text
}

// field follows a field's marks, and returns what its result does not hold: a form's choice, or a link's address.
func (s *story) field(e *etree.Element) string {
	mark := attribute(e, "fldCharType")
	if mark == "begin" {
		s.fields = append(s.fields, field{})
		return formChoice(child(e, "ffData"))
	}
	if len(s.fields) == 0 {
		return ""
	}
	open := &s.fields[len(s.fields)-1]
	switch mark {
	case "separate":
		open.inResult = true
	case "end":
		s.fields = s.fields[:len(s.fields)-1]
		if address := linkField.FindStringSubmatch(open.instruction); address != nil {
			return " (" + address[1] + ")"
		}
	default:
		open.instruction += e.Text()
	}
	return ""
}

func formChoice(form *etree.Element) string {
	if box := child(form, "checkBox"); box != nil {
		if isOn(cmp.Or(child(box, "checked"), child(box, "default"))) {
			return "☒"
		}
		return "☐"
	}
	if entries := descendants(form, "listEntry"); len(entries) > 0 {
		return value(entries[integer(cmp.Or(value(form, "ddList", "result"), value(form, "ddList", "default")), 0, len(entries)-1)])
	}
	return ""
}
