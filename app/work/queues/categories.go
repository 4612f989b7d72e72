package queues

import (
	"slices"
	"strings"
	"unicode"

	"deskhand/app/core/config"
)

// shortest is the length up to which a keyword matches only a whole word: "it" is not in "item", and "invoice" is in "invoices".
const shortest = 3

// plain is a text's words without case and accents, with a space on both sides of each.
// In a script that has no spaces, each character is a word.
func plain(text string) string {
	var spaced strings.Builder
	for _, r := range config.Fold(text) {
		switch {
		case r >= 0xE00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai):
			spaced.WriteString(" " + string(r) + " ")
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			spaced.WriteRune(r)
		case !unicode.Is(unicode.Cf, r): // such as a soft hyphen
			spaced.WriteByte(' ')
		}
	}
	return " " + strings.Join(strings.Fields(spaced.String()), " ") + " "
}

func (q *Queue) named(name string) *Category {
	folded := config.Fold(strings.TrimSpace(name))
	if i := slices.IndexFunc(q.Categories, func(c Category) bool { return config.Fold(c.Name) == folded }); i >= 0 {
		return &q.Categories[i]
	}
	return nil
}

// categoryOf picks the category with the most keywords in a request. One in the title counts twice, and a tie goes to the first.
func (q *Queue) categoryOf(title, body string) *Category {
	best, most := q.named(q.Default), 0
	title, body = plain(title), plain(body)
	for i, c := range q.Categories {
		score := 0
		for _, keyword := range c.Keywords {
			if keyword = plain(keyword); len([]rune(keyword)) > shortest+2 {
				keyword = strings.TrimSuffix(keyword, " ")
			}
			if strings.Contains(title, keyword) {
				score += 2
			} else if strings.Contains(body, keyword) {
				score++
			}
		}
		if score > most {
			best, most = &q.Categories[i], score
		}
	}
	if best == nil {
		return &Category{}
	}
	return best
}
