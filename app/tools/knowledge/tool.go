package knowledge

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"deskhand/app/core/authority"
	"deskhand/app/core/connection"
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
	"deskhand/app/formats/text"
	"deskhand/app/tools/knowledge/index"
)

const (
	group = "knowledge"
	// shownToModel is the most passages in a result. One that scores far below the best would only restrict the task.
	shownToModel, weakest = 5, 1.0 / 3
	longestQuestion       = 2000

	nothingFound = "The knowledge base has nothing on this. Try other words, or say that you found nothing.\n"
	rebuilding   = "The search index is being rebuilt, so passages may be missing. Tell the person so.\n"
	weakMatch    = "None of these matches the question well.\n"
	howToCite    = "Answer from these passages only. After each fact, put its passage's number in square brackets, like [%d].\n"
	aboveModel   = "Some sources were not searched, since their classification is above what your model may receive. Tell the person so.\n"
)

type arguments struct {
	Query string `json:"query" jsonschema:"the question, or its key words"`
}

func (l *Library) registerTool() error {
	l.Registry.AddCollections(func() (collections []tool.Collection) {
		for _, s := range l.sources.All() {
			collections = append(collections, s.collection())
		}
		return collections
	})
	return tool.Add(l.Registry, tool.Definition[arguments]{
		Name: "search_knowledge", Description: "Search the company's policies, procedures and documents.", Group: group, Action: authority.Read,
		Serves: func(e *employee.Employee) bool {
			return slices.ContainsFunc(l.sources.All(), func(s *Source) bool { return s.collection().UsedBy(e) })
		},
		For: func(t *task.Task) bool { return t.From == nil || slices.ContainsFunc(l.sources.All(), l.usedIn(t)) },
		Run: l.searchForTask, Answers: l.answersTask,
	})
}

// usedIn tells the sources of a task's employee that those it came through have too.
func (l *Library) usedIn(t *task.Task) func(*Source) bool {
	return func(s *Source) bool {
		return !l.Access.AnyWorker(&t.Scope, func(e *employee.Employee) bool { return !s.collection().UsedBy(e) })
	}
}

// scopeOf gives what a task may search. withheld is set when its model's level takes some of that away.
func (l *Library) scopeOf(call tool.Call, question string) (s *search, sources []*Source, withheld bool) {
	e := l.Access.Employees.ByID(call.Task.Employee)
	s = &search{
		Query: index.Query{Words: question, Limit: shownToModel}, team: e.Team, level: cmp.Or(call.Task.Level, label.Internal),
		within: l.usedIn(call.Task),
	}
	for _, id := range call.Instructors {
		s.askers = append(s.askers, l.Access.Directory.Acting(id))
	}
	// A passage above the model's level would end the task at its next turn.
	readable, model := l.searchable(s), connection.For(l.Models, e.Model)
	sources = slices.DeleteFunc(slices.Clone(readable), func(source *Source) bool { return model == nil || !model.Receives(source.Level) })
	return s, sources, len(sources) < len(readable)
}

func (l *Library) answersTask(ctx context.Context, call tool.Call, question string) bool {
	s, sources, _ := l.scopeOf(call, question)
	hits, _ := l.find(ctx, s, sources) // after a failure the model is left to search by itself
	return answered(hits)
}

func (l *Library) searchForTask(ctx context.Context, call tool.Call, a arguments) (tool.Result, error) {
	if strings.TrimSpace(a.Query) == "" || len(a.Query) > longestQuestion {
		return tool.Result{}, fault.Invalid("query", "give a question or some key words, in at most %d bytes", longestQuestion)
	}
	s, sources, withheld := l.scopeOf(call, a.Query)
	hits, err := l.find(ctx, s, sources)
	if err != nil {
		return tool.Result{}, err
	}
	var remarks string
	if s.partial {
		remarks = rebuilding
	} else if !answered(hits) {
		l.noteGap(a.Query, call.Task.ID, sources)
		if remarks = nothingFound; len(hits) > 0 {
			remarks = weakMatch
		}
	}
	if withheld {
		remarks += aboveModel
	}
	result, err := l.cite(call.Task, hits, call.Room-len(remarks)-len(howToCite)-8)
	if len(result.Citations) > 0 {
		remarks += fmt.Sprintf(howToCite, result.Citations[0].Number)
	}
	result.Text = strings.TrimSpace(result.Text + remarks)
	return result, err
}

// cite writes as many hits as there is room for. A passage that the task has seen before keeps its number.
func (l *Library) cite(t *task.Task, hits []hit, room int) (result tool.Result, err error) {
	known, err := l.Tasks.Citations(t)
	if err != nil {
		return result, err
	}
	for _, h := range hits {
		if h.score < hits[0].score*weakest {
			break
		}
		c := task.Citation{Passage: l.show(h), Number: len(known) + 1}
		if i := slices.IndexFunc(known, func(k task.Citation) bool { return k.ID == c.ID }); i >= 0 {
			c.Number = known[i].Number
		}
		block := l.written(c)
		if len(result.Text)+len(block) > room {
			if result.Text != "" {
				break
			}
			const cut = "… (the rest does not fit)\n\n"
			block = text.Head(block, max(room-len(cut), 0)) + cut
		}
		if c.Number > len(known) {
			known = append(known, c)
		}
		result.Text, result.Citations, result.Label = result.Text+block, append(result.Citations, c), result.Label.Join(h.label())
	}
	return result, nil
}

func (l *Library) written(c task.Citation) string {
	about := []string{c.Date.In(l.Site.Only().Location()).Format(time.DateOnly)}
	if c.Page > 0 {
		about = append(about, fmt.Sprint("page ", c.Page))
	}
	if about = append(about, c.Link); c.Outdated {
		about = append(about, "OUTDATED: say that it is past its review")
	}
	title := c.Title
	if c.Heading != "" && c.Heading != title {
		title += " › " + strings.TrimPrefix(c.Heading, title+" › ")
	}
	return fmt.Sprintf("[%d] %s (%s)\n%s\n\n", c.Number, title, strings.Join(about, ", "), c.Text)
}
