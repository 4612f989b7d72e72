package bench

import (
	"net/url"
	"slices"
	"testing"
	"time"

	"deskhand/appliance/harness"
)

// BenchmarkDashboardViews times the requests that the dashboard makes of its views, at 100,000 tasks and a million entries of audit.
func BenchmarkDashboardViews(b *testing.B) {
	s, _ := fill(b)
	dashboard := s.SignIn("_superusers", harness.OwnerEmail)
	for _, view := range []struct{ name, expand, filter string }{
		{"team_tasks", "employee,team,requester", "status='failed'"}, {"audit_log", "", "subject='task/77'"},
	} {
		page := "?perPage=40&skipTotal=1&expand=" + view.expand
		for _, request := range [][2]string{{"page", page}, {"total", "?perPage=1&fields=id"}, {"one", "/77"}, {"filter", page + "&filter=" + url.QueryEscape(view.filter)}} {
			var times []time.Duration
			for range 5 {
				began := time.Now()
				dashboard.Get("/api/collections/" + view.name + "/records" + request[1])
				times = append(times, time.Since(began))
			}
			slices.Sort(times)
			b.ReportMetric(times[2].Seconds()*1000, view.name+"-"+request[0]+"-ms")
		}
	}
}
