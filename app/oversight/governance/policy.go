package governance

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/portable"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// Kind names the rules in a policy.
const Kind = "governance"

// Demands are one party's share of the rules: a hub's, or the site's own.
type Demands struct {
	DLP           DLP          `json:"dlp" required:"false"`
	RetentionDays task.Periods `json:"retention_days" required:"false"`
}

func (d Demands) none() bool {
	return len(d.DLP.Mask)+len(d.RetentionDays) == 0 && !d.DLP.BlockOutbound
}

// strictest masks what either masks, and keeps for the shorter time.
func strictest(a, b Demands) Demands {
	both := Demands{RetentionDays: task.Periods{}, DLP: DLP{
		Mask: slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.DLP.Mask, b.DLP.Mask)))), BlockOutbound: a.DLP.BlockOutbound || b.DLP.BlockOutbound,
	}}
	maps.Copy(both.RetentionDays, a.RetentionDays)
	maps.Copy(both.RetentionDays, shorter(b.RetentionDays, a.RetentionDays))
	return both
}

// shorter gives the periods that erase sooner than the others do.
func shorter(periods, others task.Periods) task.Periods {
	periods = maps.Clone(periods)
	maps.DeleteFunc(periods, func(level label.Level, days int) bool { return others[level] != 0 && others[level] <= days })
	return periods
}

func (d *Demands) check() error {
	if err := config.Validate(d); err != nil {
		return err
	}
	return tidy(&d.DLP, d.RetentionDays)
}

func (d Demands) show() portable.Items {
	items := portable.Items{"": portable.Pick(d.DLP, "mask", "block_outbound")}
	for _, level := range label.Levels {
		items[string(level)] = portable.Item{}.With("retention_days", d.RetentionDays[level])
	}
	return items
}

// Policy is the rules as a hub publishes them.
func Policy() portable.Policy[Demands] {
	return portable.Policy[Demands]{Check: (*Demands).check, Combine: strictest, Show: Demands.show}
}

// Share reports the rules to a hub, and takes a hub's.
func Share(kinds *portable.Kinds, settings *Settings, now func() time.Time) {
	kinds.Report(Kind, func() portable.Items { return settings.Only().inForce().show() })
	policy := Policy()
	policy.Apply = func(tx *store.Tx, hub Demands) error {
		_, err := settings.SaveIn(tx, config.Edit[Governance]{Apply: func(g *Governance) error {
			own := g.own()
			both := strictest(own, hub)
			if hub.none() {
				own = Demands{}
			}
			g.DLP, g.RetentionDays, g.Hub, g.Own = both.DLP, both.RetentionDays, hub, own
			return nil
		}})
		return err
	}
	// A shorter period erases sooner or later, so it needs an admin even while nothing is old enough.
	policy.Erases = func(q store.Querier, hub Demands) (string, error) {
		sooner := shorter(hub.RetentionDays, settings.Only().RetentionDays)
		var losses []string
		for _, level := range label.Levels {
			if days := sooner[level]; days > 0 {
				due, err := task.EndedBefore(q, level, now().AddDate(0, 0, -days))
				if err != nil {
					return "", err
				}
				losses = append(losses, fmt.Sprintf("The content of %s tasks is erased %d days after they end. That old today: %d, less any under legal hold.", level, days, due))
			}
		}
		return strings.Join(losses, " "), nil
	}
	kinds.Publish(Kind, policy)
}

func (g *Governance) inForce() Demands { return Demands{g.DLP, g.RetentionDays} }

func (g *Governance) own() Demands {
	if g.Hub.none() {
		return g.inForce()
	}
	return g.Own
}

// keepToHub refuses a member's edit that is laxer than the hub's policy. What the edit changes becomes the site's own choice.
func keepToHub(before, after *Governance) error {
	hub := before.Hub
	if after.Hub, after.Own = hub, (Demands{}); hub.none() {
		return nil
	}
	for _, kind := range hub.DLP.Mask {
		if !slices.Contains(after.DLP.Mask, kind) {
			return fault.Forbidden("The hub's policy masks %s. This site can only mask more.", kind)
		}
	}
	if hub.DLP.BlockOutbound && !after.DLP.BlockOutbound {
		return fault.Forbidden("The hub's policy blocks outbound data. This site cannot turn that off.")
	}
	own := Demands{RetentionDays: task.Periods{}}
	for _, level := range label.Levels {
		if days := shorter(hub.RetentionDays, after.RetentionDays)[level]; days > 0 {
			return fault.Forbidden("The hub's policy keeps %s tasks for at most %d days. This site can only shorten that.", level, days)
		}
		days := after.RetentionDays[level]
		if days == before.RetentionDays[level] {
			days = before.Own.RetentionDays[level]
		}
		if days > 0 {
			own.RetentionDays[level] = days
		}
	}
	own.DLP.Mask = slices.DeleteFunc(slices.Clone(after.DLP.Mask), func(kind string) bool {
		return slices.Contains(hub.DLP.Mask, kind) && !slices.Contains(before.Own.DLP.Mask, kind)
	})
	own.DLP.BlockOutbound = after.DLP.BlockOutbound && (!hub.DLP.BlockOutbound || before.Own.DLP.BlockOutbound)
	after.Own = own
	return nil
}
