package authority

import (
	"fmt"
	"regexp"
	"slices"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/portable"
	"deskhand/app/core/store"
)

// FloorKind names the floor in a policy.
const FloorKind = "floor"

// Demands are one party's share of the floor: a hub's, or the site's own.
type Demands struct {
	Rules     []FloorRule `json:"rules" maxItems:"100" doc:"An action type that is left out has no demand"`
	AlwaysAsk []string    `json:"always_ask" maxItems:"1000" doc:"Names of tools, which a site need not have"`
}

func (d Demands) none() bool { return len(d.Rules)+len(d.AlwaysAsk) == 0 }

func (d Demands) rule(action Action) FloorRule {
	rule := FloorRule{Action: action, Mode: Auto, Separation: new(false)}
	for _, r := range d.Rules {
		if r.Action == action {
			rule.Mode, rule.Separation = r.Mode, new(r.Separation != nil && *r.Separation)
		}
	}
	return rule
}

// strictest has a full rule for each action type.
func strictest(a, b Demands) (both Demands) {
	for _, action := range Actions {
		rule, other := a.rule(action), b.rule(action)
		if other.Mode.Stricter(rule.Mode) {
			rule.Mode = other.Mode
		}
		rule.Separation = new(*rule.Separation || *other.Separation)
		both.Rules = append(both.Rules, rule)
	}
	both.AlwaysAsk = slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.AlwaysAsk, b.AlwaysAsk))))
	return both
}

func listedOnce(rules []FloorRule) error {
	for i, rule := range rules {
		if slices.ContainsFunc(rules[:i], func(r FloorRule) bool { return r.Action == rule.Action }) {
			return fault.Invalid(fmt.Sprintf("rules[%d].action_type", i), "%s is listed twice", rule.Action)
		}
	}
	return nil
}

var toolName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_.-]{0,127}$`)

func (d *Demands) check() error {
	if err := config.Validate(d); err != nil {
		return err
	}
	for i, name := range d.AlwaysAsk {
		if !toolName.MatchString(name) {
			return fault.Invalid(fmt.Sprintf("always_ask[%d]", i), "expected a tool's name, such as run_command")
		}
	}
	return listedOnce(d.Rules)
}

func (d Demands) show() portable.Items {
	d = strictest(d, Demands{})
	items := portable.Items{"": portable.Pick(d, "always_ask")}
	for _, rule := range d.Rules {
		items[string(rule.Action)] = portable.Pick(rule, "mode", "separation")
	}
	return items
}

// FloorPolicy is the floor as a hub publishes it.
func FloorPolicy() portable.Policy[Demands] {
	return portable.Policy[Demands]{Check: (*Demands).check, Combine: strictest, Show: Demands.show}
}

// shareFloor reports the floor, and takes a hub's.
func shareFloor(kinds *portable.Kinds, floor *config.Set[Floor]) {
	kinds.Report(FloorKind, func() portable.Items { return floor.Only().inForce().show() })
	policy := FloorPolicy()
	policy.Apply = func(tx *store.Tx, hub Demands) error {
		_, err := floor.SaveIn(tx, config.Edit[Floor]{Apply: func(f *Floor) error {
			own := f.own()
			both := strictest(own, hub)
			if hub.none() {
				own = Demands{}
			}
			f.Rules, f.AlwaysAsk, f.Hub, f.Own = both.Rules, both.AlwaysAsk, hub, own
			return nil
		}})
		return err
	}
	kinds.Publish(FloorKind, policy)
}

func (f *Floor) inForce() Demands { return Demands{f.Rules, f.AlwaysAsk} }

func (f *Floor) own() Demands {
	if f.Hub.none() {
		return f.inForce()
	}
	return f.Own
}

// keepToHub refuses a member's edit that goes below the hub's floor. What the edit changes becomes the site's own choice.
func keepToHub(before, after *Floor) error {
	after.Hub, after.Own = before.Hub, Demands{}
	if before.Hub.none() {
		return nil
	}
	for _, rule := range after.Rules {
		if rule.below(before.Hub.rule(rule.Action)) {
			return fault.Forbidden("The hub's policy sets the floor for %s. This site can only make it stricter.", rule.Action)
		}
		own, was := before.Own.rule(rule.Action), before.rule(rule.Action)
		if rule.Mode != was.Mode {
			own.Mode = rule.Mode
		}
		if *rule.Separation != *was.Separation {
			own.Separation = rule.Separation
		}
		after.Own.Rules = append(after.Own.Rules, own)
	}
	for _, name := range before.Hub.AlwaysAsk {
		if !slices.Contains(after.AlwaysAsk, name) {
			return fault.Forbidden("The hub's policy has %s always ask. This site can only add to that list.", name)
		}
	}
	after.Own.AlwaysAsk = slices.DeleteFunc(slices.Clone(after.AlwaysAsk), func(name string) bool {
		return slices.Contains(before.Hub.AlwaysAsk, name) && !slices.Contains(before.Own.AlwaysAsk, name)
	})
	return nil
}

// HubDemandsLess reports whether the hub's floor lets one type of action through more easily than another.
func (f *Floor) HubDemandsLess(of, than Action) bool {
	rule := f.Hub.rule(of)
	return rule.Mode != Never && rule.below(f.Hub.rule(than))
}
