package e2e

import (
	. "deskhand/appliance/harness"
)

func (c *company) policyRows() []row {
	role := Object{"name": "Teller"}
	c.Must(put, "/api/starting-roles/teller", role)
	return []row{
		{route: "GET /api/starting-roles", may: admins},
		{route: "GET /api/starting-roles/{name}", may: admins, at: "teller"},
		{route: "PUT /api/starting-roles/{name}", may: admins, at: "teller", body: role},
		{route: "DELETE /api/starting-roles/{name}", may: admins, at: c.made("/api/starting-roles/", role)},
		{route: "GET /api/policy", may: auditors},
		{route: "POST /api/policy/confirm", may: admins, body: Object{"digest": ""}, status: 409},
	}
}

func (c *company) hubPolicyRows() []row {
	policy := Object{"groups": []string{"elsewhere"}, "content": Object{"floor": demanding("read", "notify")}}
	c.Must(put, hubPolicies+"base", policy)
	stale := Object{"digest": "of another"}
	publishPolicy(c.Site, "letters", letters("Hello"), "elsewhere")
	return []row{
		{route: "GET /api/hub/policy-proposals", may: auditors},
		{route: "POST /api/hub/policy-proposals/{name}/approve", may: admins, at: "letters", body: stale, status: 409},
		{route: "POST /api/hub/policy-proposals/{name}/reject", may: admins, at: "letters", body: stale, status: 409},
		{route: "GET /api/hub/policies", may: auditors},
		{route: "GET /api/hub/policies/{name}", may: auditors, at: "base"},
		{route: "GET /api/hub/policies/{name}/versions", may: auditors, at: "base"},
		{route: "PUT /api/hub/policies/{name}", may: admins, at: "base", body: policy},
		{route: "DELETE /api/hub/policies/{name}", may: admins, at: c.made(hubPolicies, policy)},
		{route: "GET /api/hub/rollout", may: auditors},
		{route: "GET /api/hub/sites/{site}/configuration", may: auditors, at: "Plant"},
		{route: "GET /api/hub/sites/{site}/configuration/history", may: auditors, at: "Plant"},
		{route: "POST /api/hub/sites/{site}/resend", may: admins, at: "Plant"},
	}
}
