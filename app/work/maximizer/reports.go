package maximizer

import (
	"context"
	"errors"
	"slices"
	"time"

	"deskhand/app/core/config"
	"deskhand/app/core/live"
	"deskhand/app/core/notify"
	"deskhand/app/core/project"
	"deskhand/app/core/store"
)

// reportTimer's key is a project.
const reportTimer = "maximizer.report"

// Report is a project's figures since the report before.
type Report struct {
	ID store.ID `json:"id"`
	Figures
}

func reports(q store.Querier, project string, after store.ID, limit int) ([]Report, error) {
	return store.All(q, func(r *Report) []any { return []any{&r.ID, store.JSON{To: &r.Figures}} },
		`SELECT id, figures FROM project_reports WHERE project = ? AND id < ? ORDER BY id DESC LIMIT ?`, project, after.Below(), limit)
}

func (f *feature) planReport(c config.Change[Autonomy]) error {
	switch every := c.New.reportEvery(); every {
	case c.Old.reportEvery():
		return nil
	case 0:
		return f.Timers.Cancel(c.Tx, reportTimer, c.Old.ID)
	default:
		return f.Timers.Set(c.Tx, reportTimer, c.New.ID, f.Now().Add(every))
	}
}

// report covers all the time since the last one, so after downtime there is one and no gap.
func (f *feature) report(_ context.Context, id string) error {
	last, err := reports(f.DB, id, 0, 1)
	if err != nil {
		return err
	}
	from := f.Now().Add(-f.autonomy.ByID(id).reportEvery())
	if len(last) > 0 {
		from = last[0].To
	} else if from, err = f.firstEvent(id, from); err != nil {
		return err
	}
	s, err := f.survey(id, nil, from)
	if err != nil {
		return err
	}
	return f.DB.Write(func(tx *store.Tx) error {
		autonomy, autonomyErr := f.autonomy.In(tx, id)
		p, err := project.In(tx, id)
		if err = errors.Join(autonomyErr, err); err != nil || autonomy.reportEvery() == 0 {
			return err
		}
		tx.OnCommit(func() { f.Hub.Publish(live.Event{Kind: f.autonomy.Noun, Audience: []string{project.Principal(id)}}) })
		told := slices.DeleteFunc(f.projects.Keepers(p), func(member string) bool { return !p.Has(member) })
		return errors.Join(
			tx.Exec(`INSERT INTO project_reports (project, figures) VALUES (?, ?)`, id, store.JSON{To: s.Figures}),
			f.Inbox.Notices.Tell(tx, notify.Notice{Kind: notify.ProjectReport, Project: id, At: s.To}, told...),
			f.Timers.Set(tx, reportTimer, id, s.To.Add(autonomy.reportEvery())),
		)
	})
}

// firstEvent is when the project's work began, if that was before a time. The first report goes back to it.
func (f *feature) firstEvent(id string, latest time.Time) (time.Time, error) {
	at, err := store.Value[int64](f.DB, `SELECT min(ifnull(min(at), ?2), ?2) FROM project_events WHERE project = ?1`, id, latest.UnixMilli())
	return time.UnixMilli(at), err
}
