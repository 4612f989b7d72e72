package calendars

import (
	"slices"
	"strings"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
)

// MostAttendees is the limit for one meeting, and for one search.
const MostAttendees = 100

func domainOf(address string) string { return address[strings.LastIndex(address, "@")+1:] }

// Outsiders picks the addresses that are neither a member's nor at one of the company's domains.
func (c *Calendars) Outsiders(addresses []string) []string {
	s := c.settings.Only()
	return slices.DeleteFunc(slices.Clone(addresses), func(address string) bool {
		return c.Directory.Find(address).Present() || slices.Contains(s.Domains, domainOf(address))
	})
}

// wordsOf also reads "Silva, Ana", as directories and transcripts write a name.
func wordsOf(name string) []string {
	if last, first, found := strings.Cut(name, ","); found {
		name = first + " " + last
	}
	return strings.Fields(config.Fold(name))
}

// Named picks the members that a name can mean: those who have it in full or, failing that, as a part of theirs.
func Named(members []*people.Member, name string) (full, partly []*people.Member) {
	words := wordsOf(name)
	for _, m := range members {
		switch own := wordsOf(m.Name); {
		case !m.Present() || len(words) == 0:
		case slices.Equal(own, words):
			full = append(full, m)
		case !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(own, word) }):
			partly = append(partly, m)
		}
	}
	return full, partly
}

// Addresses turns addresses, and members' ids and names, into sorted addresses. The host's is among them, if they have one.
func (c *Calendars) Addresses(typed []string, host *people.Member) (all []string, _ error) {
	if len(typed) > MostAttendees {
		return nil, errTooMany
	}
	if host.Mailable() && Address(host.Email) != "" {
		all = append(all, host.Email)
	}
	for _, one := range typed {
		address, err := c.address(strings.TrimSpace(one), host)
		if err != nil {
			return nil, err
		}
		all = append(all, address)
	}
	if all = slices.Compact(slices.Sorted(slices.Values(all))); len(all) > MostAttendees {
		return nil, errTooMany
	}
	return all, nil
}

var errTooMany = fault.Invalid("attendees", "can be at most %d people", MostAttendees)

func (c *Calendars) address(typed string, host *people.Member) (string, error) {
	if address := Address(typed); address != "" {
		return address, nil
	}
	var meant []*people.Member
	if m := c.Directory.Members.ByID(typed); m.Present() {
		meant = append(meant, m)
	} else if host != nil && slices.Contains([]string{"me", "eu"}, strings.ToLower(typed)) {
		meant = append(meant, host)
	} else if full, partly := Named(c.Directory.Members.All(), typed); full != nil {
		meant = full
	} else {
		meant = partly
	}
	switch {
	case len(meant) == 0 || Address(meant[0].Email) == "":
		return "", fault.Invalid("attendees", "%.80q is neither an e-mail address nor a member's name", typed)
	case len(meant) > 1:
		return "", Ambiguous("attendees", typed, Choices(meant))
	}
	return meant[0].Email, nil
}

// Choices names members so that each can be told from the others.
func Choices(members []*people.Member) (choices []string) {
	for _, m := range members {
		choices = append(choices, m.Name+" <"+m.Email+">")
	}
	return choices
}

// Ambiguous refuses a name that can mean several.
func Ambiguous(field, name string, choices []string) error {
	return fault.Invalid(field, "%.80q can mean several; write one of: %s", name, strings.Join(choices[:min(len(choices), 10)], ", "))
}
