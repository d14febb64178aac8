package model

import "github.com/btgen/btgen/runtime/bt"

func (n *node) selectBranch(asked bool) bt.Status {
	if asked {
		return n.selectWhileAsked()
	}
	for k, branch := range n.children {
		wanted, held := n.makeWay(k)
		if held {
			return bt.Running
		}
		if !wanted {
			continue
		}
		switch branch.tick(false) {
		case bt.Success:
			return bt.Success
		case bt.Running:
			for _, below := range n.children[k+1:] {
				if below.out {
					below.wanted()
				}
			}
			return bt.Running
		}
		branch.failed()
	}
	return bt.Failure
}

func (n *node) selectWhileAsked() bt.Status {
	running := n.runningChild()
	if running < 0 {
		return bt.Running
	}
	branch := n.children[running]
	status := branch.tick(true)
	if status == bt.Failure {
		branch.failed()
		return bt.Running
	}
	return status
}

func (n *node) switchBranch(asked bool) bt.Status {
	if asked {
		return n.children[n.runningChild()].tick(true)
	}
	for k, branch := range n.children {
		wanted, held := n.makeWay(k)
		if held {
			return bt.Running
		}
		if wanted {
			return branch.tick(false)
		}
	}
	return bt.Failure
}

// makeWay asks whether branch k is wanted, and stops the running branch if the answer calls for that.
// held says that this one holds, so that the tick is over.
func (n *node) makeWay(k int) (wanted, held bool) {
	branch, running := n.children[k], n.runningChild()
	wanted = branch.wanted()
	switch {
	case running > k && wanted && branch.Force:
		n.children[running].cancel()
	case running > k && wanted, running == k && !wanted:
		held = n.children[running].stop() == bt.Running
	case running == k && branch.offered != branch.bound():
		if held = branch.stop() == bt.Running; !held {
			wanted = branch.wanted()
		}
	}
	return wanted && !branch.lacksSignal(), held // the stopped branch may have taken it
}

// wanted asks the when of a branch, which is back in if that does not pass, or passes with another value.
func (n *node) wanted() bool {
	passed := n.passes()
	if n.out && (!passed || n.offered != n.outFor) {
		n.out = false
		n.agent.stir(Busy)
	}
	return passed && !n.out
}

// failed puts a branch out if its when still passes with the value that it failed with, and takes no signal.
func (n *node) failed() {
	if n.WhenSignal != "" {
		return
	}
	n.out, n.outFor = true, n.bound()
	n.wanted()
}

// bound returns the value with which a branch last started, or "" if its when binds none.
func (n *node) bound() string {
	if c := n.Binding(); c != nil {
		return n.agent.values[c.Variable]
	}
	return ""
}
