package document

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"deskhand/app/formats/text"
)

const (
	listLevels    = 9
	maxListNumber = 32767
	maxLabelBytes = 100
)

// lists works out the numbers of a DOCX's paragraphs. The file does not store them, and contracts refer to them.
type lists map[string]*list

type list struct {
	levels [listLevels]*etree.Element
	// restarts holds the numbers that levels go back to when this list first uses them.
	restarts map[int]int
	// counts is shared by the lists of one definition, which continue each other. It lacks levels that have not begun.
	counts map[int]int
}

func newLists(numbering *etree.Element, styles map[string]*etree.Element) lists {
	definitions, instances := byAttribute(numbering, "abstractNum", "abstractNumId"), byAttribute(numbering, "num", "numId")
	all, counts := lists{}, map[*etree.Element]map[int]int{}
	for id, instance := range instances {
		definition := definitions[value(instance, "abstractNumId")]
		if style := styles[value(definition, "numStyleLink")]; style != nil {
			definition = definitions[value(instances[value(style, "pPr", "numPr", "numId")], "abstractNumId")]
		}
		if counts[definition] == nil {
			counts[definition] = map[int]int{}
		}
		l := &list{restarts: map[int]int{}, counts: counts[definition]}
		for _, level := range append(descendants(definition, "lvl"), descendants(instance, "lvl")...) {
			l.levels[integer(attribute(level, "ilvl"), 0, listLevels-1)] = level
		}
		for _, restart := range descendants(instance, "startOverride") {
			l.restarts[integer(attribute(restart.Parent(), "ilvl"), 0, listLevels-1)] = integer(value(restart), 0, maxListNumber)
		}
		all[id] = l
	}
	return all
}

// next counts a paragraph and returns its label, such as "4.2", "Art. 7º" or "-".
func (all lists) next(id string, level int) string {
	l := all[id]
	if l == nil || l.levels[level] == nil {
		return ""
	}
	for i, definition := range l.levels {
		_, begun := l.counts[i]
		switch {
		case i > level && value(definition, "lvlRestart") != "0":
			delete(l.counts, i)
		case i <= level && !begun:
			l.counts[i] = integer(value(definition, "start"), 0, maxListNumber)
		case i == level:
			l.counts[i]++
		}
		if start, restarts := l.restarts[i]; restarts && i <= level {
			l.counts[i] = start
			delete(l.restarts, i)
		}
	}
	if value(l.levels[level], "numFmt") == "bullet" {
		return "-"
	}
	label := text.Prefix(value(l.levels[level], "lvlText"), maxLabelBytes)
	for i, definition := range l.levels[:level+1] {
		style := value(definition, "numFmt")
		if isOn(child(l.levels[level], "isLgl")) {
			style = "decimal"
		}
		label = strings.ReplaceAll(label, "%"+strconv.Itoa(i+1), numeral(style, l.counts[i]))
	}
	return strings.TrimSpace(label)
}

// numeral writes a number in one of Word's styles. Those that depend on the language come out in digits.
func numeral(style string, n int) string {
	const largestInLetters = 780
	switch {
	case style == "none":
		return ""
	case style == "decimalZero":
		return fmt.Sprintf("%02d", n)
	case n < 1 || n > largestInLetters:
	case style == "upperLetter":
		return strings.Repeat(string(rune('A'+(n-1)%26)), (n-1)/26+1)
	case style == "upperRoman":
		digit := func(d int, one, five, ten string) string {
			return strings.NewReplacer("I", one, "V", five, "X", ten).Replace(strings.Split(",I,II,III,IV,V,VI,VII,VIII,IX", ",")[d%10])
		}
		return digit(n/100, "C", "D", "M") + digit(n/10, "X", "L", "C") + digit(n, "I", "V", "X")
	case strings.HasPrefix(style, "lower"):
		return strings.ToLower(numeral("upper"+strings.TrimPrefix(style, "lower"), n))
	}
	return strconv.Itoa(n)
}

// slideNumber writes a number in one of PowerPoint's schemes, such as alphaLcParenR.
func slideNumber(scheme string, n int) string {
	styles := map[string]string{"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman", "romanUc": "upperRoman"}
	_, parentheses, _ := strings.Cut(scheme, "Paren")
	pattern := cmp.Or(map[string]string{"R": "%s)", "Both": "(%s)"}[parentheses], "%s.")
	return fmt.Sprintf(pattern, numeral(styles[text.Prefix(scheme, len("alphaLc"))], n))
}
