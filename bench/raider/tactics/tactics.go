// Package tactics is the library of subtrees that the raider includes.
package tactics
