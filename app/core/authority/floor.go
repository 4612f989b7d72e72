package authority

import (
	"fmt"
	"slices"
	"strings"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
)

// Floor is the least that the company demands, whatever an employee's own rules say.
type Floor struct {
	config.Meta
	Rules     []FloorRule `json:"rules" maxItems:"100" doc:"One for each action type. A type that is left out stays as it is"`
	AlwaysAsk []string    `json:"always_ask" maxItems:"1000" doc:"Names of the tools that always need an approval"`
	Hub       Demands     `json:"hub" readOnly:"true" doc:"What the hub's policies demand, which the rules and the list include and cannot go below"`
	Own       Demands     `json:"own" readOnly:"true" doc:"While the hub demands anything, what the site chose itself, which it goes back to afterwards"`
}

// FloorRule is the floor for one action type.
type FloorRule struct {
	Action     Action `json:"action_type" enum:"read,sandbox,delegate,write_internal,send_external,publish,delete,financial"`
	Mode       Mode   `json:"mode" enum:"auto,notify,approve,approve_2,never"`
	Separation *bool  `json:"separation,omitzero" doc:"Whoever asked for the work cannot approve it. Left out, it stays as it is"`
}

func defaultFloor(action Action) FloorRule {
	return FloorRule{Action: action, Mode: defaults[action][len(Levels)], Separation: new(action == Delete || action == Financial)}
}

func (f *Floor) rule(action Action) FloorRule {
	if i := slices.IndexFunc(f.Rules, func(r FloorRule) bool { return r.Action == action }); i >= 0 {
		return f.Rules[i]
	}
	return defaultFloor(action)
}

func (r FloorRule) below(other FloorRule) bool {
	return other.Mode.Stricter(r.Mode) || *other.Separation && !*r.Separation
}

func (f *Floor) apply(v *Verdict, call Call) {
	rule := f.rule(call.Action)
	v.Tighten(rule.Mode, Reason{Code: "floor"})
	v.Separation = *rule.Separation
	if slices.Contains(f.AlwaysAsk, call.Tool) {
		v.Tighten(Approve, Reason{Code: "always_ask"})
	}
}

// LoadFloor binds the floor.
func LoadFloor(base config.Base, directory *people.Directory) (*config.Set[Floor], error) {
	floor, err := config.Bind(base, config.Kind[Floor]{
		Collection: "floor", Noun: "floor", Summary: floorSummary,
		Check: func(c config.Change[Floor]) error {
			if people.IsSystem(c.Actor) {
				return nil // a policy is being applied
			}
			return completeFloor(c, directory.Members.ByID(c.Actor))
		},
	})
	if err == nil {
		shareFloor(base.Kinds, floor)
	}
	return floor, err
}

// completeFloor leaves exactly one full rule for each action type, and keeps going below the default for an owner.
func completeFloor(c config.Change[Floor], actor *people.Member) error {
	rules := make([]FloorRule, len(Actions))
	for i, action := range Actions {
		rules[i] = c.Old.rule(action)
	}
	if err := listedOnce(c.New.Rules); err != nil {
		return err
	}
	for _, rule := range c.New.Rules {
		before := c.Old.rule(rule.Action)
		if rule.Separation == nil {
			rule.Separation = before.Separation
		}
		if rule.below(before) && rule.below(defaultFloor(rule.Action)) && !actor.Is(people.Owner) {
			return fault.Forbidden("Only an owner can lower the floor for %s below its default.", rule.Action)
		}
		rules[slices.Index(Actions, rule.Action)] = rule
	}
	c.New.Rules = rules
	return keepToHub(c.Old, c.New)
}

func floorSummary(f *Floor) string {
	var parts []string
	for _, rule := range f.Rules {
		if usual := defaultFloor(rule.Action); rule.below(usual) || usual.below(rule) {
			parts = append(parts, fmt.Sprintf("%s=%s,separation:%t", rule.Action, rule.Mode, *rule.Separation))
		}
	}
	return strings.Join(append(parts, fmt.Sprintf("always_ask=%v", f.AlwaysAsk)), " ")
}
