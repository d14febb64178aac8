package probe

import "github.com/btgen/btgen/runtime/bt"

// TestEachErr is TestAllErr with a name for each agent.
func (w *World) TestEachErr(agents []int, out []bool, names []string, input string, logged bool) error {
	return each(w, names[0], agents, out, func(k, i int) (bool, error) { return w.TestErr(i, names[k], input, logged) })
}

// TryEachErr is TryAllErr with a name for each agent.
func (w *World) TryEachErr(agents []int, out []bool, names []string, usual bool) error {
	return each(w, names[0], agents, out, func(k, i int) (bool, error) { return w.TryErr(i, names[k], usual) })
}

// DoEachErr is DoAllErr with a name for each agent.
func (w *World) DoEachErr(agents []int, names []string) error {
	return each(w, names[0], agents, make([]bool, len(agents)), func(k, i int) (bool, error) { return true, w.DoErr(i, names[k]) })
}

// WorkEachErr is WorkAllErr with a name for each agent.
func (w *World) WorkEachErr(agents []int, out []bt.Status, names []string) error {
	return each(w, names[0], agents, out, func(k, i int) (bt.Status, error) { return w.WorkErr(i, names[k]) })
}

// WatchEachErr is WatchAllErr with a name for each agent.
func (w *World) WatchEachErr(agents []int, tasks []bt.Task, out []bt.Status, names []string) error {
	return each(w, names[0], agents, out, func(k, i int) (bt.Status, error) { return w.WatchErr(i, tasks[k], names[k]) })
}

// NumberEachErr is NumberAllErr with a name for each agent.
func (w *World) NumberEachErr(agents []int, out []float64, names []string) error {
	return each(w, names[0], agents, out, func(k, i int) (float64, error) { return w.NumberErr(i, names[k]) })
}

// TestEach is TestAll with a name for each agent.
func (w *World) TestEach(agents []int, out []bool, names []string, input string, logged bool) {
	_ = w.TestEachErr(agents, out, names, input, logged)
}

// TryEach is TryAll with a name for each agent.
func (w *World) TryEach(agents []int, out []bool, names []string, usual bool) {
	_ = w.TryEachErr(agents, out, names, usual)
}

// DoEach is DoAll with a name for each agent.
func (w *World) DoEach(agents []int, names []string) {
	_ = w.DoEachErr(agents, names)
}

// WorkEach is WorkAll with a name for each agent.
func (w *World) WorkEach(agents []int, out []bt.Status, names []string) {
	_ = w.WorkEachErr(agents, out, names)
}

// WatchEach is WatchAll with a name for each agent.
func (w *World) WatchEach(agents []int, tasks []bt.Task, out []bt.Status, names []string) {
	_ = w.WatchEachErr(agents, tasks, out, names)
}

// NumberEach is NumberAll with a name for each agent.
func (w *World) NumberEach(agents []int, out []float64, names []string) {
	_ = w.NumberEachErr(agents, out, names)
}

// HaltEach is HaltAll with a name for each agent.
func (w *World) HaltEach(agents []int, names []string) {
	for k, name := range names {
		w.Halt(agents[k], name)
	}
}
