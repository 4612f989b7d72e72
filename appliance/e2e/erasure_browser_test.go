package e2e

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

func TestRetentionAndASubjectRequestInTheBrowser(t *testing.T) {
	t.Parallel()
	s := Start(t)
	second := s.Add("second", "admin")
	about := func(c *Client, task Object) string { return finishedTask(c, "clerk", task) }
	refund, held := about(s.Client, Object{"body": "Refund " + markerName}), about(s.Client, Object{"body": "Answer the claim of " + markerName})
	namesake := about(s.Client, Object{"body": "Book a room at Zuleica Quixabeira Street"})
	about(second, Object{"body": "Who is " + markerName + "?", "chat": true})
	s.Advance(40 * day)

	p := browse(t, s.URL)
	p.signIn(OwnerEmail)
	p.see("Nothing is erased until you confirm the date")
	p.inspect("governance-clock")
	Until(t, func() bool {
		return s.Do(post, "/api/clock/confirm", Object{"date": s.Now().UTC().Format(time.DateOnly)}).Status == 200
	}, p.text)
	p.open(held[len("/api"):])
	p.press("Legal hold")
	p.see("Lift the hold")

	p.admin("Data governance")
	p.fill("Internal", "30")
	p.inspect("governance")
	p.press("See what would go")
	p.see("Refund " + markerName)
	p.inspect("governance-preview")
	p.press("Apply these periods")
	p.told("Saved.")
	assert.JSONEq(t, `{"internal":30}`, s.Get("/api/governance").Get("retention_days").Raw)

	p.fill("Full name", "zuleica quixabeira")
	p.press("Find the person")
	p.press("Erase Book a room at Zuleica Quixabeira Street")
	p.see("Left out")
	p.inspect("governance-request")
	p.press("Ask another admin to erase")
	p.see("Left out: 1")

	p.press("Sign out")
	p.see("Password")
	p.signIn("second@example.com")
	p.see("To erase: 2")
	p.inspect("governance-decision")
	p.press("Approve")
	awaitRequest(s.Client, subjectRequests+"/1", "erased")
	assert.False(t, isErased(s.Client, namesake))
	p.open(refund[len("/api"):])
	p.see("at a data subject's request")
	p.inspect("governance-erased")
}
