package bt

// Work runs a function on a goroutine for the struct task that embeds it.
type Work[T any] struct {
	cancel func()
}

// worker is a struct that embeds Work.
type worker interface{ endWork() }

func (w *Work[T]) endWork() {
	if w.cancel != nil {
		w.cancel()
	}
	*w = Work[T]{}
}

// EndWork cancels the work of a task whose run has ended. It is for generated code.
func EndWork[V worker](value V) { value.endWork() }
