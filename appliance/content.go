package appliance

import (
	"path/filepath"

	"deskhand/app/oversight/erasure"
	"deskhand/app/tools/files"
)

// wireContent registers what the core and the first features store, and erasure itself. A later feature registers its own.
func (s *Site) wireContent(c *common, services erasure.Services, texts *files.Texts) *erasure.Eraser {
	search := files.Search{Texts: texts, DB: s.DB}
	s.Content.Add(c.tasks.Content())
	s.Content.Add(services.Inbox.Content())
	s.Content.Add(search.Content(Home("").files()))
	s.Content.Add(s.Desks.Content(Home("").desks(), search.Mentions))
	s.Content.Add(c.employees.Content(c.checker.Knows))
	for _, kind := range c.checker.Projects.Content() {
		s.Content.Add(kind)
	}
	s.Content.FreeTables(
		// Ids, numbers, hashes, fixed words, and what is sealed.
		"audit", "audit_cursors", "clock", "timers", "secrets", "task_audience", "milestones", "employee_watchers", "model_usage",
		"notices", "notice_preferences", "second_factors", "recovery_codes", "scim_token", "scim_seats", "sync_state", "schedules", "webhook_tokens",
		// Settings. Those that are collections are searched all the same.
		"roles", "teams", "workspaces", "site", "floor", "egress", "models", "http_tools", "brand", "signin", "mail", "ldap", "ldap_status",
		"group_mappings", "scim_groups", "audit_forwarding", "starting_roles", "hub_starting_roles", "policy_state", "governance", "calendar",
		// PocketBase's. Its request log, one-time passwords and sign-in alerts are off.
		"_collections", "_migrations", "_params", "_logs", "_mfas", "_otps", "_authOrigins",
	)
	s.Content.FreeFolders("keys", "lock", Home("").commands())
	for _, name := range []string{"data.db", "auxiliary.db", "reserve", ".notify"} { // the databases answer by their tables
		s.Content.FreeFolders(filepath.Join(Home("").data(), name))
	}
	services.Base, services.Content, services.Site, services.Vault = c.Base, &s.Content, c.settings, c.secrets
	services.Timers, services.API, services.Now = s.Timers, s.API, s.now
	eraser := erasure.Register(services)
	s.background = append(s.background, eraser.Run)
	return eraser
}
