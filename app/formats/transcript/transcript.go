// Package transcript makes plain talk of captions (WebVTT and SubRip), so that a model's context holds words and not timings.
package transcript

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// paragraphSeconds is how long one speaker goes on before the time is given again.
const paragraphSeconds = 120

var (
	timing = regexp.MustCompile(`^(?:(\d{1,3}):)?(\d{1,2}):(\d{1,2})(?:[.,:]\d{1,3})?\s*-->\s*\d[\d:.,]*(?:\s+\w+:\S+)*$`)
	// aside begins a block of WebVTT that nobody said.
	aside  = regexp.MustCompile(`^(?:WEBVTT|NOTE)(?:\s|$)|^(?:STYLE|REGION)$`)
	voice  = regexp.MustCompile(`<v(?:\.[^\s>]*)?\s+([^>]+)>`)
	markup = regexp.MustCompile(`(?i)</?(?:[biucv]|ruby|rt)(?:\.[^\s>]*)?>|</?(?:font|lang)\b[^>]*>|<\d[\d:.]*>|\{\\an\d\}`)
	number = regexp.MustCompile(`^\d+$`)
)

// Tidy gives captions as paragraphs that begin with their time and speaker. Any other text is only trimmed.
func Tidy(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\u00A0", " "), "\n") // as captions have that were copied from a page
	for i := range lines {
		lines[i] = strings.TrimSpace(strings.TrimPrefix(lines[i], "\uFEFF"))
	}
	isVTT := strings.HasPrefix(strings.TrimSpace(text), "WEBVTT")
	if !isVTT && !slices.ContainsFunc(lines, isTiming) {
		return strings.TrimSpace(text)
	}
	dropNames(lines)
	var t talk
	for i, skipping := 0, false; i < len(lines); i++ {
		switch line := lines[i]; {
		case isTiming(line):
			t.now, t.timed, skipping = secondsOf(line), true, false
		case line == "":
			skipping = false
		case skipping || (isVTT || !t.timed) && (i == 0 || lines[i-1] == "") && aside.MatchString(line):
			skipping = true
		default:
			t.add(line)
		}
	}
	return strings.TrimSpace(t.String())
}

func isTiming(line string) bool { return strings.Contains(line, "-->") && timing.MatchString(line) }

func secondsOf(line string) (seconds int) {
	for _, part := range timing.FindStringSubmatch(line)[1:] {
		n, _ := strconv.Atoi(part) // the hours may be left out
		seconds = seconds*60 + n
	}
	return seconds
}

// dropNames blanks the line that names or numbers each cue: one that stands alone right above the timing or,
// where the first cue has a number, the number before it however that is spaced.
func dropNames(lines []string) {
	last, numbered, first := -1, false, true
	for i, line := range lines {
		if isTiming(line) {
			isNumber := last >= 0 && number.MatchString(lines[last])
			numbered, first = numbered || first && isNumber, false
			if numbered && isNumber || last == i-1 && last > 0 && lines[last-1] == "" && !isTiming(lines[last]) {
				lines[last] = ""
			}
		}
		if line != "" {
			last = i
		}
	}
}

// talk gathers paragraphs.
type talk struct {
	strings.Builder
	speaker    string
	now, began int
	// timed is set from the first cue on, and voiced from the first that tags its speaker. A colon then names nobody.
	timed, voiced, open bool
	// named is set while the line names its speaker. Words that only follow such a line are put in nobody's mouth.
	named bool
	// closed is set after a line that ends its speaker's tag.
	closed bool
}

func (t *talk) add(line string) {
	if !t.timed {
		t.WriteString(line + "\n")
		return
	}
	speaker, from := t.speaker, 0
	if t.closed && !voice.MatchString(line) {
		speaker = ""
	}
	t.closed = strings.HasSuffix(line, "</v>")
	for _, tag := range voice.FindAllStringSubmatchIndex(line, -1) {
		t.say(speaker, line[from:tag[0]])
		speaker, from, t.voiced = strings.TrimSpace(html.UnescapeString(line[tag[2]:tag[3]])), tag[1], true
	}
	// A name can be anything that people type into a call. One that is missed would put the next words in its mouth.
	name, words, found := strings.Cut(line[from:], ": ")
	if t.named = found && !t.voiced; t.named {
		t.say(plain(name), words)
	} else {
		t.say(speaker, line[from:])
	}
}

func plain(words string) string {
	if strings.ContainsAny(words, "<{") {
		words = markup.ReplaceAllString(words, "")
	}
	return strings.TrimSpace(html.UnescapeString(words))
}

func (t *talk) say(speaker, words string) {
	words = plain(words)
	if words != "" && (!t.open || speaker != t.speaker || t.now-t.began >= paragraphSeconds) || speaker != t.speaker {
		fmt.Fprintf(&t.Builder, "\n[%02d:%02d:%02d]", t.now/3600, t.now/60%60, t.now%60)
		if t.speaker, t.began, t.open = speaker, t.now, true; speaker != "" && (t.voiced || t.named) {
			t.WriteString(" " + speaker + ":")
		}
	}
	if words != "" {
		t.WriteString(" " + words)
	}
}
