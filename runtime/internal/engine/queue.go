package engine

// queues holds the agents that wait for batch leaves.
//
// Agents on a route wait as a whole list. Any other takes the next free slot when it first has to wait, and
// keeps that for the rest of the tick. So the slots in use lie close together, however large the batch.
type queues struct {
	byEntry  []queue
	nonEmpty []uint64 // a bit for each of them
	slots    []slot   // the first is not used: 0 ends a list
}

type slot struct{ position, next int32 }

// queue is the agents that wait for one batch leaf, as a linked list of followers and one of slots.
type queue struct {
	firstList, lastList *followers
	first, last         int32
	call                func(c *Chunk, entry int)
}

// prepare makes room for so many agents to wait.
func (q *queues) prepare(p *Program, agents int) {
	if cap(q.slots) <= agents {
		q.slots = make([]slot, 1, agents+agents/8+1)
	}
	if q.slots = q.slots[:1]; q.byEntry != nil {
		return
	}
	for _, calls := range p.plan.Calls {
		for len(q.byEntry) <= calls.Last {
			q.byEntry = append(q.byEntry, queue{call: calls.Call})
		}
	}
	q.nonEmpty = make([]uint64, (len(q.byEntry)+63)/64)
}

// takeSlot gives the next free slot to the agent at position i.
func (q *queues) takeSlot(i int) int32 {
	n := len(q.slots)
	q.slots = q.slots[:n+1]
	q.slots[n].position = int32(i)
	return int32(n)
}

func (q *queues) markNonEmpty(entry int) { q.nonEmpty[uint(entry)/64] |= 1 << (uint(entry) % 64) }

// enqueue makes the agent in a slot wait for the batch leaf before an entry.
func (q *queues) enqueue(slot int32, entry int) {
	to := &q.byEntry[entry]
	if to.last == 0 {
		to.first = slot
		q.markNonEmpty(entry)
	} else {
		q.slots[to.last].next = slot
	}
	to.last = slot
}

// enqueueList makes followers wait for the batch leaf at the end of their leg.
func (q *queues) enqueueList(f *followers) {
	to := &q.byEntry[f.leg.Wait]
	if f.next = nil; to.lastList == nil {
		to.firstList = f
		q.markNonEmpty(f.leg.Wait)
	} else {
		to.lastList.next = f
	}
	to.lastList = f
}

// dequeueLists empties a queue of its followers, and returns the first. It writes their n positions.
func (q *queue) dequeueLists(positions []int) (first *followers, n int) {
	for f := q.firstList; f != nil; f = f.next {
		n += copy(positions[n:], f.positions)
	}
	first, q.firstList, q.lastList = q.firstList, nil, nil
	return first, n
}

// dequeue empties a queue of its other agents. It writes their n slots and positions.
func (q *queue) dequeue(all []slot, slots []int32, positions []int) (n int) {
	if q.last == 0 {
		return 0
	}
	all[q.last].next, q.last = 0, 0
	for at := q.first; at != 0; at = all[at].next {
		slots[n], positions[n] = at, int(all[at].position)
		n++
	}
	return n
}
