package projects

import (
	"deskhand/app/core/config"
	"deskhand/app/core/people"
	"deskhand/app/core/project"
	"deskhand/app/core/store"
)

// owned leaves confidential projects out: their members take a leaver's place, and no admin chooses who.
func (f feature) owned(member string) []*project.Project {
	return f.projects.Where(func(p *project.Project) bool { return p.Owner == member && !p.Confidential })
}

// handOver gives a project to someone who could already work in it.
func (f feature) handOver(tx *store.Tx, admin, from, to *people.Member) (moved bool, err error) {
	for _, p := range f.owned(from.ID) {
		if err == nil && f.projects.Takes(to, p) {
			moved = true
			_, err = f.projects.SaveIn(tx, config.Edit[project.Project]{Actor: admin.ID, Key: p.ID, Apply: func(p *project.Project) error {
				p.Owner = to.ID
				return nil
			}})
		}
	}
	return moved, err
}
