// Package dyn makes behavior trees while the program runs, without the generator.
//
// There are two ways to get a [Program]. [Registry.Load] reads the text of a .bt file, and
// looks its names up in a [Registry]. [Build] takes nodes made with [Sequence], [Task] and the
// other functions that are named after them. Both apply the generator's checks, and the result
// behaves exactly as generated code would.
//
// A Program holds no state. [NewTree] runs it for one agent, [NewBatch] and [NewAgentBatch] for
// a population, and [Program.Behavior] in another tree's socket. Their Reload methods
// replace it while it runs.
//
// W and A are the types of the world and the agent throughout. For a tree without a world,
// W is [bt.NoWorld], and leaves take only the agent.
package dyn
