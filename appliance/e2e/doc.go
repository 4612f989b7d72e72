// Package e2e tests Deskhand through its API, its commands and a real browser.
// The files named promise1 to promise6 hold the six promises; each new feature extends them.
package e2e
