package container

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
)

const (
	watchEvery = 50 * time.Millisecond
	// restingEvery is how often a sandbox is looked at between calls.
	restingEvery = 250 * time.Millisecond
	// Between calls a sandbox has nothing to do but load, so it is allowed little.
	restingCPU   = 30 * time.Second
	restingBytes = 16 << 20
)

// usage is what a sandbox's processes have taken, together.
type usage struct {
	threads         int
	memory, written int64
	// unnamed is the size of open files that no folder lists.
	unnamed int64
	cpu     time.Duration
}

// watch holds the limits that the kernel cannot: those on time, on whole folders, and on all processes together.
func (b *Box) watch() {
	tick := time.NewTimer(watchEvery)
	defer tick.Stop()
	for {
		select {
		case <-b.ended:
			return
		case <-tick.C:
		}
		if err := b.inspect(false); err != nil {
			b.End(err)
			return
		}
		b.mu.Lock()
		if tick.Reset(watchEvery); b.began.IsZero() {
			tick.Reset(restingEvery)
		}
		b.mu.Unlock()
	}
}

func (b *Box) inspect(thorough bool) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	now, limits := b.measure(), b.limits
	resting, written := b.began.IsZero(), now.written-b.before.written
	switch {
	case resting && (now.cpu-b.before.cpu > restingCPU || written > restingBytes):
		return Exceeded("it went on working after its call")
	case !resting && time.Since(b.began) > limits.Time:
		return Exceeded(fmt.Sprintf("it ran for more than %.0f seconds", limits.Time.Seconds()))
	case now.cpu-b.before.cpu > limits.CPU:
		return Exceeded(fmt.Sprintf("it used more than %.0f seconds of CPU time", limits.CPU.Seconds()))
	case now.memory > limits.Memory && b.group == nil:
		return tooMuchMemory(limits)
	case now.threads >= limits.Processes*9/10: // forks fail at the limit itself, so a runaway hovers below it
		return tooManyProcesses(limits)
	case now.unnamed > min(limits.Disk, limits.Memory):
		return Exceeded(fmt.Sprintf("it kept more than %s in files with no name", size(min(limits.Disk, limits.Memory))))
	}
	if resting {
		return nil // what happens to a shared folder meanwhile is not its doing
	}
	for _, q := range b.quotas {
		if err := q.check(now.cpu, written, thorough); err != nil {
			return err
		}
	}
	return nil
}

func tooMuchMemory(l Limits) error {
	return Exceeded("it used more than " + size(l.Memory) + " of memory")
}

func tooManyProcesses(l Limits) error {
	return Exceeded(fmt.Sprintf("it started too many processes (the limit is %d)", l.Processes))
}

// measure reads the sandbox's own /proc, which lists its processes and no others. One that ends meanwhile counts as nothing.
func (b *Box) measure() (u usage) {
	if b.first == nil {
		return u
	}
	root := fmt.Sprintf("/proc/%d/root", b.first.Pid)
	if _, err := os.Stat(root + marker); err != nil || b.Ended() {
		return u
	}
	proc, err := procfs.NewFS(root + "/proc")
	if err != nil {
		return u
	}
	processes, _ := proc.AllProcs()
	unnamed := map[uint64]int64{}
	for _, p := range processes {
		stat, _ := p.Stat()
		status, _ := p.NewStatus()
		io, _ := p.IO()
		const ticksPerSecond = 100
		u.threads += stat.NumThreads
		u.cpu += time.Duration(int(stat.UTime+stat.STime)+stat.CUTime+stat.CSTime) * time.Second / ticksPerSecond
		u.memory += int64(status.RssAnon + status.RssShmem) //nolint:gosec // far below 2^63
		u.written += int64(max(io.WriteBytes, io.WChar))    //nolint:gosec // likewise
		descriptors, _ := filepath.Glob(fmt.Sprintf("%s/proc/%d/fd/*", root, p.PID))
		for _, descriptor := range descriptors {
			var file syscall.Stat_t
			if syscall.Stat(descriptor, &file) == nil && file.Nlink == 0 {
				unnamed[file.Ino] = file.Blocks * blockBytes
			}
		}
	}
	for _, bytes := range unnamed {
		u.unnamed += bytes
	}
	if u.memory > b.limits.Memory && len(processes) > 2 {
		u.memory = shares(processes)
	}
	return u
}

// shares counts memory that forked processes have in common once. It is slow, so it only confirms.
func shares(processes procfs.Procs) (bytes int64) {
	for _, p := range processes {
		rollup, _ := p.ProcSMapsRollup()
		bytes += int64(rollup.Pss) //nolint:gosec // far below 2^63
	}
	return bytes
}
