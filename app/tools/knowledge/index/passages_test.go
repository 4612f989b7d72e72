package index_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/formats"
	"deskhand/app/formats/document"
	"deskhand/app/tools/knowledge/index"
)

func TestPassagesFollowHeadingsAndPages(t *testing.T) {
	const text = "Preface\n\n# Handbook\n\n## Leave\n\nTwenty days.\n#1 rule\n\n#### Carry-over\n```sh\n# a comment\n```\n## Empty\n## Pay\nMonthly.\n"
	for _, saved := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
		passages := index.Split(document.Document{Text: saved})
		for i := range passages {
			passages[i].Text = strings.ReplaceAll(passages[i].Text, "\r", "")
		}
		assert.Equal(t, []index.Passage{
			{Text: "Preface"},
			{Heading: "Handbook › Leave", Text: "Twenty days.\n#1 rule"},
			{Heading: "Handbook › Leave › Carry-over", Text: "```sh\n# a comment\n```"},
			{Heading: "Handbook › Empty", Text: "Empty"},
			{Heading: "Handbook › Pay", Text: "Monthly."},
		}, passages)
	}
	pages := []string{"# of days\n20", "", "Last"}
	assert.Equal(t, []index.Passage{{Page: 1, Text: pages[0]}, {Page: 3, Text: "Last"}}, index.Split(document.Document{Format: formats.PDF, Pages: pages}))
	assert.Equal(t, []index.Passage{{Heading: "of days", Page: 1, Text: "20"}, {Page: 3, Text: "Last"}}, index.Split(document.Document{Format: formats.PPTX, Pages: pages}))
}

func TestEveryPassageOfALongTableHasItsHeadAndWholeRows(t *testing.T) {
	const head = "| City | Daily limit |\n| --- | --- |\n"
	rows := ""
	for i := range 500 {
		rows += fmt.Sprintf("| St. Town %d. North | %d |\n", i, i)
	}
	passages, kept := index.Split(document.Document{Text: head + rows}), ""
	require.Greater(t, len(passages), 5)
	for _, passage := range passages {
		own, headed := strings.CutPrefix(passage.Text, head)
		assert.True(t, headed && len(passage.Text) <= index.MaxPassage, passage.Text)
		kept += own + "\n"
	}
	assert.Equal(t, rows, kept)
}

func TestEveryPassageOfALongCSVHasItsHeader(t *testing.T) {
	const head = "city,hotel_limit\n"
	rows, kept := "# of nights,2\n"+strings.Repeat("St. Town. North,331\n", 400), ""
	for _, passage := range index.Split(document.Document{Format: formats.CSV, Text: head + rows}) {
		own, headed := strings.CutPrefix(passage.Text, head)
		assert.True(t, headed && passage.Heading == "", passage.Text)
		kept += own + "\n"
	}
	assert.Equal(t, rows, kept)
}

func TestSplittingLosesAndReordersNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	bare := func(text string) string { return strings.Join(strings.Fields(text), "") }
	for range 300 {
		// Each section's heading names it, so that its text can be put together again.
		var doc document.Document
		var want []index.Passage
		for page := range 1 + random.IntN(3) {
			var text strings.Builder
			for section := range random.IntN(4) {
				pieces := []string{"word", "ação", "e\u0301", "合同", "。", ". ", " ", "\n", "\n\n", "\r\n", "\t", "\u00a0", "\n   ", "| 1 |", strings.Repeat("\u0301", 40), strings.Repeat(" ", 300)}
				random.Shuffle(len(pieces), func(i, j int) { pieces[i], pieces[j] = pieces[j], pieces[i] })
				pieces = pieces[:1+random.IntN(len(pieces))]
				body := []byte("x")
				for range random.IntN(1500) {
					body = append(body, pieces[random.IntN(len(pieces))]...)
				}
				fmt.Fprintf(&text, "## Part %d\n%s\n", section, body)
				want = append(want, index.Passage{Heading: fmt.Sprint("Part ", section), Page: page + 1, Text: bare(string(body))})
			}
			doc.Pages = append(doc.Pages, text.String())
		}
		var got []index.Passage
		for _, p := range index.Split(doc) {
			require.True(t, bare(p.Text) != "" && len(p.Text) <= index.MaxPassage && utf8.ValidString(p.Text), "%q", p.Text)
			if last := len(got) - 1; last >= 0 && got[last].Heading == p.Heading && got[last].Page == p.Page {
				got[last].Text += bare(p.Text)
			} else {
				got = append(got, index.Passage{Heading: p.Heading, Page: p.Page, Text: bare(p.Text)})
			}
		}
		require.Equal(t, want, got)
	}
}
