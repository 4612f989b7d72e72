package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/work/mywork"
	. "deskhand/appliance/harness"
)

// fillQueue makes real items. Of every ten, four wait, one is in progress with the member, one is in review, and four are done.
func fillQueue(b *testing.B, items int) (member *Client) {
	s := Start(b)
	member, colleague := s.Add("member", "member", "finance"), s.Add("colleague", "member", "finance")
	s.Must("PUT", "/api/queues/desk", Object{"team": "finance", "default_category": "General", "categories": []Object{
		{"name": "Invoices", "keywords": []string{"invoice"}, "sla_hours": 40}, {"name": "Refunds", "keywords": []string{"refund"}, "sla_hours": 80},
	}})
	q := s.Inner.Queues.Set.ByKey("desk")
	add := func(tx *store.Tx, i int) error {
		n := mywork.New{Body: "Please look at this today. The papers are in the shared folder, under the supplier's name."}
		n.Title, n.Priority, n.Requester = fmt.Sprint([]string{"Invoice ", "Refund ", "Question "}[i%3], i), task.Priorities[i%7%4], s.ID
		if n.Evidence.Approval = i%10 == 5; i%11 == 0 {
			n.Due = s.Now().Add(-time.Hour)
		}
		it, err := s.Inner.Queues.Put(tx, q, s.ID, n)
		switch {
		case err != nil || i%10 < 4:
			return err
		case i%10 == 4:
			return s.Inner.Items.EditIn(tx, it.ID, member.ID, (*mywork.Edit).Start)
		}
		return s.Inner.Items.EditIn(tx, it.ID, colleague.ID, func(e *mywork.Edit) error { return e.Finish("Settled.", "") })
	}
	for first := 0; first < items; first += 1000 {
		require.NoError(b, s.Inner.DB.Write(func(tx *store.Tx) (err error) {
			for i := first; err == nil && i < first+1000; i++ {
				err = add(tx, i)
			}
			return err
		}))
	}
	return member
}

// BenchmarkQueues times each request at 10,000 and at 100,000 items in one queue, turn and turn about.
func BenchmarkQueues(b *testing.B) {
	small, large := fillQueue(b, 10_000), fillQueue(b, 100_000)
	compare := func(name, method, path string, body any) {
		var times [2][]float64
		for range 101 {
			for i, c := range []*Client{small, large} {
				began := time.Now()
				require.Equal(b, 200, c.Do(method, path, body).Status)
				times[i] = append(times[i], time.Since(began).Seconds()*1000)
			}
		}
		b.ReportMetric(median(times[1]), name+"-ms")
		b.ReportMetric(median(times[1])/median(times[0]), name+"-growth")
	}
	compare("next", "POST", "/api/queues/desk/next", nil)
	compare("send", "POST", "/api/queues/desk/items", Object{"title": "One more invoice"})
	compare("board", "GET", "/api/queues/desk/board", nil)
	compare("queues", "GET", "/api/queues", nil)
	compare("mine", "GET", "/api/work-items?mine=true&status=open", nil)
	compare("all", "GET", "/api/work-items", nil)
}
