//go:build ollama

package eval

import (
	"fmt"
	"html"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/formats/document"
	"deskhand/sandboxes/container"
)

var (
	markdownComment = regexp.MustCompile(`(?s)<!--.*?-->`)
	anyWord         = regexp.MustCompile(`[\pL\pN]+`)
)

// overlap counts the words of two texts, those that they share, and the most of those that come in the same order.
type overlap struct{ expected, read, shared, inOrder int }

func (o overlap) String() string {
	share := func(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
	return fmt.Sprintf("recall %.3f  precision %.3f  order %.3f  words %5d",
		share(o.shared, o.expected), share(o.shared, o.read), share(o.inOrder, o.shared), o.expected)
}

func compareWords(expectedText, readText string) overlap {
	words := func(markdown string) []string {
		return anyWord.FindAllString(strings.ToLower(html.UnescapeString(markdownComment.ReplaceAllString(markdown, " "))), -1)
	}
	expected, read := words(expectedText), words(readText)
	o, unmatched := overlap{expected: len(expected), read: len(read)}, map[string]int{}
	for _, word := range read {
		unmatched[word]++
	}
	// longest[i] is the longest subsequence common to the expected words so far and the first i words read.
	longest := make([]int, len(read)+1)
	for _, word := range expected {
		if unmatched[word]--; unmatched[word] >= 0 {
			o.shared++
		}
		diagonal := 0
		for i, other := range read {
			if word == other {
				diagonal++
			}
			diagonal, longest[i+1] = longest[i+1], max(diagonal, longest[i], longest[i+1])
		}
	}
	o.inOrder = longest[len(read)]
	return o
}

// TestEvalDocuments compares the words read from public documents with what two other converters made of them.
func TestEvalDocuments(t *testing.T) {
	data := os.Getenv("DESKHAND_DATA")
	if data == "" {
		t.Skip("set DESKHAND_DATA to the folder that holds the documents-* sets")
	}
	sets, _ := filepath.Glob(filepath.Join(data, "documents-*"))
	require.NotEmpty(t, sets, "%s holds no documents-* set", data)
	reader := document.Reader{Programs: container.New(container.FromEnvironment())}
	for _, set := range sets {
		var all overlap
		require.NoError(t, filepath.WalkDir(set, func(path string, _ fs.DirEntry, err error) error {
			expected, missing := os.ReadFile(path + ".expected.md")
			if err != nil || missing != nil {
				return err
			}
			content, err := os.ReadFile(path)
			began := time.Now()
			doc, refusal := reader.Read(t.Context(), path, content, document.Options{})
			took := time.Since(began).Round(time.Millisecond)
			assert.NoError(t, refusal, path)
			o := compareWords(string(expected), doc.Text)
			all = overlap{all.expected + o.expected, all.read + o.read, all.shared + o.shared, all.inOrder + o.inOrder}
			fmt.Printf("%v  %7v  %s\n", o, took, filepath.Base(path))
			return err
		}))
		assert.Positive(t, all.expected, "%s holds no expected text", set)
		fmt.Printf("%v  all of %s\n\n", all, filepath.Base(set))
	}
}
