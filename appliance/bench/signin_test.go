package bench

import (
	"testing"
	"time"

	"deskhand/appliance/harness"
)

// BenchmarkCredentials times one small request by token and by API key, among a member's most keys.
func BenchmarkCredentials(b *testing.B) {
	const requests = 5000
	s := harness.Start(b)
	script := *s.Client
	for range 100 {
		script.Token = s.Must("POST", "/api/keys", harness.Object{"name": "script"}).Get("key").Str
	}
	for unit, caller := range map[string]*harness.Client{"µs/token": s.Client, "µs/key": &script} {
		s.Restart() // for a full allowance of requests
		began := time.Now()
		for range requests {
			caller.Get("/api/me")
		}
		b.ReportMetric(float64(time.Since(began).Microseconds())/requests, unit)
	}
}
