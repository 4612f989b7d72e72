// Package python runs a Python kernel in a sandbox. It keeps its state between cells, and answers SQL too.
package python

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"strings"

	"deskhand/sandboxes/container"
)

var (
	//go:embed kernel.py
	kernelSource []byte
	//go:embed tables.py
	tablesSource []byte
	//go:embed money.py
	moneySource []byte
	//go:embed requirements.txt
	pins string
)

const (
	endOfCell   = "\x00end of the cell\x00"
	answerBytes = 256 << 20
)

// Check says why kernels cannot run, if they cannot. The kernel leans on details of the pinned versions.
func Check(runtime *container.Runtime) error {
	installed, err := runtime.Ask(context.Background(), "python -I -S -c pass && cat /opt/python/requirements.txt")
	if errors.Is(err, container.ErrUnavailable) {
		return err
	}
	if installed != pins {
		return errors.New("the sandbox's Python packages are missing, or are not the ones for this version of Deskhand; " +
			"run `make sandbox`, and name its folder in DESKHAND_SANDBOX_PYTHON if the server runs as another user")
	}
	return nil
}

// Table is a stored table, as the kernel is to show it.
type Table struct {
	Names []string `json:"names"`
	// File is the task's file that it was read from, and Path is where it is stored, inside the sandbox.
	File    string `json:"file"`
	Path    string `json:"path"`
	Parquet bool   `json:"parquet"`
	// Direct is unset for a member of an archive.
	Direct bool   `json:"direct"`
	Sheet  string `json:"sheet"`
	// Unclear gives, by column, the error of using it.
	Unclear map[string]string `json:"unclear,omitempty"`
}

// Request is either code, or a query of which the first Rows rows are wanted.
type Request struct {
	Tables []Table `json:"tables"`
	Code   string  `json:"code,omitempty"`
	SQL    string  `json:"sql"`
	Rows   int     `json:"rows"`
}

// Answer is what a request printed and gave. Error is the code's or the query's own, after which the kernel lives on.
type Answer struct {
	Output string         `json:"-"`
	Error  string         `json:"error"`
	Result jsontext.Value `json:"result"`
	// Raw is the files that were read as they are saved, and Changed the tables whose DataFrames were assigned to.
	Raw     []string `json:"raw"`
	Changed []string `json:"changed"`
}

// Kernel is one Python process. It takes one request at a time.
type Kernel struct {
	// ID tells one kernel's state from another's.
	ID     string
	box    *container.Box
	output int
}

// Start starts a kernel in the place that a spec describes. It is ready to be asked at once, and answers when it has loaded.
func Start(runtime *container.Runtime, place container.Spec) (*Kernel, error) {
	place.Files = map[string][]byte{"/opt/kernel/kernel.py": kernelSource, "/opt/kernel/tables.py": tablesSource, "/opt/kernel/money.py": moneySource}
	place.Command = []string{"python", "-I", "-B", "-u", "/opt/kernel/kernel.py"}
	box, err := runtime.Start(place)
	if err != nil {
		return nil, err
	}
	if box.Rest() != nil {
		return nil, box.Close()
	}
	return &Kernel{ID: rand.Text(), box: box, output: runtime.Limits.Output}, nil
}

// Alive reports whether the kernel's process is still there.
func (k *Kernel) Alive() bool { return !k.box.Ended() }

// Close ends the kernel, and returns once its processes are gone.
func (k *Kernel) Close() { _ = k.box.Close() } // why it ended was Ask's to say

// Ask sends a request. After an error the kernel is closed, and the answer holds what was printed until then.
func (k *Kernel) Ask(ctx context.Context, request Request) (answer Answer, err error) {
	defer context.AfterFunc(ctx, func() { k.box.End(ctx.Err()) })()
	k.box.Begin()
	line, err := json.Marshal(request, jsontext.AllowInvalidUTF8(true))
	if err == nil {
		_, _ = k.box.In.Write(append(line, '\n')) // if the kernel has ended, reading tells more
		answer.Output, err = k.printed()
	}
	if err == nil {
		err = k.read(&answer)
	}
	if err == nil {
		err = k.box.Rest()
	}
	if err != nil {
		err = cmp.Or(k.box.Close(), err)
	}
	return answer, err
}

func (k *Kernel) printed() (string, error) {
	var out []byte
	for chunk := make([]byte, 32<<10); ; {
		n, err := k.box.Out.Read(chunk)
		from := max(len(out)-len(endOfCell), 0)
		out = append(out, chunk[:n]...)
		switch end := bytes.Index(out[from:], []byte(endOfCell)); {
		case end >= 0:
			return string(out[:from+end]), nil
		case len(out) > k.output:
			return string(out), container.TooMuchOutput(k.output)
		case err != nil:
			said, _ := io.ReadAll(io.LimitReader(k.box.Err, 2000)) // it only adds to the message
			return string(out), errors.New(strings.TrimSuffix("Python ended: "+strings.TrimSpace(string(said)), ": "))
		}
	}
}

func (k *Kernel) read(answer *Answer) error {
	line, err := bufio.NewReaderSize(io.LimitReader(k.box.Err, answerBytes), 64<<10).ReadBytes('\n')
	if len(line) == answerBytes {
		return container.Exceeded(fmt.Sprintf("its answer is larger than %d MB", answerBytes>>20))
	}
	if err != nil || json.Unmarshal(line, answer) != nil {
		return errors.New("the kernel ended before it answered")
	}
	return nil
}
