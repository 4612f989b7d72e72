package fields

import (
	"regexp"
	"slices"
	"strings"

	"deskhand/app/formats/text"
)

// Source is a document's text.
type Source struct {
	Pages []string `json:"pages"`
	// FirstPage is the number of its first page in the file, from 1.
	FirstPage int `json:"first_page"`
	// Blurred are the words that OCR was not sure of.
	Blurred []string `json:"-"`
	Partial bool     `json:"-"`
	// Notes say what was not read, and what was read by OCR.
	Notes []string `json:"-"`
}

const longestLine = 1500

var hardSpaces = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\u2009", " ")

// Tidy gives a page plain spaces, and breaks its very long lines, since a line is the least that a model is asked about.
func Tidy(page string) string {
	var wrapped strings.Builder
	for line := range strings.Lines(hardSpaces.Replace(page)) {
		for len(line) > longestLine {
			head := text.Head(line, longestLine)
			wrapped.WriteString(head + "\n")
			line = line[len(head):]
		}
		wrapped.WriteString(line)
	}
	return wrapped.String()
}

// document is a source that has been laid out for a form.
type document struct {
	*sheet
	Source
	form            *Form
	fields, columns []*sought
	candidates      map[*sought][]candidate
	habits          map[string]habit
	optionPatterns  map[string][]*regexp.Regexp
	namesBuyer      bool
}

func (form *Form) open(source Source) *document {
	d := &document{
		sheet: layOut(source.Pages, source.FirstPage), Source: source, form: form, fields: seek(form.Fields, concepts), columns: seek(form.Lines, columnConcepts),
		candidates: map[*sought][]candidate{}, optionPatterns: map[string][]*regexp.Regexp{},
	}
	d.habits = map[string]habit{
		Date:  d.habitOf(Date, habit{form.DateOrder == "day_first", form.DateOrder == "month_first"}),
		Money: d.habitOf(Money, habit{form.Decimal == "point", form.Decimal == "comma"}),
	}
	for _, s := range slices.Concat(d.fields, d.columns) {
		for _, option := range s.Options {
			d.optionPatterns[s.Name] = append(d.optionPatterns[s.Name], optionPattern(option))
		}
	}
	d.namesBuyer = slices.ContainsFunc(d.lines, func(l *line) bool {
		return slices.ContainsFunc(l.cells, func(c *cell) bool { return c.party == buyer && !c.labelsCode() })
	})
	return d
}

// labelsCode reports whether a cell labels only a number, as in "Customer: 4411", which does not show where the customer's name is.
func (c *cell) labelsCode() bool {
	_, value, _ := strings.Cut(c.text(), ":")
	if value == "" && c.index+1 < len(c.line.cells) {
		value = c.line.cells[c.index+1].text()
	}
	return hasDigit(value) && len(phraseOf(value)) == 0 && !strings.ContainsAny(value, "./")
}

// candidatesOf lists everything in the document that a field could be.
func (d *document) candidatesOf(s *sought) []candidate {
	all, known := d.candidates[s]
	for i := 0; i < len(d.lines) && !known; i++ {
		for _, c := range d.candidatesIn(s, d.lines[i]) {
			all = append(all, d.weigh(s, c))
		}
	}
	if !known {
		contest(s, all)
	}
	d.candidates[s] = all
	return all
}

// Split tells apart the documents of a scan: one begins on a page that is numbered 1, or that has another document's number.
func (form *Form) Split(file Source) (parts []Source) {
	if len(file.Pages) < 2 {
		return []Source{file}
	}
	d, numbers, begins := form.open(file), map[int]string{}, map[int]bool{}
	known := d.fields
	// What has a total has a number too, whether or not the form takes it.
	if slices.ContainsFunc(known, func(s *sought) bool { return s.concept == grandTotal }) {
		known = slices.Concat(known, seek([]Field{{Name: "invoice", Label: "number", Type: Text}}, concepts))
	}
	if i := slices.IndexFunc(known, func(s *sought) bool { return s.isNumber() || s.Identifies && s.Type == Text && s.party == nobody }); i >= 0 {
		for _, c := range slices.Backward(d.candidatesOf(known[i])) {
			if c.fit == exact && !c.spare && !known[i].runsOn(&c) {
				numbers[c.line.page] = keyOf(&known[i].Field, c.values[0])
			}
		}
	}
	for _, l := range d.lines {
		begins[l.page] = begins[l.page] || firstPage.MatchString(l.text)
	}
	current := ""
	for i, page := range file.Pages {
		number := file.FirstPage + i
		another := begins[number] || numbers[number] != "" && current != "" && numbers[number] != current
		if i == 0 || another && strings.TrimSpace(strings.Join(parts[len(parts)-1].Pages, "")) != "" {
			parts, current = append(parts, Source{FirstPage: number, Blurred: file.Blurred, Partial: file.Partial}), ""
		}
		last := &parts[len(parts)-1]
		last.Pages = append(last.Pages, page)
		if current == "" {
			current = numbers[number]
		}
	}
	return parts
}
