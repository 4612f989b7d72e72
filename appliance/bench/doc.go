// Package bench measures the real binary beside its peers. `make bench` runs it, and docs/performance.md has the method.
package bench
