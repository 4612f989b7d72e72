package employee

import (
	_ "embed"
	"encoding/json/v2"
	"sync"
)

// StartingRole is a first draft of an employee, which its hirer edits.
type StartingRole struct {
	Role         string   `json:"role"`
	Name         string   `json:"name"`
	Description  string   `json:"description"`
	Instructions string   `json:"instructions"`
	Groups       []string `json:"groups" doc:"The tool groups that it starts with"`
	Starters     []string `json:"starters"`
}

//go:embed starting_roles.json
var startingRolesJSON []byte

var startingRoles = sync.OnceValue(func() (byLanguage map[string][]StartingRole) {
	if err := json.Unmarshal(startingRolesJSON, &byLanguage); err != nil {
		panic(err)
	}
	return byLanguage
})

// StartingRoles lists the roles, worded in a language.
func StartingRoles(language string) []StartingRole { return startingRoles()[language] }
