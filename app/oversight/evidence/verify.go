package evidence

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"

	"deskhand/app/core/audit"
	"deskhand/app/core/task"
)

// Keys are what a pack is checked with. They come from whoever checks it, never from the pack.
type Keys struct {
	Site note.Verifier
	// Hub has any number, since a receipt may be older than the hub's present key.
	Hub []note.Verifier
}

// Findings are what a pack that verified shows.
type Findings struct {
	manifest
	origin string
	head   tlog.Tree
	// leaves end with the export's own.
	leaves []audit.Entry
	// witnessed is how much of the log the hub signed for, once that is checked.
	witnessed        int64
	witnessedSeq     int
	models           []Model
	decided          []task.Entry
	uncheckedWitness bool
}

type verifier struct {
	Findings
	pack *archive
	keys Keys
}

// Verify checks a pack, and names the first thing that is wrong with it. Each step trusts only what an earlier one proved.
func Verify(from io.ReaderAt, size int64, keys Keys) (*Findings, error) {
	pack, err := openArchive(from, size)
	if err != nil {
		return nil, err
	}
	v := &verifier{pack: pack, keys: keys}
	for _, step := range []func() error{v.checkpoint, v.inclusion, v.seal, v.receipt, v.journal, v.files, v.documents, pack.nothingElse} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return &v.Findings, nil
}

func (v *verifier) signed(name, whose string, keys ...note.Verifier) (origin string, head tlog.Tree, err error) {
	text, err := v.pack.bytes(name, maxNoteBytes)
	if err != nil {
		return "", head, err
	}
	opened, err := note.Open(text, note.VerifierList(keys...))
	if err != nil {
		return "", head, fmt.Errorf("%s does not carry the signature of the given key: it was changed, or that is not the %s's key", name, whose)
	}
	return audit.ParseHead(opened.Text)
}

func (v *verifier) checkpoint() (err error) {
	v.origin, v.head, err = v.signed(checkpointFile, "site", v.keys.Site)
	return err
}

// inclusion reads the leaves and their proofs side by side, so nothing is kept that is not proved.
func (v *verifier) inclusion() error {
	return v.pack.scan(inclusionFile, maxNoteBytes, func(proofs *bufio.Scanner) error {
		err := v.pack.lines(leavesFile, maxNoteBytes, func(line []byte) error {
			var leaf audit.Entry
			var proof tlog.RecordProof
			readable := json.Unmarshal(line, &leaf) == nil && proofs.Scan() && json.Unmarshal(proofs.Bytes(), &proof) == nil
			if !readable || !audit.Includes(v.head, leaf.Position, tlog.RecordHash(line), proof) {
				return fmt.Errorf("line %d of %s is not in the log that the site signed: it or its proof was changed, added or moved", len(v.leaves)+1, leavesFile)
			}
			if len(v.leaves) > 0 && leaf.Position <= v.newest().Position {
				return errOtherLeaves
			}
			v.leaves = append(v.leaves, leaf)
			return nil
		})
		if err == nil && proofs.Scan() {
			return fmt.Errorf("the end of %s was cut off: there are more proofs than entries", leavesFile)
		}
		return err
	})
}

var errOtherLeaves = fmt.Errorf("%s does not hold the entries that were exported: one was dropped, added or moved", leavesFile)

func (v *verifier) newest() audit.Entry { return v.leaves[len(v.leaves)-1] }

func (v *verifier) seal() error {
	if len(v.leaves) == 0 || v.newest().Action != exportedAction {
		return fmt.Errorf("the end of %s was cut off: the entry of the export itself is not last", leavesFile)
	}
	data, err := v.pack.bytes(manifestFile, maxManifestBytes)
	if err != nil {
		return err
	}
	var start struct {
		Format int    `json:"format"`
		Salt   string `json:"salt"`
	}
	if json.Unmarshal(data, &start) != nil || audit.Digest(start.Salt, data) != v.newest().Digest {
		return fmt.Errorf("%s is not the one that the site recorded at the export", manifestFile)
	}
	if start.Format != format {
		return errors.New("a newer Deskhand made it; check it with that version")
	}
	if err := json.Unmarshal(data, &v.manifest); err != nil {
		return fmt.Errorf("%s is damaged: %w", manifestFile, err)
	}
	expected := append(slices.Clone(v.Positions), v.newest().Position)
	same := func(leaf audit.Entry, position int64) bool {
		return leaf.Position == position && leaf.Subject == audit.TaskSubject(v.Task)
	}
	if !slices.EqualFunc(v.leaves, expected, same) {
		return errOtherLeaves
	}
	return nil
}

func (v *verifier) receipt() error {
	if v.Documents[receiptFile] == "" {
		if len(v.keys.Hub) > 0 {
			return errors.New("it holds no receipt of a hub; export it again once the site has synced, or leave out the hub's key to check the rest")
		}
		return nil
	}
	text, err := v.pack.bytes(receiptFile, maxNoteBytes)
	if err != nil {
		return err
	}
	origin, head, err := audit.ParseHead(string(text))
	if v.uncheckedWitness = len(v.keys.Hub) == 0; !v.uncheckedWitness {
		origin, head, err = v.signed(receiptFile, "hub", v.keys.Hub...)
		v.witnessed = head.N
	}
	if err != nil {
		return err
	}
	data, err := v.pack.bytes(consistencyFile, maxNoteBytes)
	if err != nil {
		return err
	}
	var proof tlog.TreeProof
	if json.Unmarshal(data, &proof) != nil || origin != v.origin || !audit.Extends(v.head, head, proof) {
		return errors.New("the log that the site signed does not extend the one in the hub's receipt")
	}
	return nil
}

func (v *verifier) journal() error {
	chain := newChain(v.Salt, v.leaves)
	err := v.pack.lines(journalFile, maxTextBytes, func(line []byte) error {
		entry, leaf, err := chain.next(line)
		if err != nil {
			return err
		}
		if leaf.Position < v.witnessed {
			v.witnessedSeq = entry.Seq
		}
		if v.models = addModel(v.models, &entry); entry.Kind == task.Decided {
			v.decided = append(v.decided, entry)
		}
		return nil
	})
	if err == nil && chain.length != v.Entries {
		return fmt.Errorf("the journal's end was cut off: it has %d of its %d entries", chain.length, v.Entries)
	}
	return err
}

func (v *verifier) files() error {
	saved := savedAmong(v.leaves)
	if len(saved) != len(v.Files) {
		return fmt.Errorf("the audit log recorded %d files, and the pack lists %d", len(saved), len(v.Files))
	}
	for i, f := range v.Files {
		sum, err := v.pack.sum(f.Path(), f.Size)
		if err != nil {
			return err
		}
		if fileDigest(v.Salt, sum, f.Name) != saved[i].Digest {
			return fmt.Errorf("%q was changed: it is not the file that the audit log recorded", f.Path())
		}
	}
	return nil
}

func (v *verifier) documents() error {
	for _, name := range slices.Sorted(maps.Keys(v.Documents)) {
		sum, err := v.pack.sum(name, maxTextBytes)
		if err != nil {
			return err
		}
		if sum != v.Documents[name] {
			return fmt.Errorf("%q was changed after the export", name)
		}
	}
	return nil
}
