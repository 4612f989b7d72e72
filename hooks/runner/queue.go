package runner

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// Each model connection is a lane. Tasks enter by the gate's lane, where a stored call runs without waiting for a model.
const (
	gateLane         = ""
	gateLaneCapacity = 32
	// A turn at the model lasts a round, or this long. Changing tasks sooner would spend the time on reading prompts again.
	longestTurn = 30 * time.Second
)

// ticket is what orders a task in a lane.
type ticket struct {
	task     store.ID
	employee string
	chat     bool
	priority int
}

func ticketOf(t *task.Task) ticket {
	return ticket{task: t.ID, employee: t.Employee, chat: t.Chat, priority: slices.Index(task.Priorities, t.Priority)}
}

// urgency puts chats first, then higher priorities. It is negative when a goes before b.
func urgency(a, b ticket) int {
	return cmp.Or(chatsFirst(a, b), b.priority-a.priority)
}

func chatsFirst(a, b ticket) int {
	switch {
	case a.chat == b.chat:
		return 0
	case a.chat:
		return -1
	}
	return 1
}

// place is a task that is queued or being worked on. A task has at most one.
type place struct {
	ticket
	cancel context.CancelFunc // set while it is worked on
	holds  *lane
	since  time.Time
	// next is the lane to queue in when the worker lets go.
	next      *lane
	roundOver bool
	// consulting is set while the task queues for a question of its tool's.
	consulting bool
}

type lane struct {
	name    string
	busy    int
	waiting map[string][]*place // by employee, most urgent first
	served  map[string]int64    // by employee: when it last got a turn
}

type queue struct {
	capacity func(lane string) int
	work     func(context.Context, *place)
	workers  sync.WaitGroup

	mu     sync.Mutex
	ctx    context.Context // nil until serve
	lanes  map[string]*lane
	places map[store.ID]*place
	turns  int64
}

func newQueue(capacity func(string) int, work func(context.Context, *place)) *queue {
	return &queue{capacity: capacity, work: work, lanes: map[string]*lane{}, places: map[store.ID]*place{}}
}

func (q *queue) serve(ctx context.Context) {
	q.mu.Lock()
	q.ctx = ctx
	q.dispatch(q.lane(gateLane))
	q.mu.Unlock()
	<-ctx.Done()
	q.mu.Lock() // no worker starts after this
	q.ctx = nil
	q.mu.Unlock()
	q.workers.Wait()
}

func (q *queue) lane(name string) *lane {
	if q.lanes[name] == nil {
		q.lanes[name] = &lane{name: name, waiting: map[string][]*place{}, served: map[string]int64{}}
	}
	return q.lanes[name]
}

// submit makes sure that a worker looks at the task from now on.
func (q *queue) submit(t ticket) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if p := q.places[t.task]; p == nil {
		q.places[t.task] = &place{ticket: t}
		q.enqueue(q.lane(gateLane), q.places[t.task])
	} else if p.cancel != nil {
		p.next = cmp.Or(p.next, q.lane(gateLane))
	}
}

// interrupt cancels the work on matching tasks. A write that is under way is not cancelled by it.
func (q *queue) interrupt(matches func(ticket) bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, p := range q.places {
		if p.cancel != nil && matches(p.ticket) {
			p.cancel()
		}
	}
}

func (q *queue) enqueue(l *lane, p *place) {
	line := l.waiting[p.employee]
	at, _ := slices.BinarySearchFunc(line, p, func(a, b *place) int { return cmp.Or(urgency(a.ticket, b.ticket), cmp.Compare(a.task, b.task)) })
	l.waiting[p.employee] = slices.Insert(line, at, p)
	q.dispatch(l)
}

// first is a chat if one waits, and otherwise the most urgent task of the employee whose last turn is longest ago.
func (l *lane) first() (best *place) {
	for employee, line := range l.waiting {
		p := line[0]
		if best == nil || cmp.Or(chatsFirst(p.ticket, best.ticket), cmp.Compare(l.served[employee], l.served[best.employee]),
			urgency(p.ticket, best.ticket), cmp.Compare(p.task, best.task)) < 0 {
			best = p
		}
	}
	return best
}

func (q *queue) dispatch(l *lane) {
	for q.ctx != nil && q.ctx.Err() == nil && len(l.waiting) > 0 && l.busy < q.capacity(l.name) {
		p := l.first()
		if l.waiting[p.employee] = l.waiting[p.employee][1:]; len(l.waiting[p.employee]) == 0 {
			delete(l.waiting, p.employee)
		}
		q.seat(l, p)
		ctx, cancel := context.WithCancel(q.ctx)
		p.cancel = cancel
		q.workers.Go(func() {
			defer q.letGo(p)
			defer cancel()
			q.work(ctx, p)
		})
	}
}

func (q *queue) seat(l *lane, p *place) {
	q.turns++
	l.busy++
	l.served[p.employee] = q.turns
	p.holds, p.since, p.roundOver = l, time.Now(), false
}

func (q *queue) unseat(p *place) {
	if l := p.holds; l != nil {
		p.holds = nil
		l.busy--
		q.dispatch(l)
	}
}

// letGo queues the task again before giving up its seat, so that it competes for that seat fairly.
func (q *queue) letGo(p *place) {
	q.mu.Lock()
	defer q.mu.Unlock()
	held, next := p.holds, p.next
	p.cancel, p.holds, p.next = nil, nil, nil
	if next == nil {
		delete(q.places, p.task)
	} else {
		q.enqueue(next, p)
	}
	if held != nil {
		held.busy--
		q.dispatch(held)
	}
}

// release gives up a task's seat while its worker goes on.
func (q *queue) release(p *place) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.unseat(p)
}

// acquire reports whether the task may use a lane now. If not, its worker must return, and the task queues there.
func (q *queue) acquire(p *place, name string) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	l := q.lane(name)
	q.dispatch(l) // its capacity may have been raised
	if p.holds != l && l.busy < q.capacity(name) {
		q.unseat(p)
		q.seat(l, p)
	}
	if p.holds == l && l.busy <= q.capacity(name) && !l.mustYield(p) {
		return true
	}
	p.next = l
	return false
}

func (l *lane) mustYield(p *place) bool {
	for employee, line := range l.waiting {
		other := line[0].ticket
		turnOver := p.roundOver || time.Since(p.since) > longestTurn
		if employee == p.employee && urgency(other, p.ticket) < 0 ||
			employee != p.employee && (chatsFirst(other, p.ticket) < 0 || chatsFirst(other, p.ticket) == 0 && turnOver) {
			return true
		}
	}
	return false
}
