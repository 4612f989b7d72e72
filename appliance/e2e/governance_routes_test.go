package e2e

import (
	. "deskhand/appliance/harness"
)

func (c *company) governanceRows() []row {
	return []row{
		{route: "GET /api/governance", may: auditors},
		{route: "PUT /api/governance", may: admins, body: Object{"retention_days": Object{"public": 3650}}},
	}
}
