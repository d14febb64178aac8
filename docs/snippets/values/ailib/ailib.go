// Package ailib is the library of subtrees that the manual quotes.
package ailib

import "github.com/btgen/btgen/runtime/bt"

//go:generate go tool btgen gen

// RoundRobin runs one child in each of its runs, and takes them in turn.
type RoundRobin struct {
	Next int `bt:"keep"`
}

// Tick ticks the child whose turn it is.
func (r *RoundRobin) Tick(c bt.Children) bt.Status { return c.Tick(r.Next % c.Len()) }

// End passes the turn on.
func (r *RoundRobin) End(bt.Outcome) { r.Next++ }
