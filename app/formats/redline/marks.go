package redline

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

// A model reads a DOCX or a page as Markdown, and so quotes marks that are not in the file.

var (
	linkMark  = regexp.MustCompile(`\[([^\[\]]*)\]\(([^()\s]*)\)| \(((?:https?|mailto):[^()\s]*)\)`)
	noteMark  = regexp.MustCompile(`(?m)^\[\^e?\d+\]: |\[\^[ec]?\d+\]`)
	styleMark = regexp.MustCompile(`~~|\*\*|\^([-−+]?\d)|\\([[:punct:]])`)
	boldMark  = regexp.MustCompile(`\*\*([^*\s](?:[^*]*[^*\s])?)\*\*`)
	cellMark  = regexp.MustCompile(`\s*\|(?:\s*\|(?:-{3}\|)+)?(?:\s*\n\|)?\s*`)
	labelMark = regexp.MustCompile(`(?m)^[ \t]*(?:#{1,6} +)?(?:(?:[-*•]|\d{1,2}(?:\.\d{1,2})+\.?|\(?(?:\d{1,3}|[a-zA-Z]|[ivxlIVXL]+)[.)])[ \t]+)?`)
	counter   = regexp.MustCompile(`\w+`)

	lineEnds = regexp.MustCompile(`[\r\n]+`)
)

// withoutMarks takes out links' addresses, notes' numbers, styles and tables' rules, which the change must then leave alone.
func withoutMarks(c Change) (Change, error) {
	fixed := func(s string) (marks []string) {
		for _, link := range linkMark.FindAllStringSubmatch(s, -1) {
			marks = append(marks, link[2]+link[3])
		}
		return append(marks, noteMark.FindAllString(s, -1)...)
	}
	known := fixed(c.Before)
	switch {
	case slices.ContainsFunc(fixed(c.After), func(mark string) bool { return !slices.Contains(known, mark) }):
		return c, errors.New("would add or change a link's address or a note; only words can be changed")
	case strings.Count(c.Before, "|") != strings.Count(c.After, "|"):
		return c, errors.New("would add or remove a table's cells; only the words in them can be changed")
	}
	bare := func(s string) string {
		s = noteMark.ReplaceAllString(s, "")
		return cellMark.ReplaceAllString(styleMark.ReplaceAllString(linkMark.ReplaceAllString(s, "$1"), "$1$2"), wall)
	}
	c.Before, c.After = bare(c.Before), bare(c.After)
	return c, nil
}

// withoutLabels takes out what headings and list items begin with, since the file numbers those by itself.
// A new line loses only a label like the passage's own, so that one which begins with an amount keeps it.
func withoutLabels(c Change) (Change, error) {
	shape := func(label string) string { return counter.ReplaceAllString(strings.TrimSpace(label), "1") }
	first, next := labelMark.FindString(c.Before), labelMark.FindString(c.After)
	if shape(first) != "" && shape(next) == shape(first) && strings.TrimSpace(next) != strings.TrimSpace(first) {
		return c, errNotFound // a number that changes would be in the text
	}
	shapes := map[string]bool{}
	c.Before = labelMark.ReplaceAllStringFunc(c.Before, func(label string) string {
		shapes[shape(label)] = true
		return ""
	})
	c.After = labelMark.ReplaceAllStringFunc(c.After, func(label string) string {
		if shapes[shape(label)] {
			return ""
		}
		return label
	})
	return c, nil
}
