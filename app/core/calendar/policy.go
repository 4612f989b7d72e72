package calendar

import (
	"cmp"
	"slices"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/portable"
	"deskhand/app/core/store"
)

// Kind names the calendar in a policy.
const Kind = "calendar"

// over fills what a week leaves open from another.
func (w Week) over(under Week) Week {
	if len(w.Workdays) == 0 {
		w.Workdays = under.Workdays
	}
	return Week{cmp.Or(w.Country, under.Country), cmp.Or(w.Timezone, under.Timezone), w.Workdays, cmp.Or(w.Opens, under.Opens), cmp.Or(w.Closes, under.Closes)}
}

func combine(first, second Rules) Rules {
	both := Rules{second.over(first.Week), slices.Concat(second.Holidays, first.Holidays), slices.Concat(first.Worked, second.Worked)}
	both.sort()
	return both
}

// show fills in the usual week, so that a site that keeps to it does not differ from a policy that leaves it open.
func (r Rules) show() portable.Items {
	items := portable.Items{"": portable.Pick(r.over(usual()), "country", "timezone", "workdays", "opens", "closes")}
	for _, holiday := range r.Holidays {
		items[holiday.Date] = portable.Pick(holiday, "name")
	}
	for _, worked := range r.Worked {
		items["worked "+worked] = portable.Item{}.With("worked", true)
	}
	return items
}

// Policy is the calendar as a hub publishes it.
func Policy() portable.Policy[Rules] {
	return portable.Policy[Rules]{Combine: combine, Show: Rules.show, Check: func(r *Rules) error {
		if err := config.Validate(r); err != nil {
			return err
		}
		return r.tidy(nil)
	}}
}

func share(kinds *portable.Kinds, set *config.Set[Calendar]) {
	kinds.Report(Kind, func() portable.Items {
		c := set.Only()
		return combine(c.Rules, c.Hub).show()
	})
	policy := Policy()
	policy.Apply = func(tx *store.Tx, hub Rules) error {
		_, err := set.SaveIn(tx, config.Edit[Calendar]{Apply: func(c *Calendar) error {
			c.Week, c.Hub = hub.over(c.Own), hub
			return nil
		}})
		return err
	}
	kinds.Publish(Kind, policy)
}

// keepToHub refuses a member's change to what the hub sets. The rest of the week becomes the site's own choice.
func keepToHub(before, after *Calendar) error {
	hub := before.Hub
	after.Hub, after.Own = hub, after.Week
	for _, part := range []struct {
		name         string
		set, changed bool
		keep         func()
	}{
		{"country", hub.Country != "", after.Country != hub.Country, func() { after.Own.Country = before.Own.Country }},
		{"time zone", hub.Timezone != "", after.Timezone != hub.Timezone, func() { after.Own.Timezone = before.Own.Timezone }},
		{"working days", len(hub.Workdays) > 0, !slices.Equal(after.Workdays, hub.Workdays), func() { after.Own.Workdays = before.Own.Workdays }},
		{"working hours", hub.Opens != "", after.Opens != hub.Opens || after.Closes != hub.Closes,
			func() { after.Own.Opens, after.Own.Closes = before.Own.Opens, before.Own.Closes }},
	} {
		if part.set && part.changed {
			return fault.Forbidden("The hub's policy sets the calendar's %s. This site can add holidays of its own.", part.name)
		}
		if part.set {
			part.keep()
		}
	}
	return nil
}
