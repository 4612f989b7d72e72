package workspace

import (
	"io"
	"slices"
	"strings"
	"time"

	"deskhand/app/core/file"
	"deskhand/sandboxes/container"
)

// The most that one call adds to the task's files. The rest stays in the folder, where people can browse it.
const (
	mostFiles = 50
	mostBytes = 2 * file.MaxBytes
	// clockTick is how coarse a file's times may be. Two changes within it can look like one.
	clockTick = 10 * time.Millisecond
)

// known is a file of the work folder.
type known struct {
	// SHA256 is the task's version that it came from or became. It is empty for a file that stayed behind.
	SHA256  string    `json:"sha256"`
	Size    int64     `json:"size"`
	Changed time.Time `json:"changed"`
}

// handIn writes the task's files that are missing from its folder, or have a version that the folder has not had.
func (k *Desk) handIn() error {
	work, err := k.work()
	if err != nil {
		return err
	}
	defer work.Close()
	present := map[string]bool{}
	for _, entry := range work.Entries() {
		present[entry.Name] = entry.Kind == container.File
	}
	written := map[string]string{}
	for _, f := range k.Files {
		if present[f.Name] && k.state.Files[f.Name].SHA256 == f.SHA256 {
			continue
		}
		if err := k.desks.DB.Reserve.Room(int(f.Size)); err != nil {
			return err
		}
		err := work.Put(f.Name, func(w io.Writer) error {
			source, err := k.desks.Files().Open(&f)
			if err != nil {
				return err
			}
			defer source.Close()
			_, err = io.Copy(w, source)
			return err
		})
		if written[f.Name] = f.SHA256; err != nil {
			return err
		}
	}
	for _, entry := range work.Entries() {
		if sum, ok := written[entry.Name]; ok {
			k.state.Files[entry.Name] = known{sum, entry.Size, entry.Changed}
		}
	}
	return nil
}

// takeOut reads the plain files at the top of the folder that are not the task's newest versions.
func (k *Desk) takeOut() (made []file.Content, err error) {
	work, err := k.work()
	if err != nil {
		return nil, err
	}
	defer work.Close()
	newest, files := map[string]string{}, map[string]known{}
	for _, f := range k.Files {
		newest[f.Name] = f.SHA256
	}
	var saved, left []string
	var bytes int64
	for _, entry := range work.Entries() {
		if entry.Kind != container.File || strings.HasPrefix(entry.Name, ".") && newest[entry.Name] == "" {
			continue
		}
		before := k.state.Files[entry.Name]
		untouched := before.Size == entry.Size && before.Changed.Equal(entry.Changed) &&
			(k.entered.IsZero() || before.SHA256 == "" || k.entered.Sub(entry.Changed) > clockTick)
		if files[entry.Name] = before; untouched && before.SHA256 == newest[entry.Name] {
			continue
		}
		now := known{newest[entry.Name], entry.Size, entry.Changed}
		name, err := file.CleanName(entry.Name)
		var data []byte
		if err == nil && name == entry.Name && len(made) < mostFiles && bytes+entry.Size <= mostBytes {
			data, err = read(work, name)
		}
		if data == nil || err != nil {
			left = append(left, entry.Name)
		} else if now.SHA256 = file.Sum(data); now.SHA256 != newest[name] {
			made, saved, bytes = append(made, file.Content{Name: name, Data: data}), append(saved, name), bytes+entry.Size
		}
		files[entry.Name] = now
	}
	if k.state.Files = files; len(saved) > 0 {
		k.Note("Saved in the task: %s.", strings.Join(saved, ", "))
	}
	if len(left) > 0 {
		k.Note("%d files stay in the folder only, such as %.100q: a call saves at most %d files, of at most %d MB each and with plain names.",
			len(left), slices.Min(left), mostFiles, file.MaxBytes>>20)
	}
	return made, nil
}

// read returns a file of a folder, if it is no larger than a task's file may be.
func read(folder *container.Folder, path string) ([]byte, error) {
	f, err := folder.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > file.MaxBytes {
		return nil, errTooLarge
	}
	data := make([]byte, info.Size())
	_, err = io.ReadFull(f, data)
	return data, err
}
