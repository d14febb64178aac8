// Package pond is what the editors are tried on.
package pond

import "github.com/btgen/btgen/runtime/bt"

type Pond struct{ Food []float64 }

// hungry reports whether a frog should eat.
func (p *Pond) hungry(i int) bool { return p.Food[i] < 0.4 }

func (p *Pond) hunt(i int) bt.Status { return bt.Running }
