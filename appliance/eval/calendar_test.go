//go:build ollama

package eval

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

// The expected business days are the weekdays that ANBIMA's list of bank holidays leaves.
func TestEvalBrazilsBusinessDays(t *testing.T) {
	if os.Getenv("DESKHAND_DATA") == "" {
		t.Skip("name the folder of the data sets, as in: make eval DATA=folder")
	}
	data, err := os.ReadFile(filepath.Join(os.Getenv("DESKHAND_DATA"), "holidays-br", "anbima.txt"))
	require.NoError(t, err)
	holidays := strings.Fields(string(data))
	var want []string
	for day := time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC); day.Year() < 2100; day = day.AddDate(0, 0, 1) {
		if date := day.Format(time.DateOnly); day.Weekday()%6 != 0 && !slices.Contains(holidays, date) {
			want = append(want, date)
		}
	}
	s := Start(t)
	s.Must(http.MethodPut, "/api/calendar", Object{"country": "BR"})
	require.Equal(t, want, Strings(s.Get("/api/calendar/days?from=2001-01-01&to=2099-12-31").Get("days")))
	t.Logf("all %d business days from 2001 to 2099 agree", len(want))
}
