// Package btimpl is what the code that btgen generates calls. It is not for your code, and may
// change with any release. See package bt instead.
//
// The exception is the methods of [Tree] and [Batch], which each generated XTree and XBatch has.
//
// Go compiles generic code again for each tree, and in each package that holds one. So this package
// only gives types to package engine, which does the work and is compiled once.
package btimpl

// RegenerateWithMatchingBtgen2 is named by generated code. A release that cannot run
// older output renames it, so that such output stops compiling and says what to do.
const RegenerateWithMatchingBtgen2 = true
