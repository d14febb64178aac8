package camp

import (
	"errors"
	"time"

	"github.com/btgen/btgen/runtime/bt"
)

// tree is what generated and loaded trees have in common.
type tree interface {
	bt.Single
	Tick(c *Camp, i int, now time.Duration) (bt.Status, error)
	Signal(s bt.Signal)
	Due() (time.Duration, bool)
	SetAudit(on bool)
	Cancel(c *Camp, i int)
	Restart(c *Camp, i int)
	Reset()
	Pause()
	Resume()
	Plug(key string, b behavior)
	Outcome() bt.Outcome
	Finished() bool
	String() string
	MarshalBinary() ([]byte, error)
	Restore(data []byte, options bt.RestoreOptions) (bt.Migration, error)
}

// singles is a crew with a tree for each agent.
type singles []tree

func (s singles) Signal(i int, signal bt.Signal)     { s[i].Signal(signal) }
func (s singles) Cancel(c *Camp, i int)              { s[i].Cancel(c, i) }
func (s singles) Restart(c *Camp, i int)             { s[i].Restart(c, i) }
func (s singles) Reset(i int)                        { s[i].Reset() }
func (s singles) Pause(i int)                        { s[i].Pause() }
func (s singles) Resume(i int)                       { s[i].Resume() }
func (s singles) Plug(i int, key string, b behavior) { s[i].Plug(key, b) }
func (s singles) Outcome(i int) bt.Outcome           { return s[i].Outcome() }
func (s singles) Trace(i int) string                 { return s[i].String() }
func (s singles) MarshalAgent(i int) ([]byte, error) { return s[i].MarshalBinary() }

func (s singles) RestoreAgent(i int, data []byte, options bt.RestoreOptions) (bt.Migration, error) {
	return s[i].Restore(data, options)
}

func (s singles) Tick(c *Camp, _ int, now time.Duration) (all error) {
	for i, t := range s {
		if _, err := t.Tick(c, i, now); err != nil {
			all = errors.Join(all, err)
		}
	}
	return all
}

func (s singles) Broadcast(signal bt.Signal) {
	for _, t := range s {
		t.Signal(signal)
	}
}

func (s singles) SetAudit(on bool) {
	for _, t := range s {
		t.SetAudit(on)
	}
}

func (s singles) Due() (earliest time.Duration, found bool) {
	for _, t := range s {
		if at, ok := t.Due(); ok && (!found || at < earliest) {
			earliest, found = at, true
		}
	}
	return earliest, found
}
