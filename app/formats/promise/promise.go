// Package promise finds what a writer commits to do by a date, in English and in Portuguese.
package promise

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"deskhand/app/formats/text"
)

// Promise is a sentence and the last day that it allows, as a midnight in UTC.
type Promise struct {
	Words string
	Day   time.Time
}

// Order is how a site reads 03/04.
type Order int

// With Either, the nearer of two days that are still to come counts.
const (
	Either Order = iota
	DayFirst
	MonthFirst
)

// Reader knows the day on which a text was written, as a midnight in UTC.
type Reader struct {
	Today    time.Time
	Order    Order
	Business func(time.Time) bool
}

const (
	mostPromises = 12
	longestWords = 300
	searched     = 20_000
	// nearby is how far before a date words bear on it.
	nearby = 200
)

var (
	sentenceEnd = regexp.MustCompile(`[.!?]+(?:\s+|$)|\n\s*\n|\n\s*[-*•] `)
	// shortened are the full stops that end no sentence.
	shortened = regexp.MustCompile(`(?i)\b(jan|feb|fev|aug|sept?|oct|nov|dec|dez|mr|mrs|sr|sra)\. `)
	clauseEnd = regexp.MustCompile(`[,;]\s|\b(?:but|mas|porem)\b`)
	accents   = regexp.MustCompile(`\p{Mn}`)

	deadline = regexp.MustCompile(`\b(?:by|before|not? later than|ate|antes d[eoa]|no maximo)\s+(?:(?:the|this|o|a|esta|essa|dia|eod|cob|end of day|\d\d?(?:h|:\d\d|\s?[ap]m)(?: de| on)?),?\s+)*$`)
	onDay    = regexp.MustCompile(`\b(?:on|for|em|no|para|dia)\s+$`)
	commits  = regexp.MustCompile(`\b(?:will|shall|going to|promise|scheduled|vou|vamos|vai|irei|sera|serao|prometo|agendad[oa]|programad[oa]|` +
		`pago|pagamos|envio|enviamos|mando|entrego|transfiro|deposito|faco|\w{2,}[aei]re(?:i|mos)|farei|faremos)\b|\w'll\b`)
	// noPromise is a refusal, a request, an absence, a greeting or the past.
	noPromise = regexp.MustCompile(`\b(?:not|cannot|unable|never|nao|nunca|impossivel|please|kindly|favor|need|preciso|precisamos|you (?:must|should)|` +
		`away|out of (?:the )?office|vacation|holiday|ferias|ausente|closed|valid|valid[oa]|was|were|is due|foi|foram|vencia|venceu|see you)\b|n't\b|^\s*ate (?:amanha|hoje)\W*$`)
	// reassures has a refusal's or a request's words, and is neither.
	reassures = regexp.MustCompile(`\b(?:please (?:note|be advised|be assured|rest assured)|do(?:n't| not) worry|not a problem|not later|nao se preocupem?|nao tem problema)\b`)
	// openingHours stand in many signatures.
	openingHours = regexp.MustCompile(`\b(?:segunda|monday)(?:[- ]feira)? ?(?:a|ate|to|through|-|–) ?(?:quinta|sexta|sabado|domingo|(?:thurs|fri|satur|sun)day)\b`)
	lastOne      = regexp.MustCompile(`\b(?:last|past|since|dated|desde|ultim[ao])(?: (?:the|o|a|dia))* $`)
	// done holds the words between the last thing that has been done and a date.
	done       = regexp.MustCompile(`^.*\b(?:(?:i|we)(?: have|'ve)?(?: already)? (?:paid|sent)|paguei|enviei|mandei|fiz|ja (?:esta pago|pagamos|enviamos))\b(.*)$`)
	goesOn     = regexp.MustCompile(`[,;]|\b(?:and|but|e|mas)\b`)
	portuguese = regexp.MustCompile(`\b(?:ate|dia|em|de|vou|vamos|pago)\b`)
)

// Find returns the promises in a text, one for each day that has not passed.
func (r Reader) Find(written string) (found []Promise) {
	written = shortened.ReplaceAllString(text.Prefix(written, searched), "$1 ")
	start := 0
	for _, end := range append(sentenceEnd.FindAllStringIndex(written, -1), []int{len(written), len(written)}) {
		sentence := strings.Join(strings.Fields(written[start:end[1]]), " ")
		if start = end[1]; strings.HasSuffix(sentence, "?") {
			continue
		}
		for _, day := range r.promised(sentence) {
			known := slices.ContainsFunc(found, func(p Promise) bool { return p.Day.Equal(day) })
			if !known && len(found) < mostPromises {
				found = append(found, Promise{Words: text.Head(sentence, longestWords), Day: day})
			}
		}
	}
	return found
}

func (r Reader) promised(sentence string) (days []time.Time) {
	plain := strings.ReplaceAll(accents.ReplaceAllString(norm.NFD.String(strings.ToLower(sentence)), ""), "’", "'")
	plain = openingHours.ReplaceAllString(plain, " ")
	if r.Order == Either && portuguese.MatchString(plain) {
		r.Order = DayFirst
	}
	committed := commits.MatchString(plain)
	for _, date := range r.dates(plain) {
		before := plain[max(date.start-nearby, 0):date.start]
		meant := deadline.MatchString(before) || committed && (!date.bare || onDay.MatchString(before)) && !isPast(before, plain[date.end:])
		ahead := !date.day.Before(r.Today) && date.day.Before(r.Today.AddDate(1, 0, 1))
		if meant && ahead && !noPromise.MatchString(reassures.ReplaceAllString(clause(plain, date), "")) {
			days = append(days, date.day)
		}
	}
	return days
}

// isPast goes by the words around a day, since a weekday alone does not say which one is meant.
func isPast(before, after string) bool {
	since := done.FindStringSubmatch(before)
	return lastOne.MatchString(before) || strings.HasPrefix(after, " passad") || since != nil && !commits.MatchString(since[1]) && !goesOn.MatchString(since[1])
}

// clause is the part of a sentence that a date stands in.
func clause(sentence string, date mention) string {
	start, end := 0, len(sentence)
	for _, at := range clauseEnd.FindAllStringIndex(sentence, -1) {
		if at[1] <= date.start {
			start = at[1]
		} else if at[0] >= date.end {
			end = min(end, at[0])
		}
	}
	return sentence[start:end]
}
