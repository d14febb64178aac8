// Package bt is the runtime of behavior trees compiled by btgen. It uses only the standard library.
//
// # For your code
//
// A generated XTree embeds [Tree], and a generated XBatch embeds [Batch]. Their methods are
// documented there, apart from those whose signatures follow the tree's header, such as Tick.
//
//   - Leaves: [Status], [StatusOf], [Task], [Outcome], and [NewTask] to test one.
//   - Errors: [Error], and the variables whose names begin with Err.
//   - Tasks that your systems carry out: [Job], [Jobs], [TreeJobs].
//   - Tasks that block: [Work], [WorkPanic].
//   - Sockets: [Behavior], [NoWorld].
//   - Custom nodes: [Children].
//   - Looking inside: [Outline], [Line], [Count].
//   - Saving: [RestoreOptions], [Migration], [Register], [AnyBehavior].
//   - Taking any tree or batch as a parameter: [Single], [Population], [SameBatch].
//
// # For generated code
//
// Every other name is exported only so that generated code and btgen's own packages can
// reach it. Do not use those: they may change with any release.
//
// This package knows no node kinds. A [Program] runs the nodes, and its [Shape] says where
// their state is kept, which is all that tracing, counting and saving need.
package bt
