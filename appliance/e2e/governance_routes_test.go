package e2e

import (
	. "deskhand/appliance/harness"
)

func (c *company) governanceRows() []row {
	const requests = "/api/subject-requests"
	// Each finds the author's private chat and employee, and the second admin is none of the callers.
	second := c.Add("second", "admin")
	request := func(erase bool) func(*Client) string {
		var id string
		return func(*Client) string {
			if id == "" || c.Get(requests+"/"+id).Get("status").Str != map[bool]string{true: "waiting", false: "found"}[erase] {
				id = second.Must(post, requests, Object{"query": planted[:len(planted)-len("-text")], "erase": erase}).Get("id").Str
			}
			return id
		}
	}
	return []row{
		{route: "GET /api/governance", may: auditors},
		{route: "PUT /api/governance", may: admins, body: Object{"retention_days": Object{"public": 3650}}},
		{route: "POST /api/governance/preview", may: auditors, body: Object{}},
		{route: "GET /api/clock", may: auditors},
		{route: "POST /api/clock/confirm", may: admins, body: Object{"date": "2001-01-01"}, status: 400},
		{route: "PUT /api/tasks/{id}/legal-hold", may: admins, at: number(c.task), body: Object{"legal_hold": false}},
		{route: "POST " + requests, may: admins, body: Object{"query": "Nobody Atall"}},
		{route: "GET " + requests + "/{id}", may: auditors, at: request(false)},
		{route: "GET " + requests, may: auditors},
		{route: "GET " + requests + "/{id}/export", may: admins, at: request(false)},
		{route: "POST " + requests + "/{id}/ask", may: admins, at: request(false), body: Object{}},
		{route: "POST " + requests + "/{id}/erase", may: admins, at: request(true), body: Object{"approve": false}},
		{route: "POST " + requests + "/{id}/close", may: admins, at: request(true)},
	}
}
