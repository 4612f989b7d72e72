package notify

import (
	"fmt"

	"deskhand/app/core/audit"
	"deskhand/app/core/config"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// Mail is when a notice is mailed.
type Mail string

// The choices of mail.
const (
	AtOnce Mail = "at_once"
	Digest Mail = "digest"
	Never  Mail = "never"
)

// Delivery is how a member gets a group of kinds.
type Delivery struct {
	InApp bool `json:"in_app"`
	Mail  Mail `json:"mail" enum:"at_once,digest,never"`
}

// Preferences is what one member wants to be told of, and how.
type Preferences struct {
	config.Meta
	Decisions  Delivery `json:"decisions" doc:"asked, reminder, escalated, too_few_approvers, work_assigned and work_review"`
	Watched    Delivery `json:"watched" doc:"needs_input, watcher_fired and project_report"`
	Problems   Delivery `json:"problems" doc:"failed, meeting_stuck, declined, expired, replied, over_budget and work_late"`
	Results    Delivery `json:"results" doc:"started, done, minutes_ready, signed_off and work_ended"`
	Actions    Delivery `json:"actions" doc:"acted"`
	Sharing    Delivery `json:"sharing" doc:"shared, briefing_ready, project_joined, handed_over, member_left and policy_waits"`
	DigestHour int      `json:"digest_hour" minimum:"0" maximum:"23" doc:"In the site's time zone"`
}

// usual mails at once what holds work up, and keeps the rest for the morning.
func usual() *Preferences {
	urgent, calm := Delivery{InApp: true, Mail: AtOnce}, Delivery{InApp: true, Mail: Digest}
	return &Preferences{Decisions: urgent, Watched: urgent, Problems: urgent, Sharing: urgent, Results: calm, Actions: calm, DigestHour: 8}
}

// ByKind spells the groups out. The warnings are in none, so whoever took an account over cannot hide it.
func (p *Preferences) ByKind() map[Kind]Delivery {
	kinds := map[Kind]Delivery{
		Asked: p.Decisions, Reminder: p.Decisions, Escalated: p.Decisions, TooFew: p.Decisions,
		NeedsInput: p.Watched, WatcherFired: p.Watched, ProjectReport: p.Watched,
		Failed: p.Problems, Declined: p.Problems, Expired: p.Problems, OverBudget: p.Problems,
		Started: p.Results, Done: p.Results, SignedOff: p.Results,
		WorkAssigned: p.Decisions, WorkReview: p.Decisions, WorkLate: p.Problems, WorkEnded: p.Results,
		Acted:         p.Actions,
		BriefingReady: p.Sharing, MinutesReady: p.Results, MeetingStuck: p.Problems, Replied: p.Problems,
		Shared: p.Sharing, Joined: p.Sharing, HandedOver: p.Sharing, MemberLeft: p.Sharing, PolicyWaits: p.Sharing,
	}
	for _, kind := range Warnings {
		kinds[kind] = Delivery{InApp: true, Mail: AtOnce}
	}
	return kinds
}

func (p *Preferences) hidden() store.JSON {
	kinds := []Kind{}
	for kind, delivery := range p.ByKind() {
		if !delivery.InApp {
			kinds = append(kinds, kind)
		}
	}
	return store.JSON{To: kinds}
}

// PreferencesOf returns a member's preferences, which are the usual ones until they choose.
func PreferencesOf(q store.Querier, member string) (*Preferences, error) {
	p := usual()
	_, err := store.One(q, func(*struct{}) []any { return []any{store.JSON{To: p}} }, `SELECT preferences FROM notice_preferences WHERE member = ?`, member)
	config.Stamp(p, member)
	return p, err
}

// Prefer changes the preferences of the edit's actor.
func (n Notices) Prefer(tx *store.Tx, edit config.Edit[Preferences]) (*Preferences, error) {
	p, err := PreferencesOf(tx, edit.Actor)
	if err == nil {
		p, err = edit.On(p)
	}
	if err == nil {
		err = config.Validate(p)
	}
	if err != nil {
		return nil, err
	}
	config.Stamp(p, edit.Actor)
	if err := tx.Exec(`REPLACE INTO notice_preferences (member, preferences) VALUES (?, ?)`, edit.Actor, store.JSON{To: p}); err != nil {
		return nil, err
	}
	n.announce(tx, []string{people.Principal(edit.Actor)})
	// Whether somebody could have heard of a decision is part of its history.
	detail := fmt.Sprintf("decisions_in_app=%t decisions_mail=%s", p.Decisions.InApp, p.Decisions.Mail)
	return p, n.Log.Append(tx, audit.Entry{Actor: edit.Actor, Action: "notice_preferences.changed", Subject: "member/" + edit.Actor, Detail: detail})
}
