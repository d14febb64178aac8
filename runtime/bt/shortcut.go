package bt

// Shortcut ticks agents that rest at one place, for as long as a tick leaves them there. It is for generated code.
//
// It returns how many it has ticked. The next needs the whole tree, and heard has a letter for each call
// that has been made for it: y or n for a condition, a for an act and t for a task. Tasks returned Running,
// unless the last letter is t, and then that one returned status. Tick takes these answers in place of
// calling again, so no leaf can tell that there was a shortcut.
type Shortcut[W, A, S any] func(c *Crowd[W, A, S], positions []int) (ticked int, heard string, status Status)

// Heard reports whether a Shortcut has made the next call, with this answer.
func (r *Run) Heard(answer byte) bool {
	if r.heard == "" || r.heard[0] != answer {
		return false
	}
	r.heard = r.heard[1:]
	return true
}

// HeardStatus returns the status of the task that has just been Heard.
func (r *Run) HeardStatus() Status {
	if r.heard != "" {
		return Running
	}
	return r.heardStatus
}

// A shortcut that gives up before minStreak agents has cost more than it saved. Once it has done
// so patience times in a row, ever more agents make a detour through the whole tree's loop.
const minStreak, patience = 3, 3

// tickGroup ticks agents that rest at one place.
func (h *hand[W, A, S]) tickGroup(place int, positions []int) {
	shortcut := h.program.Shortcut(place)
	if shortcut == nil {
		h.tickAll(positions)
		return
	}
	stayed := 0
	for letdowns := 0; len(positions) > 0; {
		n, heard, status := shortcut(&h.crowd, positions)
		if stayed, positions = stayed+n, positions[n:]; len(positions) == 0 {
			break
		}
		h.resume(positions[0], heard, status)
		if letdowns++; n >= minStreak {
			letdowns = 0
		}
		n = min(1+1<<letdowns>>patience, len(positions))
		h.tickAll(positions[1:n])
		positions = positions[n:]
	}
	if h.run.tally != nil {
		h.run.tally.addRunning(place, stayed)
	}
}

// resume finishes the tick of an agent at which a shortcut gave up.
func (h *hand[W, A, S]) resume(i int, heard string, status Status) {
	c := &h.crowd
	h.run.Position, h.run.heard, h.run.heardStatus = i, heard, status
	if status = h.program.Tick(&h.run, &c.States[i], c.World, agentAt(c.Agents, i), c.Now); status != Running {
		c.End(i, status)
	}
}
