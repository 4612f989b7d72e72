package watchers

import (
	"context"
	"encoding/json/jsontext"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
	"github.com/tidwall/gjson"

	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/formats/text"
)

const mostText = 1 << 20

// sight is what one look saw.
type sight struct {
	text string
	// figure is what a threshold is held against, where that is not the text.
	figure string
	label  label.Label
}

func (s *Watchers) read(ctx context.Context, m *people.Member, w *Watcher) (seen sight, err error) {
	switch source := w.Source; source.Kind {
	case "web":
		seen.text, err = s.Library.PageText(ctx, source.URL)
	case "json":
		var data []byte
		if data, err = s.Library.Download(ctx, source.URL); err == nil {
			seen.text, err = valueAt(data, source.Path)
		}
	case "search":
		seen, err = s.search(ctx, m, source.Query)
	default:
		var n int64
		n, err = s.count(m, w)
		seen.text = strconv.FormatInt(n, 10)
	}
	if len(seen.text) > mostText {
		return sight{}, fault.Conflict("It has more than 1 MB of text. Watch a smaller page, or one value of it.")
	}
	seen.text, seen.label = strings.ToValidUTF8(seen.text, "\uFFFD"), seen.label.Join(label.Label{Level: w.Level})
	return seen, err
}

// search gives the passages as text, and the number of their documents as the figure.
func (s *Watchers) search(ctx context.Context, m *people.Member, words string) (sight, error) {
	passages, carried, err := s.Library.Matches(ctx, m, words)
	var all strings.Builder
	documents := map[store.ID]bool{}
	for _, p := range passages {
		if !documents[p.Document] {
			fmt.Fprintf(&all, "# %s (%s)\n", p.Title, p.Source)
		}
		documents[p.Document] = true
		fmt.Fprintln(&all, p.Text)
	}
	return sight{strings.TrimSpace(all.String()), strconv.Itoa(len(documents)), carried}, err
}

var (
	indexed = regexp.MustCompile(`\[(\d+)\]`)
	// plainNumber keeps the exponent small, since comparing decimals writes them out in full.
	plainNumber = regexp.MustCompile(`^[-+]?\d{1,100}(\.\d{1,100})?([eE][-+]?\d{1,3})?$`)
)

func parseNumber(text string) (decimal.Decimal, bool) {
	if !plainNumber.MatchString(text) {
		return decimal.Zero, false
	}
	number, err := decimal.NewFromString(text)
	return number, err == nil
}

// valueAt gives a value in one spelling, so that another order of members, or 1.50 for 1.5, is no change.
func valueAt(data []byte, path string) (string, error) {
	answer, err := text.Decode(data)
	if err != nil || !jsontext.Value(answer).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
		return "", fault.Conflict("The answer is not JSON.")
	}
	value := gjson.Parse(answer)
	steps := strings.FieldsFunc(indexed.ReplaceAllString(path, ".$1"), func(r rune) bool { return r == '.' })
	for i, step := range steps {
		if i == 0 && step == "$" {
			continue
		}
		if value = value.Get(gjson.Escape(step)); !value.Exists() {
			return "", fault.Conflict("The answer has nothing at %s.", strings.Join(steps[:i+1], "."))
		}
	}
	if value.Type == gjson.String {
		return strings.TrimSpace(value.Str), nil
	}
	if number, ok := parseNumber(value.Raw); ok {
		return number.String(), nil
	}
	if len(value.Raw) > mostText || depth(value.Raw) > deepest {
		return "", fault.Conflict("The value is too large or too deep. Give a longer path.")
	}
	tidy := jsontext.Value(stringOrNumber.ReplaceAllStringFunc(value.Raw, func(token string) string {
		if number, ok := parseNumber(token); ok {
			return number.String()
		}
		return token
	}))
	err = tidy.Format(jsontext.ReorderRawObjects(true), jsontext.WithIndent(" "), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return string(tidy), err
}

var stringOrNumber = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*`)

// deepest bounds how much indenting can swell a value.
const deepest = 64

func depth(value string) (most int) {
	tokens := jsontext.NewDecoder(strings.NewReader(value), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for _, err := tokens.ReadToken(); err == nil; _, err = tokens.ReadToken() {
		most = max(most, tokens.StackDepth())
	}
	return most
}
