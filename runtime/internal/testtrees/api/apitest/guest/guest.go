// Package guest has a tree that its hosts know nothing of.
package guest

//go:generate go tool btgen gen
