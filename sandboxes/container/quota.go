package container

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

const (
	blockBytes = 512
	// entryBytes is the least that an entry counts as, which bounds their number too.
	entryBytes = 4096
	// floorBytes of the disk are left to the server, whatever the limit.
	floorBytes = 256 << 20
	walkEvery  = 2 * time.Second
	// grace is how long a call that wrote little lives beside a full folder. Another task may be filling it,
	// and is then ended and cleaned up after first.
	grace = 3 * time.Second
	// clockTick is how far a file's times may lag behind the clock.
	clockTick = 10 * time.Millisecond
)

// quota holds a writable folder to its limit. A folder that is over it already may still be used, to make room.
type quota struct {
	folder *Folder
	path   string
	limit  int64

	began, walked, overSince time.Time
	atBegin, used, free      int64
	cpu                      time.Duration
}

func (q *quota) begin() {
	q.walk()
	q.began, q.atBegin, q.overSince = time.Now(), q.used, time.Time{}
}

func (q *quota) walk() {
	q.walked, q.free, q.used = time.Now(), q.folder.free(), 0
	q.folder.walk(func(_ *Folder, _ string, info *unix.Statx_t, tooDeep bool) { q.used += q.weight(info, tooDeep) })
}

func (q *quota) weight(info *unix.Statx_t, tooDeep bool) int64 {
	if tooDeep {
		return q.limit
	}
	return max(int64(info.Blocks)*blockBytes, entryBytes) //nolint:gosec // far below 2^63
}

func (q *quota) over() bool {
	return q.used > q.atBegin && (q.used > q.limit || q.free < floorBytes)
}

// check walks the folder only when it may be over: the disk's free space tells how much it can have grown.
func (q *quota) check(cpu time.Duration, written int64, thorough bool) error {
	free, busy := q.folder.free(), cpu > q.cpu
	if q.cpu = cpu; thorough || q.used+q.free-free > q.limit || free < floorBytes || busy && time.Since(q.walked) > walkEvery {
		q.walk()
	}
	if !q.over() {
		q.overSince = time.Time{}
		return nil
	}
	if q.overSince = cmp.Or(q.overSince, time.Now()); written < (q.used-q.atBegin)/2 && time.Since(q.overSince) < grace {
		return nil
	}
	return q.exceeded()
}

func (q *quota) exceeded() error {
	if q.used <= q.limit {
		return Exceeded("the server's disk is nearly full")
	}
	return Exceeded(fmt.Sprintf("it filled %s past %s, or nested folders more than %d deep; its largest new files were removed", q.path, size(q.limit), deepest))
}

// settle removes the largest of the files made since the call began, if the folder is over, until there is room again.
func (q *quota) settle() error {
	if q.walk(); !q.over() {
		return nil
	}
	var weights []int64
	isNew := func(info *unix.Statx_t, tooDeep bool) bool {
		born := info.Ctime
		if info.Mask&unix.STATX_BTIME != 0 {
			born = info.Btime
		}
		return tooDeep || time.Unix(born.Sec, int64(born.Nsec)).After(q.began.Add(-clockTick))
	}
	q.folder.walk(func(_ *Folder, _ string, info *unix.Statx_t, tooDeep bool) {
		if isNew(info, tooDeep) {
			weights = append(weights, q.weight(info, tooDeep))
		}
	})
	slices.Sort(weights)
	smallest, left := q.used, q.used
	for _, weight := range slices.Backward(weights) {
		if left <= q.atBegin+max(min(q.limit-q.atBegin, q.used-q.atBegin), 0)/4 {
			break
		}
		smallest, left = weight, left-weight
	}
	q.folder.walk(func(parent *Folder, name string, info *unix.Statx_t, tooDeep bool) {
		if tooDeep {
			parent.removeDeep(name)
		} else if isNew(info, tooDeep) && q.weight(info, tooDeep) >= smallest {
			parent.unlink(name, info)
		}
	})
	return q.exceeded()
}
