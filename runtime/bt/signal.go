package bt

// Signal tells an agent that something has happened. It carries no data: that is in the world.
// A tree names one by a constant, after signal: or on:, or in Raise.
type Signal string
