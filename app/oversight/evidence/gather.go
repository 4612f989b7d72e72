package evidence

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"

	"golang.org/x/mod/sumdb/tlog"

	"deskhand/app/core/audit"
	"deskhand/app/core/decision"
	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// pack is an export in the making. The task's files stay on disk until it is written.
type pack struct {
	Services
	task      *task.Task
	decisions []*decision.Decision
	// last is the position of the task's newest leaf when the export began.
	last int64

	manifest
	leaves    []audit.Leaf
	journal   []task.Entry
	files     []*file.File
	witnessed tlog.Tree
	documents map[string][]byte
}

// begin fixes the moment that the pack shows, since the task may be running. The rest only grows, and is read up to there.
func (s Services) begin(id store.ID) (*pack, error) {
	p := &pack{Services: s, documents: map[string][]byte{}}
	return p, s.DB.Write(func(tx *store.Tx) (err error) {
		if p.task, err = task.In(tx, id); err != nil {
			return err
		}
		if erasing, err := store.Value[bool](tx, `SELECT 1 FROM erasing WHERE task = ?`, id); erasing || err != nil {
			return cmp.Or(err, fault.Conflict("This task is being erased. Try again in a moment."))
		}
		ids, err := store.All(tx, store.Column[store.ID], `SELECT id FROM decisions WHERE task = ? ORDER BY id`, id)
		if err != nil {
			return err
		}
		p.decisions = make([]*decision.Decision, len(ids))
		for i := range ids {
			if p.decisions[i], err = decision.Get(tx, ids[i]); err != nil {
				return err
			}
		}
		p.last, err = audit.LastOfTask(tx, id)
		return err
	})
}

var (
	errTooLarge = fault.New(http.StatusRequestEntityTooLarge,
		"This task is too large for an evidence pack, which takes %d audit entries, a journal of %d MB, and %d files of %d GB in all.",
		maxLeaves, maxTextBytes>>20, maxFiles, maxFileBytes>>30)
	errAltered = fault.Conflict("What is stored of this task is not what the audit log recorded. An admin should compare it with a backup.")
)

func (p *pack) gather() (err error) {
	t := p.task
	p.manifest = manifest{Format: format, Task: t.ID, Title: t.Title, Status: string(t.Status), Salt: t.Salt, Entries: t.Entries, Names: map[string]string{}}
	if p.leaves, err = p.Log.OfTask(t.ID, 0, p.last); err != nil {
		return err
	}
	if len(p.leaves) >= maxLeaves {
		return errTooLarge
	}
	entries := make([]audit.Entry, len(p.leaves))
	for i, leaf := range p.leaves {
		if json.Unmarshal(leaf.Bytes, &entries[i]) != nil || entries[i].Subject != audit.TaskSubject(t.ID) {
			return errAltered
		}
		p.Positions = append(p.Positions, leaf.Position)
		p.name(entries[i].Actor)
	}
	p.name(t.Requester, t.Employee)
	p.name(t.Shared...)
	for _, d := range p.decisions {
		for _, vote := range d.Votes {
			p.name(vote.Seat)
		}
	}
	if p.documents[decisionsFile], err = json.MarshalIndent(p.decisions, "", "  "); err != nil {
		return err
	}
	return errors.Join(p.gatherJournal(entries), p.gatherFiles(entries), p.gatherReceipt())
}

func (p *pack) name(ids ...string) {
	for _, id := range ids {
		if m := p.Tasks.Access.Directory.Members.ByID(id); m != nil {
			p.Names[id] = m.Name
		} else if id == p.task.Employee {
			p.Names[id] = p.Tasks.Access.Employees.ByID(id).Name
		}
	}
}

func (p *pack) gatherJournal(leaves []audit.Entry) error {
	var lines []byte
	chain := newChain(p.Salt, leaves)
	err := p.Tasks.Tasks.Stored(p.Task, p.Entries, func(line []byte) error {
		entry, _, err := chain.next(line)
		if err != nil {
			return errAltered
		}
		if lines = append(append(lines, line...), '\n'); len(lines) > maxTextBytes {
			return errTooLarge
		}
		p.journal = append(p.journal, entry)
		return nil
	})
	if p.documents[journalFile] = lines; err == nil && len(p.journal) != p.Entries {
		return errAltered
	}
	return err
}

// gatherFiles finds the version of a file that each leaf records.
func (p *pack) gatherFiles(leaves []audit.Entry) error {
	newest, err := p.Tasks.Files.List(p.Task)
	if err != nil {
		return err
	}
	versions := map[string][]*file.File{}
	for _, named := range newest {
		for version := 1; version <= named.Version; version++ {
			f, err := p.Tasks.Files.Find(p.Task, named.Name, version)
			if err != nil {
				return err
			}
			digest := fileDigest(p.Salt, f.SHA256, f.Name)
			versions[digest] = append(versions[digest], f)
		}
	}
	var size int64
	for _, leaf := range savedAmong(leaves) {
		same := versions[leaf.Digest]
		if len(same) == 0 {
			return errAltered
		}
		f := same[0]
		versions[leaf.Digest], size = same[1:], size+f.Size
		p.files, p.Files = append(p.files, f), append(p.Files, savedFile{f.Name, f.Version, f.Size, f.SHA256})
	}
	if len(p.files) > maxFiles || size > maxFileBytes {
		return errTooLarge
	}
	return nil
}

// gatherReceipt leaves out a receipt that is not of this history, such as one from before a restore.
func (p *pack) gatherReceipt() error {
	receipt, err := p.Receipt()
	if receipt == "" || err != nil {
		return err
	}
	origin, head, err := audit.ParseHead(receipt)
	if err != nil {
		return err
	}
	size, err := p.Log.Size()
	if err != nil || origin != p.Log.Origin() || head.N < 1 || head.N > size {
		return err
	}
	root, err := p.Log.Root(head.N)
	if err == nil && root == head.Hash {
		p.witnessed, p.documents[receiptFile] = head, []byte(receipt)
	}
	return err
}
