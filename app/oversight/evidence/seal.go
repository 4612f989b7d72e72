package evidence

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/klauspost/compress/zip"

	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// seal records the export with the manifest's digest, and proves every leaf against a checkpoint that covers it.
func (p *pack) seal(by *people.Member) (err error) {
	p.name(by.ID)
	if p.documents[summaryFile], err = p.summary(by); err != nil {
		return err
	}
	p.Documents = map[string]string{}
	for name, data := range p.documents {
		if len(data) > maxTextBytes {
			return errTooLarge
		}
		p.Documents[name] = file.Sum(data)
	}
	if p.documents[manifestFile], err = json.Marshal(p.manifest); err != nil {
		return err
	}
	if len(p.documents[manifestFile]) > maxManifestBytes {
		return errTooLarge
	}
	var position int64
	err = p.DB.Write(func(tx *store.Tx) error {
		err := p.Log.Append(tx, audit.Entry{
			Actor: by.ID, Action: exportedAction, Subject: audit.TaskSubject(p.Task), Digest: audit.Digest(p.Salt, p.documents[manifestFile]),
		})
		if err == nil {
			position, err = audit.LastOfTask(tx, p.Task)
		}
		return err
	})
	if err != nil {
		return err
	}
	own, err := p.Log.OfTask(p.Task, position, position)
	if err != nil {
		return err
	}
	err = p.prove(append(p.leaves, own...))
	if damage, ok := errors.AsType[*audit.Damage](err); ok {
		return fault.Conflict("No evidence can be given: %v. Run `deskhand audit verify`.", damage)
	}
	return err
}

func (p *pack) prove(leaves []audit.Leaf) error {
	prover, err := p.Log.Prover()
	if err != nil {
		return err
	}
	p.documents[checkpointFile] = prover.Checkpoint
	for _, leaf := range leaves {
		proof, err := prover.Inclusion(leaf)
		if err = errors.Join(err, p.addJSON(inclusionFile, proof)); err != nil {
			return err
		}
		p.documents[leavesFile] = append(append(p.documents[leavesFile], leaf.Bytes...), '\n')
	}
	if p.witnessed.N == 0 {
		return nil
	}
	proof, err := prover.Consistency(p.witnessed.N)
	return errors.Join(err, p.addJSON(consistencyFile, proof))
}

func (p *pack) addJSON(document string, value any) error {
	line, err := json.Marshal(value)
	p.documents[document] = append(append(p.documents[document], line...), '\n')
	return err
}

func (p *pack) write(w io.Writer) error {
	archive := zip.NewWriter(w)
	for _, name := range slices.Sorted(maps.Keys(p.documents)) {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: p.Now()})
		if err == nil {
			_, err = member.Write(p.documents[name])
		}
		if err != nil {
			return err
		}
	}
	for i, f := range p.files {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: p.Files[i].Path(), Method: zip.Deflate, Modified: f.Created})
		if err == nil {
			err = p.copyFile(member, f)
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}

func (p *pack) copyFile(w io.Writer, f *file.File) error {
	content, err := p.Tasks.Files.Open(f)
	if err != nil {
		return err
	}
	defer content.Close()
	sum, err := sumOf(io.TeeReader(content, w))
	if err == nil && sum != f.SHA256 {
		err = fmt.Errorf("%s, a file of task %s, was changed on the disk", content.Name(), p.Task)
	}
	return err
}
