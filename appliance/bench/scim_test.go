package bench

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	. "deskhand/appliance/harness"
)

// BenchmarkSCIM is a provider's first load of a company, and its everyday requests afterwards, one at a time.
func BenchmarkSCIM(b *testing.B) {
	for _, size := range []int{200, 2000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			provider := Start(b).SCIM()
			each := func(what string, times int, request func(i int)) {
				began := time.Now()
				for i := range times {
					request(i)
				}
				b.ReportMetric(time.Since(began).Seconds()*1000/float64(times), "ms/"+what)
			}
			find := func(filter string) func(int) {
				return func(i int) { provider.Get("/Users?filter=" + url.QueryEscape(fmt.Sprintf(filter, i))) }
			}
			ids := make([]string, size)
			each("create-user", size, func(i int) {
				ids[i] = provider.Must(http.MethodPost, "/Users", SCIMUser(fmt.Sprint("user", i))).Get("id").Str
			})
			each("find-by-name", 100, find(`userName eq "user%d"`))
			each("find-by-email", 100, find(`emails[type eq "work"].value eq "user%d@example.com"`))
			each("last-page", 10, func(int) { provider.Get(fmt.Sprint("/Users?count=100&startIndex=", size-99)) })
			var group string
			each("create-group", 1, func(int) {
				group = "/Groups/" + provider.Must(http.MethodPost, "/Groups", SCIMGroup("All", ids...)).Get("id").Str
			})
			each("get-group", 10, func(int) { provider.Get(group) })
			each("move-member", 100, func(i int) {
				provider.Must(http.MethodPatch, group, SCIMPatch(Object{"op": []string{"Remove", "Add"}[i%2], "path": "members", "value": SCIMValues(ids[i/2])}))
			})
			each("deactivate", 100, func(i int) {
				provider.Must(http.MethodPatch, "/Users/"+ids[i], SCIMPatch(Object{"op": "Replace", "path": "active", "value": "False"}))
			})
			each("delete-group", 1, func(int) { provider.Must(http.MethodDelete, group, nil) })
		})
	}
}
