package extraction

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"deskhand/app/core/api"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/formats/document"
	"deskhand/app/tools/extraction/fields"
)

// View is an extraction as a member sees it.
type View struct {
	Extraction
	DuplicateOf store.ID `json:"duplicate_of,omitzero" doc:"An earlier task, of those that the caller can read, with what is likely the same document"`
	// Source is left out of lists.
	Source *fields.Source `json:"source,omitzero"`
}

// ByExtraction is the input of a route about one extraction.
type ByExtraction struct {
	api.ByID
	Extraction api.Param `path:"extraction"`
}

func (f *feature) registerRoutes() {
	route := func(pattern, summary string) api.Route { return api.Route{Pattern: pattern, Summary: summary} }
	api.Handle(f.API, route("GET /api/tasks/{id}/extractions", "List a task's extractions, with values, confidence and corrections"), f.listExtractions)
	api.Handle(f.API, route("GET /api/tasks/{id}/extractions/{extraction}", "Get an extraction with its document's text"), f.getExtraction)
	api.Handle(f.API, route("GET /api/tasks/{id}/extractions/{extraction}/pages/{page}", "Get the picture of a page, with the places of its words. It is empty for a format that has none"), f.getPicture)
	api.Handle(f.API, api.Route{Pattern: "POST /api/employees/{slug}/batch", Summary: "Extract from many files: a task for each, and one that consolidates them", Upload: true}, f.createBatch)
	api.Handle(f.API, route("GET /api/batches", "List the batches that the caller can read, newest first"), f.listBatches)
	api.Handle(f.API, route("GET /api/batches/{id}", "Get a batch's progress"), func(_ context.Context, m *people.Member, in *api.ByID) (*api.Body[Batch], error) {
		return f.answer(m, in.Key.ID)
	})
	api.Handle(f.API, route("GET /api/batches/{id}/documents", "List a batch's files and where each stands"), f.listDocuments)
	api.Handle(f.API, route("GET /api/batches/{id}/export", "Download a batch's table as it is now"), f.download)
	api.Handle(f.API, route("POST /api/batches/{id}/cancel", "Stop a batch's unfinished documents, and its watching of a folder"), f.cancel)
	api.Handle(f.API, route("POST /api/batches/{id}/retry", "Take up a batch's documents that failed or were stopped"), f.retry)
}

func (f *feature) readBy(m *people.Member) func(*task.Task) bool {
	return func(t *task.Task) bool { return f.Access.Reads(m, &t.Scope) }
}

func (f *feature) view(m *people.Member, x *Extraction) (View, error) {
	v := View{Extraction: *x}
	earlier, err := f.duplicateOf(x, f.readBy(m))
	if earlier != nil {
		v.DuplicateOf = earlier.Task
	}
	return v, err
}

func (f *feature) listExtractions(_ context.Context, m *people.Member, in *struct {
	api.ByID
	api.Paging
}) (*api.Body[api.Page[View]], error) {
	all, err := api.Reading(f.Tasks, m, in.Key.ID, func() ([]Extraction, error) {
		return store.All(f.DB, (*Extraction).columns, selectExtractions+`WHERE task = ? AND id > ? ORDER BY id LIMIT ?`, in.Key.ID, in.After.ID, in.Limit+1)
	})
	views := make([]View, len(all))
	for i := 0; err == nil && i < len(all); i++ {
		views[i], err = f.view(m, &all[i])
	}
	return api.Answer(api.PageOf(views, in.Limit, func(v View) string { return v.ID.String() }), err)
}

func (f *feature) getExtraction(_ context.Context, m *people.Member, in *ByExtraction) (*api.Body[View], error) {
	return api.Answer(api.Reading(f.Tasks, m, in.Key.ID, func() (View, error) {
		x, err := extractionOf(f.DB, in.Key.ID, in.Extraction.ID)
		if err != nil {
			return View{}, err
		}
		v, viewErr := f.view(m, x)
		v.Source, err = store.One(f.DB, func(s *fields.Source) []any { return []any{store.JSON{To: s}} }, `SELECT source FROM extractions WHERE id = ?`, x.ID)
		return v, cmp.Or(viewErr, err)
	}))
}

func (f *feature) getPicture(ctx context.Context, m *people.Member, in *struct {
	ByExtraction
	Page int `path:"page" doc:"In the file, from 1"`
}) (*api.Body[document.Picture], error) {
	x, err := api.Reading(f.Tasks, m, in.Key.ID, func() (*Extraction, error) { return extractionOf(f.DB, in.Key.ID, in.Extraction.ID) })
	if err != nil || in.Page < x.FirstPage || in.Page > x.LastPage {
		return nil, cmp.Or(err, fault.NotFound("page"))
	}
	data, err := f.Files.Read(x.Task, x.File.Name, x.File.Version)
	if err != nil {
		return nil, err
	}
	picture, err := f.Texts.Reader.Picture(ctx, x.File.Name, data, in.Page-1)
	if err != nil && !errors.Is(err, document.ErrNoPages) {
		return nil, fault.Invalid(x.File.Name, "%v", err)
	}
	return api.Answer(picture, nil)
}

func (f *feature) download(_ context.Context, m *people.Member, in *struct {
	api.ByID
	Format string `query:"format" enum:"xlsx,csv,lines" default:"xlsx" doc:"lines is the line items as CSV. The workbook has both"`
}) (*api.Download, error) {
	b, err := f.readableBatch(m, in.Key.ID)
	if err != nil {
		return nil, err
	}
	documents, err := documentsOf(f.DB, b.task, f.Access.Principals(m), 0, -1)
	if err != nil {
		return nil, err
	}
	c, err := f.gather(f.schemas.ByKey(b.schema), documents, f.readBy(m), f.readBy(m))
	if err != nil {
		return nil, err
	}
	made, err := c.file(in.Format)
	return api.Attachment(made.Name, made.Data, err)
}

func (f *feature) listBatches(_ context.Context, m *people.Member, in *api.Paging) (*api.Body[api.Page[Batch]], error) {
	views := []Batch{}
	for below := in.After.Below(); len(views) <= in.Limit; {
		page, err := store.All(f.DB, (*batch).columns, selectBatches+`WHERE task < ? AND EXISTS (
			SELECT 1 FROM task_audience a WHERE a.principal IN (SELECT value FROM json_each(?)) AND a.task = batches.task) ORDER BY task DESC LIMIT ?`,
			below, store.JSON{To: f.Access.Principals(m)}, in.Limit+1-len(views))
		if err != nil || len(page) == 0 {
			return api.Answer(api.Page[Batch]{Items: views}, err)
		}
		for _, b := range page {
			view, err := f.viewBatch(m, &b)
			if err != nil {
				return nil, err
			}
			below, views = b.task, append(views, view)
		}
		views = slices.DeleteFunc(views, func(v Batch) bool { return !v.Task.Readable })
	}
	return api.Answer(api.PageOf(views, in.Limit, func(v Batch) string { return v.ID.String() }), nil)
}
