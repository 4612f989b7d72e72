package file

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"deskhand/app/formats"
	"deskhand/app/formats/text"
)

// FromOutside gives files that a stranger named the names that they can be stored under. None becomes a version of a file that is taken.
func FromOutside(files []formats.File, taken []File) (contents []Content) {
	const longestName, longestExtension = 200, 10
	for _, f := range files {
		name := path.Base(strings.ReplaceAll(f.Name, `\`, "/"))
		extension := text.Prefix(path.Ext(name), longestExtension)
		name, err := CleanName(text.Prefix(strings.TrimSuffix(name, extension), longestName) + extension)
		if err != nil {
			name, extension = "attachment", ""
		}
		for stem, n := strings.TrimSuffix(name, extension), 2; slices.ContainsFunc(taken, func(t File) bool { return t.Name == name }); n++ {
			name = fmt.Sprintf("%s (%d)%s", stem, n, extension)
		}
		taken, contents = append(slices.Clip(taken), File{Name: name}), append(contents, Content{Name: name, Data: f.Data})
	}
	return contents
}
