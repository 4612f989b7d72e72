package mywork

import (
	"cmp"
	"slices"

	"deskhand/app/core/notify"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// tell notifies those who must act, or who wait for the item. What only joins a queue is nobody's news.
func (e *Edit) tell(kind string) error {
	s, before := e.items, &e.before
	keepers := []string{e.Requester}
	if team := s.team(e.Item); team != nil {
		keepers = team.Maintainers
	}
	var err error
	switch moved := e.Status != before.Status; {
	case e.Status == Assigned && (moved || e.Assignee != before.Assignee):
		err = e.send(notify.WorkAssigned, e.Assignee)
	case !moved:
	case e.Status == Waiting && e.Queue == "":
		err = e.send(notify.WorkAssigned, keepers...)
	case e.Status == InReview:
		err = e.send(notify.WorkReview, s.approvers(e.Item)...)
	case e.Status == Failed:
		err = e.send(notify.Failed, e.orAdmins(keepers)...)
	case !e.Status.Open() && (e.Origin.Kind == "queue" && !e.Outside || e.Team == ""):
		err = e.send(notify.WorkEnded, e.Requester, e.Assignee)
	case !e.Status.Open():
		err = e.send(notify.WorkEnded, e.Assignee)
	}
	switch {
	case kind != Breach:
		return err
	case e.Status == InReview:
		return cmp.Or(err, e.send(notify.WorkLate, s.approvers(e.Item)...))
	case e.Assignee != "":
		return cmp.Or(err, e.send(notify.WorkLate, e.Assignee))
	}
	return cmp.Or(err, e.send(notify.WorkLate, e.orAdmins(keepers)...))
}

// orAdmins keeps a team with no maintainer left from failing or running late unheard.
func (e *Edit) orAdmins(keepers []string) []string {
	if slices.ContainsFunc(keepers, func(id string) bool { return e.items.member(id).Present() }) {
		return keepers
	}
	return e.items.Access.Directory.Admins()
}

func (e *Edit) send(kind notify.Kind, members ...string) error {
	s := e.items
	members = slices.DeleteFunc(slices.Clone(members), func(id string) bool { return id == e.Actor || !s.Sees(s.member(id), e.Item) })
	return s.Inbox.Notices.Tell(e.Tx, notify.Notice{Kind: kind, Page: e.Page(), At: e.Updated}, members...)
}

func (s *Items) titleFor(m *people.Member, id string) (string, error) {
	it, err := store.One(s.DB, (*Item).fields, selectBrief+`WHERE id = ?`, id)
	if it == nil || !s.ReadsRequest(m, it) {
		return "", err
	}
	return it.Title, nil
}
