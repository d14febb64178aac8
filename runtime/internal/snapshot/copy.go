package snapshot

import (
	"fmt"
	"time"

	"github.com/btgen/btgen/runtime/internal/schema"
	"github.com/btgen/btgen/runtime/internal/value"
)

// Copier copies states that an assignment would leave sharing memory.
type Copier struct {
	Host Host
	// Arena owns the slices and maps in the copies.
	Arena *value.Arena
}

// Copy makes dst an independent copy of src, a state of the same program, using what dst has
// where it can. With a nil dst it only looks for what cannot be copied.
func (c Copier) Copy(dst, src State) error {
	l := src.Layout()
	if dst != nil {
		c.copyOwn(l, dst, src)
	}
	for _, id := range l.lasting {
		if !l.Outline[id].Has(schema.Socket) {
			continue
		}
		var to State
		b, from := c.Host.Content(src.Slot(l.Nodes[id].Socket))
		if dst != nil {
			to = c.Host.Load(dst.Slot(l.Nodes[id].Socket), b)
		}
		if b != nil {
			if err := c.Copy(to, from); err != nil {
				return err
			}
		}
	}
	if len(l.values) == 0 {
		return nil
	}
	return c.copyValues(l, dst, src, 1)
}

// copyOwn copies all but sockets and values, and clears the values.
func (c Copier) copyOwn(l *Layout, dst, src State) {
	for _, k := range l.slots {
		switch from := src.Slot(k).(type) {
		case *uint8, *uint16, *uint32, *int64, *time.Duration:
			setNumber(dst.Slot(k), number(from))
		case moment:
			setTime(dst, k, from.Get())
		default:
			copy(order(dst.Slot(k)), order(from))
		}
	}
	for _, k := range l.values {
		value.Clear(dst.Slot(k))
	}
	if l.Outline[0].Has(schema.Plugs) {
		to, from := dst.Slot(l.Nodes[0].Plugs), src.Slot(l.Nodes[0].Plugs)
		c.Host.SetPlug(to, 0, "", nil)
		for k := range c.Host.Plugs(from) {
			key, b := c.Host.Plug(from, k)
			c.Host.SetPlug(to, k, key, b)
		}
	}
}

// copyValues copies the structs of the nodes that run within top. The others are stale.
func (c Copier) copyValues(l *Layout, dst, src State, top int) error {
	for id := l.position(src, top).node(l.Outline); id >= top; id = l.Outline[id].Parent {
		n, at := &l.Outline[id], &l.Nodes[id]
		if n.Has(schema.Value) {
			if err := c.copyValue(n, at, dst, src.Slot(at.Value)); err != nil {
				return fmt.Errorf("%s: %w", at.Name, err)
			}
		}
		if !n.Has(schema.SideBySide) {
			continue
		}
		for _, child := range n.Children {
			if err := c.copyValues(l, dst, src, child); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c Copier) copyValue(n *schema.Node, at *Storage, dst State, from any) error {
	if dst == nil {
		return at.Plan.Copy(nil, from, c.Arena)
	}
	to := dst.Slot(at.Value)
	err := at.Plan.Copy(to, from, c.Arena)
	if n.Has(schema.Job) {
		c.Host.SetJob(to, c.Host.Job(from))
	}
	return err
}
