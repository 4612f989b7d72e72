// Package authority decides how much say a person has in an action: none, a notice, one approval, two, or never.
package authority

import (
	"fmt"
	"slices"
	"strings"

	"deskhand/app/core/fault"
	"deskhand/app/core/formula"
)

// Action is the type of what a tool call does.
type Action string

// The action types.
const (
	Read          Action = "read"
	Sandbox       Action = "sandbox"
	Delegate      Action = "delegate"
	WriteInternal Action = "write_internal"
	SendExternal  Action = "send_external"
	Publish       Action = "publish"
	Delete        Action = "delete"
	Financial     Action = "financial"
)

// Actions lists every action type.
var Actions = []Action{Read, Sandbox, Delegate, WriteInternal, SendExternal, Publish, Delete, Financial}

// Changes reports whether the action reaches beyond the employee's own desk.
func (a Action) Changes() bool { return a != Read && a != Sandbox }

// Mode is what it takes for an action to run.
type Mode string

// The modes, loosest first.
const (
	Auto     Mode = "auto"
	Notify   Mode = "notify"
	Approve  Mode = "approve"
	Approve2 Mode = "approve_2"
	Never    Mode = "never"
)

var modes = []Mode{Auto, Notify, Approve, Approve2, Never}

// Stricter reports whether m demands more than other.
func (m Mode) Stricter(other Mode) bool { return slices.Index(modes, m) > slices.Index(modes, other) }

// Votes is how many different people must approve.
func (m Mode) Votes() int { return slices.Index([]Mode{Approve, Approve2}, m) + 1 }

// Level is an employee's seniority, which sets its modes where no rule does.
type Level string

// The levels.
const (
	Intern  Level = "intern"
	Regular Level = "regular"
	Senior  Level = "senior"
)

// Levels lists every level.
var Levels = []Level{Intern, Regular, Senior}

// defaults has a column for each level, then the floor.
var defaults = map[Action][4]Mode{
	Read:          {Auto, Auto, Auto, Auto},
	Sandbox:       {Auto, Auto, Auto, Auto},
	Delegate:      {Notify, Auto, Auto, Auto},
	WriteInternal: {Approve, Notify, Auto, Auto},
	SendExternal:  {Approve, Approve, Notify, Approve},
	Publish:       {Approve, Approve, Notify, Approve},
	Delete:        {Approve, Approve, Approve, Approve},
	Financial:     {Approve, Approve, Approve, Approve2},
}

// Default is the level's mode for an action. What is unknown never runs.
func (l Level) Default(action Action) Mode {
	row, known := defaults[action]
	if column := slices.Index(Levels, l); known && column >= 0 {
		return row[column]
	}
	return Never
}

// Rule sets an employee's mode for an action type, in place of its level's.
type Rule struct {
	Action   Action `json:"action_type" enum:"read,sandbox,delegate,write_internal,send_external,publish,delete,financial"`
	Mode     Mode   `json:"mode" enum:"auto,notify,approve,approve_2,never"`
	When     string `json:"when,omitempty" doc:"A formula over the call's arguments. Empty means always"`
	Approver string `json:"approver,omitempty" doc:"The member who must approve, by id or e-mail address"`
}

// Check refuses a rule whose condition is not a formula.
func (r Rule) Check() error {
	if strings.TrimSpace(r.When) == "" {
		return nil
	}
	if _, err := formula.Parse(r.When); err != nil {
		return fault.Invalid("when", "%v", err)
	}
	return nil
}

func (r Rule) matches(arguments []byte) (bool, error) {
	if strings.TrimSpace(r.When) == "" {
		return true, nil
	}
	condition, err := formula.Parse(r.When)
	if err != nil {
		return false, err
	}
	scope, err := formula.FromJSON(arguments)
	if err != nil {
		return false, err
	}
	return condition.Holds(scope)
}

// Reason says why a person is asked, or an action denied.
type Reason struct {
	Code   string `json:"code" enum:"level,rule,rule_unclear,floor,always_ask,tool,employee,standing,repeat,restricted,confidential,changed,outbound,recipient,handed_off,borrowed_tool,repeat_in_chain"`
	Detail string `json:"detail,omitempty"`
}

// Verdict is the strictest of everything that has a say in a call.
type Verdict struct {
	Mode Mode
	// Separation bars whoever asked for the work from approving it.
	Separation bool
	// Approvers must each be among those who approve.
	Approvers []string
	Reasons   []Reason
}

// Tighten raises the mode to at least the one given. Nothing can loosen a verdict.
func (v *Verdict) Tighten(mode Mode, reason Reason) {
	if mode.Stricter(v.Mode) {
		v.Mode = mode
	}
	if mode.Stricter(Notify) {
		v.Reasons = append(v.Reasons, reason)
	}
}

// Bind holds a verdict to another as well. The reason is given where that demands more.
func (v *Verdict) Bind(other Verdict, reason Reason) {
	approvers := len(v.Approvers)
	for _, id := range other.Approvers {
		if !slices.Contains(v.Approvers, id) {
			v.Approvers = append(v.Approvers, id)
		}
	}
	if v.Separation = v.Separation || other.Separation; other.Mode.Stricter(v.Mode) || len(v.Approvers) > approvers {
		v.Tighten(other.Mode, reason)
	}
}

// Needed is how many different people must approve.
func (v *Verdict) Needed() int {
	if v.Mode.Votes() == 0 {
		return 0
	}
	return max(v.Mode.Votes(), len(v.Approvers))
}

// Call is what authority needs to know of a tool call.
type Call struct {
	Tool      string
	Action    Action
	Arguments []byte
}

// Judge combines an employee's rules, or else its level, with the company's floor.
func Judge(level Level, rules []Rule, floor *Floor, call Call) Verdict {
	v, ruled := Verdict{Mode: Auto}, false
	for _, rule := range rules {
		if rule.Action != call.Action {
			continue
		}
		matches, err := rule.matches(call.Arguments)
		if err != nil {
			v.Tighten(Approve, Reason{"rule_unclear", fmt.Sprintf("%s: %v", rule.When, err)})
		} else if !matches {
			continue
		}
		ruled = true
		v.Tighten(rule.Mode, Reason{"rule", rule.When})
		if rule.Approver != "" && !slices.Contains(v.Approvers, rule.Approver) {
			v.Approvers = append(v.Approvers, rule.Approver)
		}
	}
	if !ruled {
		v.Tighten(level.Default(call.Action), Reason{"level", string(level)})
	}
	floor.apply(&v, call)
	return v
}
