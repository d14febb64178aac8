package engine

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/follow"
	"github.com/btgen/btgen/runtime/internal/state"
)

// Tick ticks n agents, whom the host has been given, or with some only those at these positions.
func (b *Batch) Tick(n int, some bool, positions []int, now time.Duration) error {
	b.holdSignals() // also those of a batch that ticks on another goroutine
	defer b.releaseSignals()
	if err := b.prepare(n, some, positions, now); err != nil {
		b.chosen.clear()
		b.Host.Release()
		return err
	}
	watched := b.watcher != nil && b.watcher.Watching()
	var logs []logged
	log := b.call(func() {
		defer b.chosen.clear()
		for _, i := range b.allFinished() {
			b.Controls.Items[i] &^= state.Finished
		}
		b.finished = b.finished[:0]
		if len(b.departed) > 0 {
			b.drop()
		}
		if b.anyEnding {
			b.endMigrated(some)
		}
		b.Index.Build()
		woken := b.wakeExplained(some)
		b.tickAwake(some, now, b.observing || watched)
		b.serve(true)
		b.awake, logs = b.awake-woken, b.finishExplained()
	})
	logChanges(logs)
	err := log.join(b.program)
	if watched {
		b.watcher.Ticked(batchView{b}, now, err)
	}
	log.raise(err)
	return err
}

// tickAwake ticks those who are awake. To count what sleepers return it ticks them too, which does nothing else.
func (b *Batch) tickAwake(some bool, now time.Duration, counting bool) {
	sleeps := b.program.Sleeps() && !b.audit
	awake := -1
	if sleeps && counting {
		awake = b.countAwake(some)
	}
	if b.pool.tick(b, share{some: some, awake: sleeps && !counting}, now, counting); awake >= 0 {
		b.awake = awake
	}
	if sleeps {
		b.putToSleep(some, now)
	}
}

// prepare checks a tick, and then follows its agents. After an error nothing has changed.
func (b *Batch) prepare(n int, some bool, positions []int, now time.Duration) error {
	if some {
		if err := b.chosen.choose(n, positions); err != nil {
			return err
		}
	}
	if !some || len(positions) > 0 {
		if err := b.checkClock(n, now); err != nil {
			return err
		}
	}
	chosen := b.chosen // which admit forgets if the batch has shrunk
	if err := b.admit(n); err != nil {
		return err
	}
	if some && b.chosen.words == nil {
		b.chosen = chosen.trimmed(n)
	}
	if b.program.Sleeps() {
		b.wakeDue(now)
	}
	b.advanceClock(now, some, positions)
	return nil
}

// endMigrated runs the hooks of the agents that a migration has restarted, if they are about to be ticked.
func (b *Batch) endMigrated(some bool) {
	b.anyEnding = false
	for _, i := range b.flagged(nil, state.Ending, false) {
		if b.Controls.Items[i]&state.Paused != 0 || some && !b.chosen.has(i) {
			b.anyEnding = true
		} else if b.cancel(i, true) {
			b.setControl(i, b.Controls.Items[i]&^state.Ending)
		}
	}
}

// chosen is the agents of a TickSome. It is empty between ticks.
type chosen struct {
	words  []uint64 // by block, a bit for each agent
	blocks []int    // those with any, in order
	count  int
}

func (c *chosen) choose(n int, positions []int) error {
	c.words, c.count = follow.Resized(c.words, (max(n, 0)+state.Block-1)/state.Block), len(positions)
	for len(positions) > 0 {
		if uint(positions[0]) >= uint(max(n, 0)) {
			return fmt.Errorf("%w: position %d is not among %d agents", bt.ErrPopulation, positions[0], n)
		}
		block := positions[0] / state.Block
		if c.words[block] == 0 {
			c.blocks = append(c.blocks, block)
		}
		taken := mark(&c.words[block], positions, block*state.Block, n)
		if taken == 0 {
			return fmt.Errorf("%w: position %d", bt.ErrDuplicate, positions[0])
		}
		positions = positions[taken:]
	}
	slices.Sort(c.blocks)
	return nil
}

// mark sets the bits of leading positions in the word of the block at base, and returns how many those were.
func mark(word *uint64, positions []int, base, n int) int {
	if len(positions) >= state.Block && *word == 0 && base+state.Block <= n && countsUp((*[state.Block]int)(positions), base) {
		*word = math.MaxUint64
		return state.Block
	}
	bits, size := *word, uint(min(state.Block, n-base))
	k := 0
	for ; k < len(positions); k++ {
		offset := uint(positions[k] - base)
		if offset >= size || bits&(1<<(offset%state.Block)) != 0 {
			break
		}
		bits |= 1 << (offset % state.Block)
	}
	*word = bits
	return k
}

// countsUp reports whether positions are a whole block in order, as when a population is spread over frames.
func countsUp(positions *[state.Block]int, base int) bool {
	for k := 0; k < state.Block; k += 2 {
		if positions[k] != base+k || positions[k+1] != base+k+1 {
			return false
		}
	}
	return true
}

func (c *chosen) has(i int) bool { return c.words[i/state.Block]&(1<<(i%state.Block)) != 0 }

// trimmed returns a copy with no more room than n agents need.
func (c chosen) trimmed(n int) chosen {
	return chosen{slices.Clone(c.words[:(n+state.Block-1)/state.Block]), slices.Clone(c.blocks), c.count}
}

func (c *chosen) clear() {
	for _, block := range c.blocks {
		c.words[block] = 0
	}
	c.blocks = c.blocks[:0]
}
