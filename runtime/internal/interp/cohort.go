package interp

// lane is an agent's index among those of one call into a program.
type lane = int32

// whereabouts leads from a lane to its agent's state.
type whereabouts struct {
	positions []int   // by lane
	states    []State // by position
	only      *State  // in place of states, for one agent
}

func (w *whereabouts) state(l lane) *State {
	if w.only != nil {
		return w.only
	}
	return &w.states[w.positions[l]]
}

// cohorts keeps track of which agents have the same registers.
//
// A cohort is a run of such agents in a list, and the first of them holds the registers for all.
// It splits when its agents get different values. The order of a list must never depend on where
// its cohorts end: that follows from numbers that no node uses any more, which a snapshot leaves out.
type cohorts struct {
	whereabouts

	sizes     []int32 // by first lane
	registers []Word  // a row of width for each first lane
	width     int
	row       int    // where the registers of the current cohort begin
	spare     []lane // those that fail the test in progress
	values    []Word // by lane: what is being assigned
}

// gather makes a cohort of agents that have the near numbers of s, and enters it.
func (c *cohorts) gather(agents []lane, s *State) {
	c.sizes[agents[0]] = int32(len(agents))
	c.enter(agents)
	for k := range s.numbers {
		*c.register(k) = Word(s.numbers[k])
	}
}

// gatherAll makes a cohort of each run of agents with the same near numbers. list has all lanes, in order.
func (c *cohorts) gatherAll(list []lane) {
	for begin := 0; begin < len(list); {
		n := alike(c.states, c.positions[begin:])
		c.gather(list[begin:begin+n], c.state(list[begin]))
		begin += n
	}
}

// alike returns how many of these positions, from the first on, have the same near numbers.
func alike(states []State, positions []int) int {
	numbers := states[positions[0]].numbers
	for k, i := range positions {
		if states[i].numbers != numbers {
			return k
		}
	}
	return len(positions)
}

// enter makes the cohort at the front of list the current one, and returns it.
func (c *cohorts) enter(list []lane) []lane {
	c.row = int(list[0]) * c.width
	return list[:c.sizes[list[0]]]
}

// next enters the cohort at the front of a list, and takes it off.
func (c *cohorts) next(list *[]lane) []lane {
	cohort := c.enter(*list)
	*list = (*list)[len(cohort):]
	return cohort
}

// register returns one of the current cohort's registers.
func (c *cohorts) register(k int) *Word { return &c.registers[c.row+k] }

// part makes some agents of the current cohort, if there are any, a cohort of their own.
func (c *cohorts) part(agents []lane) {
	if len(agents) == 0 {
		return
	}
	c.sizes[agents[0]] = int32(len(agents))
	if row := int(agents[0]) * c.width; row != c.row {
		copy(c.registers[row:row+c.width], c.registers[c.row:])
	}
}

// isolate makes each agent a cohort of its own.
func (c *cohorts) isolate(list []lane) {
	for rest := list; len(rest) > 0; {
		cohort := c.next(&rest)
		for k := range cohort {
			c.part(cohort[k : k+1])
		}
	}
}
