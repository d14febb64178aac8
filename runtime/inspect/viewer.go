package inspect

import (
	"fmt"
	"sync/atomic"
)

// viewer is one open page.
type viewer struct {
	page     string
	absences int
	left     bool

	wish  atomic.Pointer[wish]  // a request leaves this for the next tick
	sight atomic.Pointer[sight] // and a tick leaves this for requests

	// The rest belongs to the goroutine that ticks.
	answered choice
	answer   answer
	followed *trail
	search   search
}

// wish is all that a page wants to see. It comes whole with each request, so none is lost with a connection.
type wish struct {
	agent choice
	node  nodeChoice
}

// choice names an agent by a pin, by text that a user gave, or by both, as an address does. With neither it names nobody.
type choice struct {
	pin, text string
	number    int // differs each time that the user asks
}

func (c choice) empty() bool { return c.pin == "" && c.text == "" }

// sight is what one tick shows a page beyond the counts.
type sight struct {
	Answer   answer    `json:"answer"`
	Timeline *timeline `json:"timeline,omitempty"`
	Found    *found    `json:"found,omitempty"`
}

// answer is what came of a choice. After a refusal, the page still follows the agent that it had.
type answer struct {
	Number  int    `json:"number"`
	Refused bool   `json:"refused,omitempty"`
	Note    string `json:"note,omitempty"`
}

func (v *viewer) ticked(t tick, all *trails, single bool) {
	w := v.wish.Load()
	if single {
		v.followed, v.answer = all.at(t, 0), answer{Number: w.agent.number}
		v.sight.Store(&sight{Answer: v.answer, Timeline: v.followed.timeline})
		return
	}
	v.search.locate(t)
	if w.agent != v.answered {
		chosen, note := v.choose(t, all, w.agent)
		v.answered, v.answer = w.agent, answer{w.agent.number, chosen == nil && !w.agent.empty(), note}
		if !v.answer.Refused {
			v.followed = chosen
		}
	}
	next := sight{Answer: v.answer, Found: v.search.advance(t, w.node)}
	if v.followed != nil {
		next.Timeline = v.followed.timeline
	}
	v.sight.Store(&next)
}

// choose returns the trail of the agent that c names, or nil, and what the user should be told.
func (v *viewer) choose(t tick, all *trails, c choice) (chosen *trail, note string) {
	// Text that does not fit the pin has been edited in the address, and wins.
	known := all.byPin(c.pin)
	switch {
	case c.empty():
		return nil, ""
	case known != nil && (c.text == "" || c.text == known.timeline.Address):
		return known, ""
	case c.text == "":
		if position := v.search.position(c.pin); position != gone {
			return all.at(t, position), ""
		}
		return nil, "That agent has just gone."
	}
	position, note := lookUpAgent(t, c.text)
	if position == gone {
		return nil, note
	}
	if c.pin != "" && known == nil && t.Key(position) == nil {
		note = fmt.Sprintf("The program has lost track of the agent in the address. This is the one that is now at position %d.", position)
	}
	return all.at(t, position), note
}
