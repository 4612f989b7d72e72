package workspace

import (
	"slices"
	"sync"
	"time"

	"deskhand/app/core/store"
	"deskhand/sandboxes/container"
	"deskhand/sandboxes/python"
)

// Each kernel takes some 150 MB, so only so many are kept, and a spare not for ever.
const (
	mostKernels = 8
	mostSpares  = 2
	spareLife   = 15 * time.Minute
)

// kernel is a task's Python or, while task is zero, a spare that waits for one.
// Mounts cannot change once a sandbox runs, so a spare is for one employee and one way of seeing its home.
type kernel struct {
	*python.Kernel
	task     store.ID
	employee string
	access   homeAccess
	// dir is a spare's own folders.
	dir  string
	gone chan struct{}
}

// kernels is the live kernels, those used longest ago first.
type kernels struct {
	mu      sync.Mutex
	live    []*kernel
	dropped []*kernel
	working map[store.ID]bool
	warming bool
	closed  bool
	tasks   sync.WaitGroup
}

// drop ends the matching kernels without waiting. The function that it returns waits.
func (p *kernels) drop(matches func(*kernel) bool) (wait func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.dropLocked(matches)
	return func() { p.await(matches) }
}

func (p *kernels) dropLocked(matches func(*kernel) bool) {
	p.live = slices.DeleteFunc(p.live, func(k *kernel) bool {
		if !matches(k) {
			return false
		}
		p.dropped, k.gone = append(p.dropped, k), make(chan struct{})
		go func() {
			if k.Close(); k.dir != "" {
				_ = container.RemoveFolder(k.dir) // it is empty, and the next start removes what is left
			}
			p.mu.Lock()
			defer p.mu.Unlock()
			p.dropped = slices.DeleteFunc(p.dropped, func(other *kernel) bool { return other == k })
			close(k.gone)
		}()
		return true
	})
}

func (p *kernels) await(matches func(*kernel) bool) {
	p.mu.Lock()
	dropped := slices.Clone(p.dropped)
	p.mu.Unlock()
	for _, k := range dropped {
		if matches(k) {
			<-k.gone
		}
	}
}

func (p *kernels) awaitDropped(task store.ID) {
	p.await(func(k *kernel) bool { return k.task == task })
}

// busy keeps a task's kernel from making room for another until done is called.
func (p *kernels) busy(task store.ID) (done func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.working == nil {
		p.working = map[store.ID]bool{}
	}
	p.working[task] = true
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.working, task)
	}
}

func (p *kernels) isBusy(task store.ID) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.working[task]
}

// take removes the first matching kernel that is alive, for the caller to add again.
func (p *kernels) take(matches func(*kernel) bool) *kernel {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.dropLocked(func(k *kernel) bool { return !k.Alive() })
	i := slices.IndexFunc(p.live, matches)
	if i < 0 {
		return nil
	}
	k := p.live[i]
	p.live = slices.Delete(p.live, i, i+1)
	return k
}

// add makes a kernel the newest, and ends the oldest of its sort if there are then too many.
func (p *kernels) add(added *kernel) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.live = append(p.live, added)
	isSpare, extra := added.task == 0, -mostKernels
	if isSpare {
		extra = -mostSpares
	}
	for _, k := range p.live {
		if isSpare == (k.task == 0) {
			extra++
		}
	}
	p.dropLocked(func(k *kernel) bool {
		if extra > 0 && isSpare == (k.task == 0) && !p.working[k.task] {
			extra--
			return true
		}
		return p.closed
	})
}

// warm runs start in the background, unless a matching kernel is there or another is being started.
func (p *kernels) warm(matches func(*kernel) bool, start func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed || p.warming || slices.ContainsFunc(p.live, matches) {
		return
	}
	p.warming = true
	p.tasks.Go(func() {
		start()
		p.mu.Lock()
		defer p.mu.Unlock()
		p.warming = false
	})
}

func (p *kernels) close() {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.tasks.Wait()
	p.drop(func(*kernel) bool { return true })()
}
