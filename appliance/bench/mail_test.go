package bench

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"deskhand/app/core/store"
	"deskhand/appliance/harness"
)

// BenchmarkMail times one message over STARTTLS with a sign-in, and a digest of 10,000 notices.
func BenchmarkMail(b *testing.B) {
	const messages = 50
	s := harness.Start(b)
	s.Await(s.Assign("clerk", harness.Object{"body": "Work."}), "done")
	server, began := s.Mail("starttls"), time.Now()
	for range messages {
		s.Must("POST", "/api/mail/test", nil)
	}
	b.ReportMetric(time.Since(began).Seconds()*1000/messages, "message-ms")

	require.NoError(b, s.Inner.DB.Write(func(tx *store.Tx) error {
		require.NoError(b, tx.Exec(`WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < 10000)
			INSERT INTO notices (member, kind, task, at) SELECT member, kind, task, at FROM notices, n WHERE id = 1`))
		return tx.Exec(`INSERT INTO notice_mail (notice, member, due) SELECT id, member, at + 86400000 FROM notices`)
	}))
	s.Advance(25 * time.Hour)
	began = time.Now()
	s.Must("PUT", "/api/me/notices", harness.Object{})
	require.Contains(b, server.Await(harness.OwnerEmail, messages+1).GetHeader("Subject"), "10000")
	b.ReportMetric(time.Since(began).Seconds()*1000, "digest-ms")
}
