// Package studio lets an employee analyse its task's files with SQL and Python, and turn the answers into deliverables.
package studio

import (
	"context"
	"errors"
	"regexp"
	"runtime"
	"slices"
	"sync"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/authority"
	"deskhand/app/core/config"
	"deskhand/app/core/file"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
	"deskhand/app/formats/table"
	"deskhand/app/tools/files"
	"deskhand/app/tools/workspace"
)

// Services are what the studio stands on.
type Services struct {
	Base  config.Base
	Desks *workspace.Desks
	Texts *files.Texts
	// Script draws a dashboard's charts.
	Script func() ([]byte, error)
	Now    func() time.Time
}

type studio struct {
	Services
	brand *config.Set[Brand]
	// loading bounds the files that are parsed at once, each of which takes several times its size.
	loading chan struct{}
	// analysts holds the ids of the employees who have used the studio since the site started.
	analysts sync.Map
}

// Register adds the studio's tools, and the brand.
func Register(services Services) (err error) {
	s := &studio{Services: services, loading: make(chan struct{}, runtime.GOMAXPROCS(0))}
	if s.brand, err = loadBrand(s.Base); err != nil {
		return err
	}
	api.Single(s.Desks.API, "/api/brand", "how deliverables look", s.brand)
	s.Desks.Tasks.Tasks.Watch(func(t *task.Task) {
		if t.Status == task.Queued {
			s.Desks.Warm(t, func() bool { return s.isLikely(t) })
		}
	})
	return errors.Join(
		add(s, tool.Definition[struct{}]{
			Name: "list_data_tables", Description: "List the tables in this task's files, with their columns.", Schema: tool.NoArguments, Looks: true,
		}, (*session).list),
		add(s, tool.Definition[inspectArguments]{
			Name: "inspect_data_file", Description: "Show a file's tables, or its text.", Schema: inspectSchema, Opens: table.IsData, Looks: true,
		}, (*session).inspect),
		add(s, tool.Definition[queryArguments]{
			Name: "query_data", Description: "Run DuckDB SQL on this task's tables: sales.csv is the table sales. Use it for every sum and count.",
			Starts: map[string]string{"sql": queryStart},
		}, (*session).query),
		add(s, tool.Definition[analyzeArguments]{
			Name: "analyze_data",
			Description: "Run Python with pandas (pd), matplotlib (plt), openpyxl, python-docx and python-pptx. " +
				"Each table is already a DataFrame of its name. Variables last, and files that it writes are saved.",
		}, (*session).analyze),
		add(s, tool.Definition[deliverableArguments]{
			Name: "create_deliverable", Schema: deliverableSchema, Starts: map[string]string{"sql": queryStart, "title": "[A-Z0-9]"},
			Description: "Make a slide deck, report, workbook or dashboard in the company's brand.",
		}, (*session).deliver),
	)
}

// isLikely reports whether a task will want a kernel, which can then load while the model thinks.
func (s *studio) isLikely(t *task.Task) bool {
	if slices.Contains(s.Desks.Tasks.Access.Employees.ByID(t.Employee).Disabled, group) {
		return false
	}
	if _, known := s.analysts.Load(t.Employee); known {
		return true
	}
	attached, _ := s.Desks.Files().List(t.ID) // then the kernel starts when it is needed
	return slices.ContainsFunc(attached, func(f file.File) bool { return table.IsData(f.Name) })
}

const (
	group      = "data"
	queryStart = "(SELECT|WITH) "
)

var cue = regexp.MustCompile(`(?i)\.(csv|tsv|tab|xls.?|ods|parquet|(nd)?jsonl?|zip)\b|\b(` +
	`data\b|table|sql|python|pandas|anal[yíi]|análi|calcul|cálcul|chart|plot|graph|slide|deck|powerpoint|presentation|report|word\b|excel|spreadsheet|workbook|dashboard|` +
	`pptx|docx|xlsx|dados|tabela|gráfico|apresenta|relatório|planilha|painel)`)

// session is one call of a studio tool.
type session struct {
	*studio
	*workspace.Desk
	ctx       context.Context
	catalogue catalogue
	// raw is the files that the call read as they are saved.
	raw []string
}

func add[A any](s *studio, d tool.Definition[A], run func(*session, A) (tool.Result, error)) error {
	d.Group, d.Action, d.Ready, d.Cue = group, authority.Sandbox, s.Desks.PythonReady, cue
	d.Run = func(ctx context.Context, call tool.Call, arguments A) (tool.Result, error) {
		s.analysts.Store(call.Task.Employee, true)
		defer s.Desks.Warm(call.Task, func() bool { return ctx.Err() == nil }) // for the employee's next task
		return s.Desks.Use(ctx, call, func(desk *workspace.Desk) (tool.Result, error) {
			return run(&session{studio: s, Desk: desk, ctx: ctx}, arguments)
		})
	}
	return tool.Add(s.Desks.Registry, d)
}
