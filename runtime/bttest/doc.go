// Package bttest tests behavior trees.
//
// [New] runs a tree that is marked loadable for one agent, on a clock that the test moves. Any leaf can be
// replaced with [Run.Stub], and the Want methods assert on what was called and on what runs. A test that
// fails prints why the tree did what it did in its last tick.
//
// [Agree] checks that the generated tree does the same as the loaded one, and [Cover] records which
// parts of the .bt files a package's tests reach.
package bttest

//go:generate go tool btgen gen
