// Package bt has the names that programs use with behavior trees compiled by btgen.
// It needs only the standard library.
//
//   - Leaves: [Status], [StatusOf], [Task], [Outcome], and [NewTask] to test one.
//   - Errors: [Error], [Panic], and the variables whose names begin with Err.
//   - Tasks that your systems carry out: [Job], [Jobs], [TreeJobs].
//   - Tasks that block: [Work], [WorkPanic].
//   - Sockets: [Behavior], [NoWorld].
//   - Custom nodes: [Children].
//   - Looking inside: [Outline], [Line], [Count].
//   - Saving: [RestoreOptions], [Migration], [Register], [AnyBehavior].
//   - Taking any tree or batch as a parameter: [Single], [Population].
//
// docs/api.md describes the methods of a generated XTree and XBatch.
package bt
