package appliance

import (
	"errors"
	"os"
	"path/filepath"

	"deskhand/app/core/folder"
	"deskhand/app/formats/document"
	"deskhand/app/oversight/erasure"
	"deskhand/app/oversight/evidence"
	"deskhand/app/oversight/governance"
	"deskhand/app/oversight/governance/classification"
	"deskhand/app/oversight/governance/dlp"
	"deskhand/app/oversight/leavers"
	"deskhand/app/tools/calculators"
	"deskhand/app/tools/extraction"
	"deskhand/app/tools/files"
	"deskhand/app/tools/httptools"
	"deskhand/app/tools/human"
	"deskhand/app/tools/knowledge"
	"deskhand/app/tools/memos"
	"deskhand/app/tools/proposals"
	"deskhand/app/tools/studio"
	"deskhand/app/tools/workspace"
	"deskhand/app/work/activity"
	"deskhand/app/work/handoffs"
	"deskhand/app/work/maximizer"
	"deskhand/app/work/mywork"
	"deskhand/app/work/outreach"
	"deskhand/app/work/outreach/conversations"
	"deskhand/app/work/playbooks"
	"deskhand/app/work/projects"
	"deskhand/app/work/queues"
	"deskhand/app/work/signoff"
	"deskhand/app/work/standing"
	"deskhand/app/work/watchers"
	"deskhand/sandboxes/container"
	"deskhand/ui"
)

// wireFeatures is the one list of a site's features. Each comes after those that it builds on.
func (s *Site) wireFeatures(r *runtime, sandboxConfig container.Config) error {
	db, now, c, base, checker, tasks := s.DB, s.now, r.common, r.Base, r.checker, r.tasks
	floor, ticker, client, taskFiles, tools, inbox, taskRoutes := r.floor, r.ticker, r.llm, r.files, r.tools, r.inbox, r.taskRoutes
	rules, err := governance.Register(base, s.API)
	if err != nil {
		return err
	}
	governance.Share(s.Kinds, rules, now)
	activity.Register(s.API, taskRoutes)
	signoff.Register(s.API, taskRoutes)
	belongings := leavers.Register(s.API, inbox)
	projects.Register(s.API, inbox, belongings)
	evidence.Register(evidence.Services{DB: db, Log: s.log, Tasks: taskRoutes, Site: c.settings, Receipt: s.Link.Receipt, API: s.API, Now: now})
	sandboxConfig.Hidden = string(s.home)
	sandbox := container.New(sandboxConfig)
	texts := &files.Texts{Files: taskFiles, Reader: document.Reader{Programs: sandbox}}
	if err := errors.Join(files.Register(tools, texts, s.API, taskRoutes), human.Register(tools)); err != nil {
		return err
	}
	colleagues, err := handoffs.Register(handoffs.Services{Tasks: taskRoutes, DB: db, Models: c.models, Timers: s.Timers, Registry: tools, Content: &s.Content, API: s.API})
	if err := errors.Join(err, maximizer.Register(maximizer.Services{
		Base: base, Tasks: taskRoutes, Handoffs: colleagues, Site: c.settings, Timers: s.Timers, Content: &s.Content, API: s.API, Now: now,
	})); err != nil {
		return err
	}
	allowed := folder.Policy{Home: string(s.home), Only: filepath.SplitList(os.Getenv("DESKHAND_FOLDERS"))}
	s.Knowledge, err = knowledge.Register(knowledge.Services{
		Base: base, Home: string(s.home), Index: s.home.index(), Folders: allowed.Only,
		Access: checker, Site: c.settings, Tasks: tasks, Models: c.models, LLM: client, Reader: texts.Reader, Egress: s.Egress,
		Timers: s.Timers, Registry: tools, Content: &s.Content, Mentions: files.Search{Texts: texts, DB: db}.Mentions, API: s.API, Now: now,
	})
	if err != nil {
		return err
	}
	belongings.Add(s.Knowledge.Owned())
	s.background = append(s.background, tireless(s.Knowledge.Run))
	watching := watchers.Register(watchers.Services{
		Base: base, Access: checker, Tasks: tasks, Files: taskFiles, Notices: c.notices, Egress: s.Egress, Timers: s.Timers, Ticker: ticker,
		Library: s.Knowledge, Content: &s.Content, API: s.API, Now: now,
	})
	belongings.Add(watching.Belonging())
	s.background = append(s.background, tireless(watching.Run))
	items, err := mywork.Register(mywork.Services{
		Base: base, Tasks: taskRoutes, Registry: tools, Content: &s.Content, Mentions: files.Search{Texts: texts, DB: db}.Mentions,
		Leavers: belongings, API: s.API, Now: now,
	})
	if err != nil {
		return err
	}
	s.Items = items
	if s.Queues, err = queues.Register(queues.Services{Items: items, Calendar: r.calendar, Watchers: watching}); err != nil {
		return err
	}
	_, proposalsErr := proposals.Register(proposals.Services{Inbox: inbox, Tasks: tasks, Texts: texts, Library: s.Knowledge, Site: c.settings, Registry: tools, Now: now})
	memosErr := memos.Register(memos.Services{Base: base, Inbox: inbox, Models: c.models, Registry: tools, Content: &s.Content, API: s.API})
	if err := errors.Join(proposalsErr, memosErr); err != nil {
		return err
	}
	playbooks.Register(playbooks.Services{
		Base: base, Access: checker, Items: items, Queues: s.Queues, Files: taskFiles, Site: c.settings, Calendar: r.calendar, Ticker: ticker,
		Timers: s.Timers, Notices: c.notices, Content: &s.Content, Leavers: belongings, API: s.API, Now: now,
	})
	if err := s.wireMeetings(r, items, belongings, texts.Reader); err != nil {
		return err
	}
	classification.Register(s.API, taskRoutes, c.models)
	dlp.Register(dlp.Services{Settings: rules, LLM: client, Tools: tools, Files: taskFiles, Reader: texts.Reader, Egress: s.Egress, Content: &s.Content})
	s.Desks, err = workspace.Register(workspace.Services{
		Dir: s.home.desks(), Sandbox: sandbox, DB: db, Tasks: taskRoutes, Site: c.settings, Timers: s.Timers, Registry: tools, API: s.API, Now: now,
	})
	eraser := s.wireContent(c, erasure.Services{Tasks: taskRoutes, Rules: rules}, texts)
	folders, standingErr := standing.Register(standing.Services{
		Base: base, Tasks: taskRoutes, Site: c.settings, Ticker: ticker, Timers: s.Timers, Registry: tools, Allowed: allowed,
		Content: &s.Content, Leavers: belongings, Erase: eraser.Delete, API: s.API, Now: now,
	})
	s.background = append(s.background, tireless(folders.Run))
	if err := errors.Join(err, standingErr); err != nil {
		return err
	}
	takeMessages, err := outreach.Register(outreach.Services{
		Services: conversations.Services{
			Tasks: taskRoutes, DB: db, Site: c.settings, Calendar: r.calendar, Timers: s.Timers, Registry: tools, Content: &s.Content, API: s.API, Now: now,
		},
		Base: base, Mail: c.mail, Standing: folders.Post(), Egress: s.Egress, Vault: c.secrets,
	})
	if err != nil {
		return err
	}
	s.background = append(s.background, tireless(takeMessages))
	return errors.Join(
		s.wireExport(c, nil),
		extraction.Register(extraction.Services{
			Base: base, Tasks: taskRoutes, Site: c.settings, Texts: texts, Folders: folders, Timers: s.Timers, Registry: tools,
			Content: &s.Content, Leavers: belongings, API: s.API,
		}),
		studio.Register(studio.Services{Base: base, Desks: s.Desks, Texts: texts, Script: ui.DashboardScript, Now: now}),
		calculators.Register(calculators.Services{Base: base, Tasks: taskRoutes, Site: c.settings, Texts: texts, Registry: tools, Content: &s.Content, API: s.API, Now: now}),
		httptools.Register(httptools.Services{Base: base, Teams: c.directory.Teams, Floor: floor, Registry: tools, Files: taskFiles, Egress: s.Egress, Vault: c.secrets, API: s.API}),
	)
}
