package studio

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"deskhand/app/core/file"
	"deskhand/app/formats/table"
	"deskhand/app/tools/workspace"
	"deskhand/sandboxes/container"
	"deskhand/sandboxes/python"
)

const catalogueName = "catalogue.json"

// catalogue is what is known of each of a task's files that may hold tables. It is kept beside the stored tables.
type catalogue struct {
	Sources map[string]*source `json:"sources"`
	// Choices is by a file's digest, since its next version may be written in another way.
	Choices map[string]table.Choices `json:"choices"`
	// LastQuery is what a deliverable shows when it is given nothing else.
	LastQuery string `json:"last_query"`
}

// source is one version of a file.
type source struct {
	SHA256  string        `json:"sha256"`
	Choices table.Choices `json:"choices"`
	Problem string        `json:"problem,omitempty"`
	Tables  []*stored     `json:"tables"`
}

type stored struct {
	table.Table
	Stored string `json:"stored"`
	// Names are given once, so that a file that comes later never takes another's.
	Names []string `json:"names"`
	file  string
}

// load brings the catalogue up to the task's files, after change has had its say.
func (s *session) load(change ...func(*catalogue)) error {
	folder, err := s.Tables()
	if err != nil {
		return err
	}
	defer folder.Close()
	s.catalogue = catalogue{Sources: map[string]*source{}, Choices: map[string]table.Choices{}}
	if saved, err := folder.Open(catalogueName); err == nil {
		_ = json.NewDecoder(saved).Decode(&s.catalogue) // if a crash cut it short, the files are read again
		saved.Close()
	}
	for _, apply := range change {
		apply(&s.catalogue)
	}
	changed := len(change) > 0
	for _, f := range slices.SortedStableFunc(slices.Values(s.Files), func(a, b file.File) int { return a.Created.Compare(b.Created) }) {
		known, choices := s.catalogue.Sources[f.Name], s.catalogue.Choices[f.SHA256]
		if !table.MayHold(f.Name) || known != nil && known.SHA256 == f.SHA256 && known.Choices == choices {
			continue
		}
		known, changed = &source{SHA256: f.SHA256, Choices: choices}, true
		s.catalogue.Sources[f.Name] = known
		if err := s.read(folder, &f, known); err != nil {
			return err
		}
	}
	if changed {
		return s.catalogue.save(folder)
	}
	return nil
}

// save also removes the stored tables that nothing names any more.
func (c catalogue) save(folder *container.Folder) error {
	wanted := map[string]bool{}
	for _, t := range c.tables() {
		wanted[t.Stored] = true
	}
	for _, entry := range folder.Entries() {
		if !wanted[entry.Name] {
			folder.Remove(entry.Name)
		}
	}
	return folder.Put(catalogueName, func(w io.Writer) error { return json.NewEncoder(w).Encode(c) })
}

func (s *session) read(folder *container.Folder, f *file.File, into *source) error {
	s.loading <- struct{}{}
	defer func() { <-s.loading }()
	const growth = 4 // of a table over its file, at the most that is usual
	data, err := s.Desks.Files().Bytes(f)
	if err = errors.Join(err, s.Base.DB.Reserve.Room(growth*len(data))); err != nil {
		return err
	}
	tables, err := table.Read(s.ctx, s.Desks.Sandbox, f.Name, data, into.Choices)
	if s.ctx.Err() != nil {
		return s.ctx.Err()
	}
	if err != nil {
		into.Problem = err.Error()
	}
	taken := map[string]bool{}
	for _, t := range s.catalogue.tables() {
		for _, name := range t.Names {
			taken[strings.ToLower(name)] = true
		}
	}
	for _, t := range tables {
		entry := &stored{Table: *t}
		if into.Tables = append(into.Tables, entry); t.Problem != "" {
			continue
		}
		alone := !slices.ContainsFunc(tables, func(other *table.Table) bool { return other != t && memberName(other) == memberName(t) })
		entry.Stored, entry.Names = rand.Text(), names(f.Name, t, alone, taken)
		if err := folder.Put(entry.Stored, t.Store); err != nil {
			return err
		}
	}
	return nil
}

// names gives a table its own name, and then the others that people and models would try, where they are free.
func names(fileName string, t *table.Table, alone bool, taken map[string]bool) []string {
	all := []string{table.Unique(identifier(stem(fileName), stem(t.Member), t.Sheet), taken)}
	others := []string{identifier(stem(fileName)), fileName}
	if t.Member != "" {
		others = []string{memberName(t)}
	}
	for _, name := range others {
		if alone && !taken[strings.ToLower(name)] {
			all = append(all, table.Unique(name, taken))
		}
	}
	return all
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

func memberName(t *table.Table) string { return identifier(stem(path.Base(t.Member))) }

// identifier joins words into a name that both SQL and Python take as it is.
func identifier(parts ...string) string {
	plain := strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36f { // the accents of Latin letters
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(strings.Join(parts, " ")))
	name := strings.Join(strings.FieldsFunc(norm.NFC.String(plain), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.Nd, unicode.M) }), "_")
	if name == "" || name[0] <= '9' {
		return "t_" + name
	}
	return name
}

// tables lists those that can be queried, in the order of their files.
func (c catalogue) tables() (all []*stored) {
	for _, name := range slices.Sorted(maps.Keys(c.Sources)) {
		for _, t := range c.Sources[name].Tables {
			if t.file = name; t.Problem == "" {
				all = append(all, t)
			}
		}
	}
	return all
}

// problems says what could not be read, of one file or of all.
func (c catalogue) problems(only string) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(c.Sources)) {
		if only != "" && name != only {
			continue
		}
		if c.Sources[name].Problem != "" {
			lines = append(lines, name+" "+c.Sources[name].Problem+".")
		}
		for _, t := range c.Sources[name].Tables {
			if t.Problem != "" {
				lines = append(lines, fmt.Sprintf("In %s, %s %s.", name, strings.TrimSpace(t.Member+" "+t.Sheet), t.Problem))
			}
		}
	}
	return lines
}

// doubts is, by column, what to tell whoever uses one that has two readings.
func (t *stored) doubts() map[string]string {
	doubts := map[string]string{}
	for column, readings := range t.Unclear {
		doubts[column] = fmt.Sprintf("The column %q of %s can be read in two ways: %s. If you do not know which is meant, ask. "+
			"Then call inspect_data_file with the file's name and that argument.", column, t.file, readings)
	}
	return doubts
}

// ask sends a request to the kernel, with the tables that it is to show.
func (s *session) ask(request python.Request) (python.Answer, error) {
	for _, t := range s.catalogue.tables() {
		request.Tables = append(request.Tables, python.Table{
			Names: t.Names, File: t.file, Path: path.Join(workspace.TablesPath, t.Stored), Parquet: t.Parquet, Unclear: t.doubts(),
			Direct: t.Member == "", Sheet: t.Sheet,
		})
	}
	answer, err := s.Ask(s.ctx, request)
	s.raw = append(s.raw, answer.Raw...)
	return answer, err
}
