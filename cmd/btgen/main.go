// Btgen compiles behaviour trees, written in .bt files, to Go.
//
// It is usually run through a directive in the package that holds the trees:
//
//	//go:generate go tool btgen gen
//
// Run "btgen help" for the other commands.
package main

import (
	"os"

	"github.com/btgen/btgen/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
