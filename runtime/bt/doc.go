// Package bt is the runtime of trees compiled by btgen. It uses only the standard library.
//
// Leaves use [Status], [Task] and [Outcome]; struct tasks may embed [Job] or [Work];
// custom nodes get [Children]; and a [Behavior] is a tree that can be plugged into a socket.
//
// A generated XTree embeds [Tree], and a generated XBatch embeds [Batch]. Their methods
// are documented there, apart from those whose signatures follow the tree's header.
//
// The rest is for generated code, and says so. This package knows no node kinds: a
// [Program] runs the nodes, and its [Shape] says where their state is kept, which is
// all that tracing, counting and saving need.
package bt
