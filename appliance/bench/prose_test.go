package bench

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var proseLine = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9 ,.;:'()-]{30,}$`)

// prose is real English that every developer's machine has: the distinct lines of the comments in Go's own source, in order.
type prose struct {
	*rand.Rand
	lines []string
}

func readProse(b *testing.B) prose {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	require.NoError(b, err)
	p, seen := prose{Rand: rand.New(rand.NewPCG(4, 4))}, map[string]bool{}
	require.NoError(b, filepath.WalkDir(filepath.Join(strings.TrimSpace(string(root)), "src"), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") {
			return err
		}
		source, _ := os.ReadFile(path)
		for line := range strings.Lines(string(source)) {
			if comment, ok := strings.CutPrefix(strings.TrimSpace(line), "// "); ok && !seen[comment] && strings.Count(comment, " ") > 5 && proseLine.MatchString(comment) {
				comment = strings.Clone(comment)
				seen[comment], p.lines = true, append(p.lines, comment)
			}
		}
		return nil
	}))
	return p
}

// run is some lines in a row, from anywhere.
func (p prose) run(lines int) string {
	return strings.Join(p.lines[p.IntN(len(p.lines)-lines):][:lines], " ")
}

// passage has about 150 words.
func (p prose) passage() string { return fmt.Sprint(p.run(3+p.IntN(8)), "\n\n", p.run(3+p.IntN(8))) }

// phrase is 2 to 12 words in a row, stop words and all.
func (p prose) phrase() string {
	words := strings.Fields(p.run(3))
	length := 2 + p.IntN(11)
	return strings.Join(words[p.IntN(len(words)-length):][:length], " ")
}
