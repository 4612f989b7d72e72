// Package eval runs the real binary on a real model, through `make smoke` and `make eval`.
package eval
