package playbooks

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnyGraphIsOrderedOrHasARealCycle(t *testing.T) {
	random, cycles := rand.New(rand.NewPCG(1, 2)), 0
	for range 2000 {
		steps := make([]Step, 1+random.IntN(8))
		for i := range steps {
			steps[i].Key = fmt.Sprint(i)
			for j := range steps {
				if random.IntN(8) == 0 {
					steps[i].DependsOn = append(steps[i].DependsOn, fmt.Sprint(j))
				} else if random.IntN(30) == 0 {
					steps[i].Deadline = fmt.Sprint(j, "+1")
				}
			}
		}
		order, cycle := inOrder(steps)
		if cycle != nil {
			cycles++
			require.Equal(t, cycle[0], cycle[len(cycle)-1])
			for i := range len(cycle) - 1 {
				require.Contains(t, steps[cycle[i]].follows(), steps[cycle[i+1]].Key)
			}
			continue
		}
		require.Len(t, order, len(steps))
		for place, at := range order {
			for _, key := range steps[at].follows() {
				require.Less(t, slices.Index(order, indexOf(steps, key)), place)
			}
		}
	}
	assert.InDelta(t, 1000, cycles, 700, "both sorts were tried")
}

func TestDeadlinesAndTitlesAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]string{"": "", "3": "start+3", "+03": "start+3", " Start + 0": "start+0", "extrair+2": "extrair+2", "d-1 +10": "d-1+10"} {
		tidy, err := tidyDeadline(typed)
		require.NoError(t, err)
		assert.Equal(t, want, tidy)
	}
	for _, typed := range []string{"extrair", "-1", "a+1000", "a+b+1", "1.5"} {
		_, err := tidyDeadline(typed)
		assert.Error(t, err, typed)
	}
	assert.Equal(t, "01/2027 01 12/2026 31 2027-01-31 {Acme}",
		fillTitle("{mes}/{ano} {Mês} {{previous_month}}/{previous_month_year} { day } {date} {Acme}", time.Date(2027, 1, 31, 0, 0, 0, 0, time.UTC)))
}
