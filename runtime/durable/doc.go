// Package durable runs a behaviour tree as a Temporal workflow, one for each agent,
// so that agents outlast crashes and deploys and spread over any number of workers.
//
// [Register] gives a worker the tree. Temporal's own client then starts, signals and cancels
// agents, and [Inspect] tells what one is doing. The manual is docs/durable.md.
//
// Inside, the workflow knows nothing of the tree. Whenever it wakes, a local activity makes a
// decision: it restores the agent, ticks it, and returns the new state, the jobs to start and the
// time to wake. Temporal records that result and replays it without calling a leaf. So leaves
// need not be deterministic, and editing the tree cannot make a history invalid.
//
// What the workflows do with those results is replayed, though. A change to the commands that
// they give needs workflow.GetVersion, and the types that they record may only gain fields.
package durable
