package bt

import "github.com/btgen/btgen/runtime/internal/snapshot"

// This file is all that package snapshot sees of the runtime's own types.

func (h *held[W, A, S, P]) Layout() *snapshot.Layout { return savedLayout[W, A, S](h.program) }

func (c *cursor[W, A, S, P]) Layout() *snapshot.Layout { return savedLayout[W, A, S](c.program) }

// host is the snapshot.Host of trees with these parameters.
type host[W, A any] struct{}

func (host[W, A]) Content(socket any) (snapshot.Behavior, snapshot.State) {
	s := socket.(*Socket[W, A])
	return s.behavior, s.instance
}

func (host[W, A]) Load(socket any, b snapshot.Behavior) snapshot.State {
	s := socket.(*Socket[W, A])
	behavior, _ := b.(Behavior[W, A])
	Load(s, behavior)
	return s.instance
}

func (host[W, A]) Blank(b snapshot.Behavior) snapshot.State { return b.(Behavior[W, A]).instantiate() }

func (host[W, A]) Plugs(plugs any) int { return len(plugs.(*Plugs).plugs) }

func (host[W, A]) Plug(plugs any, k int) (string, snapshot.Behavior) {
	p := plugs.(*Plugs).plugs[k]
	return p.key, p.behavior
}

func (host[W, A]) SetPlug(plugs any, k int, key string, b snapshot.Behavior) {
	p := plugs.(*Plugs)
	p.changes++
	if p.plugs = p.plugs[:k]; b != nil {
		p.plugs = append(p.plugs, plug{key, b})
	}
}

func (host[W, A]) Job(value any) snapshot.Job {
	j := value.(jobber).btJob()
	return snapshot.Job{Now: j.task.now, Start: j.task.start, First: j.task.first, Interrupted: j.task.interrupted, Status: int(j.status)}
}

func (host[W, A]) SetJob(value any, job snapshot.Job) {
	j := value.(jobber).btJob()
	j.task, j.status = NewTask(job.Now, job.Start, job.First, job.Interrupted), Status(job.Status)
}
