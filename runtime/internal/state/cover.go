package state

import "unsafe"

// covering has a bit that no Gate has, once every tick is to be listened to.
var covering uint16

// Cover makes every later tick take the way on which it can be listened to.
func Cover() { covering = 1 << 15 }

// Covering reports whether Cover has been called.
func Covering() bool { return covering != 0 }

// Explanation returns where the gate's tree keeps what is recorded for Why: in the pointer that must come just before every Gate.
// As a field, that would cost each tree more padding. In a Single, it would keep that out of registers.
func (g *Gate) Explanation() *Pointer {
	return (*Pointer)(unsafe.Add(Pointer(g), -int(unsafe.Sizeof(Pointer(nil)))))
}

// Heard reports whether a tick of the tree is to be listened to.
func (g *Gate) Heard() bool { return uint16(g.Explained)|covering != 0 }

// whole is the gate's Control, with more bits if Heard. It reads the two bytes as one.
func (g *Gate) whole() uint16 { return uint16(g.Control) | uint16(g.Explained)<<8 | covering }
