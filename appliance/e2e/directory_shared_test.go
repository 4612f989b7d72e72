package e2e

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "deskhand/appliance/harness"
)

// installedInCache returns the path of something that `make test` installs.
func installedInCache(t testing.TB, path string) string {
	userCache, _ := os.UserCacheDir()
	path = filepath.Join(cmp.Or(os.Getenv("DESKHAND_CACHE"), filepath.Join(userCache, "deskhand")), path)
	_, err := os.Stat(path)
	require.NoError(t, err, "run `make test` once")
	return path
}

// listedMember finds a member by id or address.
func listedMember(s *Site, idOrEmail string) gjson.Result {
	all := s.Get("/api/members")
	if found := all.Get(`items.#(email=="` + idOrEmail + `")`); found.Exists() {
		return found
	}
	return all.Get(`items.#(id=="` + idOrEmail + `")`)
}

func listedTeam(s *Site, slug string) gjson.Result {
	return s.Get("/api/teams").Get(`items.#(slug=="` + slug + `")`)
}

func seatedInTeam(s *Site, slug string) []string { return Strings(listedTeam(s, slug).Get("members")) }

func awaitMemberField(s *Site, idOrEmail, field, value string) {
	s.T.Helper()
	Until(s.T, func() bool { return listedMember(s, idOrEmail).Get(field).String() == value }, func() string { return s.Get("/api/members").Body })
}

func tryPassword(s *Site, collection, identity, password string) Response {
	stranger := Client{T: s.T, URL: s.URL}
	return stranger.Do(post, "/api/collections/"+collection+"/auth-with-password", Object{"identity": identity, "password": password})
}

func addCustomRole(s *Site, slug string, rights ...string) string {
	return s.Must(put, "/api/roles/"+slug, Object{"rights": rights}).Get("id").Str
}

// linkFirstConflict has the owner say that a directory's person is the member who has their address.
func linkFirstConflict(s *Site) {
	s.Must(post, "/api/directory/conflicts/"+s.Get("/api/directory/conflicts").Get(`items.#(kind=="email_taken").id`).Str+"/link", nil)
}

func actionsBy(s *Site, actor string) []string {
	return Strings(s.Get("/api/audit?limit=1000").Get(`items.#(actor=="` + actor + `")#.action`))
}
