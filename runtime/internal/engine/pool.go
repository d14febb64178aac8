package engine

import (
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/btgen/btgen/runtime/internal/state"
)

// pool shares a tick out among goroutines. None of them outlives the tick.
type pool struct {
	size   int
	chunks []*Chunk
	busy   int // how many took part in the last tick
	done   sync.WaitGroup
}

// tick ticks the batch's agents, or the chosen ones.
func (p *pool) tick(b *Batch, whole share, now time.Duration, counting bool) {
	agents, blocks := b.Len(), (b.Len()+state.Block-1)/state.Block
	if whole.some {
		agents, blocks = b.chosen.count, len(b.chosen.blocks)
	}
	p.busy = max(1, min(p.size, agents/state.Block))
	for len(p.chunks) < p.busy {
		c := newChunk(b)
		c.start = func() { c.tickAside(&p.done) } // made once, since a go statement with arguments allocates
		p.chunks = append(p.chunks, c)
	}
	chunks := p.chunks[:p.busy]
	for k, c := range chunks {
		c.prepare(share{blocks * k / p.busy, blocks * (k + 1) / p.busy, whole.some, whole.awake}, now, counting)
	}
	defer p.collect(b)
	if p.busy == 1 {
		chunks[0].tick()
		return
	}
	// The caller only waits: a goroutine started by one that runs on is slow to be taken by another core.
	p.done.Add(len(chunks))
	for _, c := range chunks {
		go c.start()
	}
	p.done.Wait()
	if slices.ContainsFunc(chunks, func(c *Chunk) bool { return !c.returned }) {
		runtime.Goexit() // as a leaf did
	}
}

func (c *Chunk) tickAside(done *sync.WaitGroup) {
	defer done.Done()
	c.tick()
}

// collect takes what the chunks have found, and leaves them holding nothing of the user's.
func (p *pool) collect(b *Batch) {
	b.awake = 0
	for _, c := range p.chunks[:p.busy] {
		if c.clearLocals(); !c.returned {
			c.abandon()
		}
		b.log, b.finished = b.log.merge(c.Run.errors), append(b.finished, c.finished...)
		c.Run.errors, c.finished, c.States, c.Agents = nil, c.finished[:0], nil, nil
		c.gatherer.Release(c.Run.One)
		if b.awake += c.visited; len(c.raises) > 0 && b.holds > 0 {
			b.mu.Lock()
			b.sent = append(b.sent, c.raises...)
			b.mu.Unlock()
		}
		c.raises, c.unsure = c.raises[:0], nil
	}
}

// trim lets go of all room whose size follows the population, and keeps the counts of the last tick.
func (p *pool) trim() {
	for _, c := range p.chunks {
		c.trim()
	}
}
