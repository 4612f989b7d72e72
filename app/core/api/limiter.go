package api

import (
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"
)

const limiterKeys = 20_000

// Limiter gives each key a burst of tries that refills at a steady pace.
type Limiter struct {
	buckets *lru.Cache[string, *rate.Limiter]
	every   time.Duration
	burst   int
}

// NewLimiter allows burst tries at once, and one more after each interval.
func NewLimiter(every time.Duration, burst int) *Limiter {
	buckets, _ := lru.New[string, *rate.Limiter](limiterKeys) // fails only for a size below one
	return &Limiter{buckets: buckets, every: every, burst: burst}
}

// Allow takes one try.
func (l *Limiter) Allow(key string) bool { return l.AllowAt(key, time.Now()) }

// AllowAt is Allow on the site's clock.
func (l *Limiter) AllowAt(key string, now time.Time) bool {
	l.buckets.ContainsOrAdd(key, rate.NewLimiter(rate.Every(l.every), l.burst))
	bucket, ok := l.buckets.Get(key)
	return !ok || bucket.AllowN(now, 1)
}

// Forget gives a key its full burst again.
func (l *Limiter) Forget(key string) { l.buckets.Remove(key) }
