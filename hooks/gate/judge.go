package gate

import (
	"context"
	"slices"

	"deskhand/app/core/authority"
	"deskhand/app/core/decision"
	"deskhand/app/core/employee"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
)

// ruling is what must be recorded in place of running a call. It is nil when the call may run.
type ruling func(*task.Edit) error

// proceed runs a call that may run. A write is judged in the transaction that commits its intent,
// so nothing that was acknowledged before that moment, such as stop-all or a revocation, can be missed.
func (p *passage) proceed(ctx context.Context) error {
	if !p.effect.Action.Changes() {
		if p.step.Waited == p.digest {
			return p.run(ctx, authority.Auto)
		}
		mode, instead := p.judge(p.journal.Task)
		if instead != nil {
			return p.journal.Commit(instead)
		}
		if p.posts() {
			return p.journal.Commit(func(e *task.Edit) error { return e.Post(p.Access, "") })
		}
		return p.run(ctx, mode)
	}
	var mode authority.Mode
	var instead ruling
	err := p.journal.Commit(func(e *task.Edit) error {
		if mode, instead = p.judge(e.Task); p.overtaken(e) {
			instead = p.refuse(task.Cancelled, "Not done: a person wrote to you meanwhile. Read their message, and call again if it is still wanted.")
		}
		if instead != nil {
			return instead(e)
		}
		intent := p.entry(task.Intent)
		intent.Effect = p.effect
		e.Append(intent)
		return nil
	})
	if err != nil || instead != nil {
		return err
	}
	// Once the intent is on disk the write is seen through: cutting it short would only leave its outcome unknown.
	return p.run(context.WithoutCancel(ctx), mode)
}

// posts reports whether the call makes a task of a chat. Someone whom it was only shared with cannot publish it that way.
func (p *passage) posts() bool {
	j := p.journal
	return j.Task.Chat && p.effect.Action == authority.Sandbox && !p.tool.Looks &&
		j.Entries[len(j.Entries)-len(j.SinceMessage())-1].Actor == j.Task.Requester
}

// overtaken reports whether a person wrote after the model planned this write. They may be saying not to.
func (p *passage) overtaken(e *task.Edit) bool {
	unseen := slices.Concat(p.journal.Entries[p.journal.Entries[p.step.Turn-1].Through:], e.Missed)
	return p.step.Decided == nil && slices.ContainsFunc(unseen, func(entry task.Entry) bool { return entry.Kind == task.Message })
}

func (p *passage) judge(t *task.Task) (authority.Mode, ruling) {
	if p.Admit(t) != nil || p.Hold(t.Employee) != "" {
		return "", func(*task.Edit) error { return nil } // the runner sees the same, and makes the task wait or fail
	}
	verdict := p.verdict(t)
	changes := p.effect.Action.Changes() && (!p.tool.KeepsMode || verdict.Needed() > 0)
	forbids := slices.IndexFunc(p.objections, func(o tool.Objection) bool { return o.Mode == authority.Never })
	switch {
	case forbids >= 0:
		p.refusal = p.objections[forbids].Reason.Code
		return "", p.refuse(task.Denied, "Not done: "+p.objections[forbids].Reason.Detail)
	case verdict.Mode == authority.Never:
		return "", p.refuse(task.Denied, "Not done: you have no authority for this. Do not try it again; say that it was not done."+unclearRule(verdict))
	case changes && t.Mode == task.Pair:
		return "", p.refuse(task.Denied, "Not done: in pair mode you change nothing. Explain how the person can do it.")
	case changes && (t.Mode == task.Shadow || p.Access.AnyWorker(&t.Scope, func(e *employee.Employee) bool { return e.Shadow })):
		return "", p.refuse(task.Simulated, "Simulated: in shadow mode this is recorded and not sent. Go on as if it had worked.")
	case p.rejectedBefore():
		return "", p.refuse(task.Denied, "Not done: a person already said no to exactly this.")
	case verdict.Needed() == 0:
		return verdict.Mode, nil
	}
	card := p.card()
	card.Reasons = verdict.Reasons
	card.Demand = decision.Demand{Needed: verdict.Needed(), Named: verdict.Approvers}
	if verdict.Separation {
		card.Barred = task.Authors(p.journal.Entries[:p.step.Turn]) // whoever wrote later did not shape this call
		if t.Run != nil && t.Run.Starter != "" {
			card.Barred = append(card.Barred, t.Run.Starter)
		}
	}
	if approved := p.step.Decided; approved != nil && approved.Digest == p.digest {
		card.Votes, card.Escalated = approved.Votes, approved.Escalated
	}
	panel := p.Inbox.Panel(t, &decision.Decision{Card: card})
	if panel.Complete {
		return verdict.Mode, nil
	}
	card.Votes = panel.Valid
	return "", func(e *task.Edit) error { return p.Inbox.Ask(e, approval, card) }
}

func (p *passage) refuse(outcome task.Outcome, text string) ruling {
	return func(e *task.Edit) error {
		result := p.result(outcome, text)
		result.Effect, result.Refusal = p.effect, p.refusal
		e.Append(result)
		return nil
	}
}

// verdict is the strictest of everything that has a say.
func (p *passage) verdict(t *task.Task) authority.Verdict {
	action, host := p.effect.Action, p.effect.Connection
	v := p.standing(t, p.tool.Name, p.effect, p.arguments)
	for _, objection := range p.objections {
		v.Tighten(objection.Mode, objection.Reason)
	}
	askIf := func(condition bool, code string) {
		if condition {
			v.Tighten(authority.Approve, authority.Reason{Code: code})
		}
	}
	decided := p.step.Decided
	askIf(p.wish, "employee")
	askIf(action.Changes() && p.happenedBefore() || decided != nil && decided.Choice == task.NotHappened, "repeat")
	askIf(host != "" && t.RestrictedFrom(host) && !p.Egress.IsOwn(host), "restricted")
	askIf(host != "" && t.Confidential && (action.Changes() || !p.Egress.IsOwn(host)), "confidential")
	askIf(decided != nil && slices.Contains([]string{task.Approve, task.EditCall}, decided.Choice) && decided.Digest != p.digest, "changed")
	askIf(decided != nil && decided.Choice == task.Superseded && v.Needed() == 0, "changed")
	return v
}

// standing is the part of a verdict that comes from configuration, whatever the task has done so far.
func (g *Gate) standing(t *task.Task, tool string, effect *task.Effect, arguments []byte) authority.Verdict {
	if effect.Facts != nil {
		arguments = effect.Facts
	}
	e, call := g.Access.Employees.ByID(t.Employee), authority.Call{Tool: tool, Action: effect.Action, Arguments: arguments}
	v := authority.Judge(e.Level, e.Rules, g.Floor.Only(), call)
	for _, id := range t.Through() {
		earlier := g.Access.Employees.ByID(id)
		v.Bind(authority.Judge(earlier.Level, earlier.Rules, g.Floor.Only(), call), authority.Reason{Code: "handed_off", Detail: earlier.Name})
	}
	v.Tighten(effect.Minimum, authority.Reason{Code: "tool"})
	return v
}

func unclearRule(v authority.Verdict) string {
	for _, reason := range v.Reasons {
		if reason.Code == "rule_unclear" {
			return " A rule could not be checked, so it counts: " + reason.Detail
		}
	}
	return ""
}
