package swarm

import "github.com/btgen/btgen/runtime/bt"

func (w *world) threatened(drones []int, out []bool) {
	for k, i := range drones {
		out[k] = w.isThreatened(i)
	}
}

func (w *world) low(drones []int, out []bool, limit int32) {
	for k, i := range drones {
		out[k] = w.isLow(i, limit)
	}
}

func (w *world) home(drones []int, out []bool) {
	for k, i := range drones {
		out[k] = w.isHome(i)
	}
}

func (w *world) loaded(drones []int, out []bool) {
	for k, i := range drones {
		out[k] = w.isLoaded(i)
	}
}

func (w *world) evade(drones []int) bt.Status {
	for _, i := range drones {
		w.evadeOne(i)
	}
	return bt.Running
}

func (w *world) flyHome(drones []int) bt.Status {
	for _, i := range drones {
		w.flyHomeOne(i)
	}
	return bt.Running
}

func (w *world) gather(drones []int) bt.Status {
	for _, i := range drones {
		w.gatherOne(i)
	}
	return bt.Running
}

func (w *world) charge(drones []int, out []bt.Status) {
	for k, i := range drones {
		out[k] = w.chargeOne(i)
	}
}

func (w *world) deliver(drones []int, out []bt.Status) {
	for k, i := range drones {
		out[k] = w.deliverOne(i)
	}
}

func (w *world) unplug(drones []int) {
	for _, i := range drones {
		w.unplugOne(i)
	}
}

func (w *world) spill(drones []int) {
	for _, i := range drones {
		w.spillOne(i)
	}
}
