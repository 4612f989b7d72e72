package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

// BenchmarkLDAP is here, and not with the others, because the server is.
func BenchmarkLDAP(b *testing.B) {
	for _, size := range []int{200, 2000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			s := ldapSite{Site: Start(b), server: startSlapd(b)}
			for i := range size {
				s.people = append(s.people, s.server.person(fmt.Sprint("p", i)))
			}
			s.staff = s.server.group("staff")
			s.server.serve(s.Site)
			s.Must(put, "/api/group-mappings/staff", Object{"group": s.staff, "teams": []string{"finance"}})
			s.Must(put, "/api/ldap", Object{"enabled": true})
			s.awaitState("ok")
			s.server.seat(s.staff, s.people...)
			timed := func(what string, work func()) {
				began := time.Now()
				work()
				b.ReportMetric(time.Since(began).Seconds()*1000, "ms/"+what)
			}
			timed("first-sync", func() { s.sync() })
			timed("idle-sync", func() { s.sync() })
			timed("sign-in", func() { s.enter("p7") })
			require.Len(b, seatedInTeam(s.Site, "finance"), size)
		})
	}
}
