package interp

// The first registers are copies of a state's near numbers. These follow, and then the other locals.
const (
	statusRegister = nearNumbers + iota
	spareRegister  // assigned only to split cohorts
	fixedRegisters
)

const allBits = ^Word(0)

// registerTest asks whether the bits of mask in a register are from lo to hi or, with outside, are not.
type registerTest struct {
	register     int
	mask, lo, hi Word
	outside      bool
}

func (c *cohorts) passes(test *registerTest) bool {
	return (uint64(*c.register(test.register)&test.mask-test.lo) > uint64(test.hi-test.lo)) == test.outside
}

// filter is a filter that asks once for each cohort.
func (c *cohorts) filter(list []lane, test *registerTest) int {
	passed, failed := 0, 0
	for rest := list; len(rest) > 0; {
		switch cohort := c.next(&rest); {
		case c.passes(test):
			if failed > 0 {
				copy(list[passed:], cohort)
			}
			passed += len(cohort)
		case len(rest) == 0 && failed == 0:
			return passed
		default:
			failed += copy(c.spare[failed:], cohort)
		}
	}
	c.rejoin(list, passed)
	return passed
}

// rejoin puts those that failed behind those that passed.
func (c *cohorts) rejoin(list []lane, passed int) {
	if 0 < passed && passed < len(list) {
		copy(list[passed:], c.spare)
	}
}

// registerChange sets one register to the bits of mask in another, and to bits besides.
type registerChange struct {
	to, from   int
	mask, bits Word
}

func (c *cohorts) change(list []lane, change *registerChange) {
	for len(list) > 0 {
		cohort := c.next(&list)
		c.set(cohort, change.to, *c.register(change.from)&change.mask|change.bits)
	}
}

// assign sets a register to each agent's value, and splits cohorts wherever that changes.
func (c *cohorts) assign(list []lane, register int) {
	for len(list) > 0 {
		cohort, value, n := c.enter(list), c.values[list[0]], 1
		for n < len(cohort) && c.values[cohort[n]] == value {
			n++
		}
		c.part(cohort[n:])
		c.part(cohort[:n])
		c.set(cohort[:n], register, value)
		list = list[n:]
	}
}

// set assigns to a register of the current cohort, and to the number that it is a copy of.
func (c *cohorts) set(cohort []lane, k int, value Word) {
	register := c.register(k)
	if k < nearNumbers && *register != value {
		for _, l := range cohort {
			c.state(l).numbers[k] = uint16(value)
		}
	}
	*register = value
}
