// Package directory lets a company's directory say who the members are: LDAP or Active Directory, which Deskhand asks,
// and SCIM, which tells Deskhand. Package roster holds the rules that both obey.
package directory

import (
	"deskhand/app/core/egress"
	"deskhand/app/core/vault"
	"deskhand/app/oversight/directory/ldap"
	"deskhand/app/oversight/directory/roster"
	"deskhand/app/oversight/directory/scim"
)

// Services are what the directories stand on.
type Services = roster.Services

// Serves reports whether a router pattern is one of the feature's own, outside the API.
func Serves(pattern string) bool { return scim.Serves(pattern) }

// Register adds the group mappings, LDAP and SCIM.
func Register(services Services, guard *egress.Guard, secrets *vault.Vault) error {
	shared, err := roster.Register(services)
	if err != nil {
		return err
	}
	scim.Register(shared)
	return ldap.Register(shared, guard, secrets)
}
