package container

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// Box is a running sandbox. Its limits count from the last Begin.
type Box struct {
	// In, Out and Err are its program's standard streams.
	In, Out, Err *os.File

	limits Limits
	first  *os.Process // process 1 inside
	group  *cgroup
	quotas []*quota
	ended  chan struct{}
	exit   error

	closing sync.Once
	mu      sync.Mutex
	cause   error
	began   time.Time // zero between calls
	before  usage
}

// Exceeded is the error of a sandbox that was ended for passing a limit.
type Exceeded string

func (e Exceeded) Error() string { return string(e) }

// Failure is the error of a program that ran and failed.
type Failure struct {
	Code int
	said string
}

func (f *Failure) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("exit status %d: %s", f.Code, strings.TrimSpace(f.said)), ": ")
}

// Stderr is the start of what the program wrote there.
func (f *Failure) Stderr() string { return f.said }

// TooMuchOutput is the error for printing more than limit bytes.
func TooMuchOutput(limit int) error {
	return Exceeded(fmt.Sprintf("it printed more than %s", size(int64(limit))))
}

func size(bytes int64) string { return fmt.Sprintf("%d MB", bytes>>20) }

// Begin starts the count of one call's time, CPU time and disk.
func (b *Box) Begin() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.began, b.before = time.Now(), b.measure()
	for _, q := range b.quotas {
		q.begin()
	}
}

// Rest ends a call and leaves the sandbox running, unless the call passed a limit.
func (b *Box) Rest() error {
	if err := b.inspect(true); err != nil {
		b.End(err)
		return err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.began, b.before = time.Time{}, b.measure()
	return nil
}

// End kills every process of the sandbox. The first cause is what Close returns.
func (b *Box) End(cause error) {
	b.mu.Lock()
	b.cause = cmp.Or(b.cause, cause)
	b.mu.Unlock()
	_ = b.first.Kill() // it may have ended by itself
}

// Ended reports whether the sandbox's processes are gone.
func (b *Box) Ended() bool {
	select {
	case <-b.ended:
		return true
	default:
		return false
	}
}

// Close ends the sandbox, and returns once no process of it is left. It says why the sandbox ended, if for a limit
// or through End. What a call wrote past the limit on disk is removed.
func (b *Box) Close() error {
	b.closing.Do(func() {
		b.End(nil)
		<-b.ended
		b.End(b.group.exceeded(b.limits))
		b.mu.Lock()
		defer b.mu.Unlock()
		for _, q := range b.quotas {
			if !b.began.IsZero() {
				b.cause = cmp.Or(b.cause, q.settle())
			}
		}
		b.release()
	})
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.cause
}

func (b *Box) release() {
	for _, f := range []*os.File{b.In, b.Out, b.Err} {
		f.Close()
	}
	for _, q := range b.quotas {
		q.folder.Close()
	}
	b.quotas = nil
	b.group.remove()
}

const stderrBytes = 4096

// Collect waits for the program to end, closes the sandbox, and returns what it printed even beside an error.
func (b *Box) Collect(ctx context.Context, limit int) ([]byte, error) {
	defer context.AfterFunc(ctx, func() { b.End(ctx.Err()) })()
	b.In.Close()
	var out, said bytes.Buffer
	var reading sync.WaitGroup
	reading.Go(func() {
		_, _ = io.CopyN(&said, b.Err, stderrBytes) // a pipe's only error is its end
		_, _ = io.Copy(io.Discard, b.Err)
	})
	if _, err := io.CopyN(&out, b.Out, int64(limit)+1); err == nil {
		b.End(TooMuchOutput(limit))
	}
	<-b.ended
	reading.Wait()
	if err := b.Close(); err != nil {
		return out.Bytes(), err
	}
	if exit, failed := errors.AsType[*exec.ExitError](b.exit); failed {
		return out.Bytes(), &Failure{Code: exit.ExitCode(), said: said.String()}
	}
	return out.Bytes(), b.exit
}
