package value

import (
	"cmp"
	"reflect"
)

// Arena owns the slices and maps of copies, so that later copies can use them again. Writing into
// the slices that a target already has would be wrong: they may be the world's.
// The zero value is empty.
type Arena struct{ shelves map[use]*shelf }

// use keeps scratch values, which point into other people's memory, apart from the arena's own.
type use struct {
	plan    *Plan
	scratch bool
}

// shelf holds addressable values of one type.
type shelf struct {
	values []reflect.Value
	used   int
}

// Reset readies the arena for copies that replace all of its earlier ones.
//
// exposed says whether the user's code has had the earlier copies: in a tick, a hook or a loop over jobs.
// It may then have handed their slices and maps to the world, so those are let go. Otherwise they are used again.
func (a *Arena) Reset(exposed bool) {
	for _, s := range a.shelves {
		if exposed {
			for _, v := range s.values[:s.used] {
				v.SetZero()
			}
		}
		s.used = 0
	}
}

func (a *Arena) take(u use) reflect.Value {
	s := a.shelves[u]
	if s == nil {
		if a.shelves == nil {
			a.shelves = map[use]*shelf{}
		}
		s = new(shelf)
		a.shelves[u] = s
	}
	if s.used == len(s.values) {
		s.values = append(s.values, reflect.New(u.plan.t).Elem())
	}
	s.used++
	return s.values[s.used-1]
}

// borrow returns a scratch value, which must be given back before any that was borrowed earlier.
func (a *Arena) borrow(p *Plan) reflect.Value { return a.take(use{p, true}) }

func (a *Arena) giveBack(p *Plan) {
	s := a.shelves[use{p, true}]
	s.used--
	s.values[s.used].SetZero()
}

// Clear zeroes the value that pointer points to.
func Clear(pointer any) { reflect.ValueOf(pointer).Elem().SetZero() }

// Copy makes the zero value at dst an independent copy of the value at src.
// With a nil dst it only looks for what cannot be copied.
func (p *Plan) Copy(dst, src any, a *Arena) error {
	var to reflect.Value
	if dst != nil {
		to = reflect.ValueOf(dst).Elem()
	}
	from := reflect.ValueOf(src).Elem()
	if err := p.copy(to, from, a, 0); err != nil {
		return under(p.Name(), err)
	}
	if dst != nil && p.work != nil {
		p.workIn(to).Replace(p.awaitsWork(from))
	}
	return nil
}

// copy writes nothing if dst is the zero Value.
func (p *Plan) copy(dst, src reflect.Value, a *Arena, depth int) error {
	switch {
	case p.flat:
		assign(dst, src)
		return nil
	case p.saves && !p.plain:
		return copyAsBytes(dst, src)
	case p.form == opaque:
		return refuse(src)
	case p.form == structure:
		return p.copyFields(dst, src, a, depth)
	case p.form == array:
		return p.copyElements(dst, src, a, depth)
	case src.IsNil():
		return nil
	case p.form == optional && !p.owned:
		return refuse(src)
	case depth == maxDepth:
		return errTooDeep
	case p.form == optional:
		return p.copyPointee(dst, src, a, depth+1)
	case p.form == mapping:
		return p.copyMap(dst, src, a, depth+1)
	}
	if dst.IsValid() {
		room := a.take(use{plan: p})
		room.SetLen(0)
		room.Grow(max(src.Len(), 1)) // so that an empty slice does not become nil
		room.SetLen(src.Len())
		room.Clear()
		dst.Set(room)
	}
	return p.copyElements(dst, src, a, depth+1)
}

func assign(dst, src reflect.Value) {
	if dst.IsValid() {
		dst.Set(src)
	}
}

func copyAsBytes(dst, src reflect.Value) error {
	data, err := marshal(src)
	if err != nil || !dst.IsValid() {
		return err
	}
	return unmarshal(dst, data)
}

func (p *Plan) copyPointee(dst, src reflect.Value, a *Arena, depth int) error {
	if dst.IsValid() {
		dst.Set(reflect.New(p.elem.t))
		dst = dst.Elem()
	}
	return p.elem.copy(dst, src.Elem(), a, depth)
}

func (p *Plan) copyFields(dst, src reflect.Value, a *Arena, depth int) error {
	for k, f := range p.fields {
		var to reflect.Value
		if dst.IsValid() {
			to = f.in(dst, k)
		}
		switch {
		case f.tag.badTag != nil:
			return under("."+f.name, f.tag.badTag)
		case f.tag.shared:
			assign(to, f.in(src, k))
		case f.tag.omitted:
		default:
			if err := f.copy(to, f.in(src, k), a, depth); err != nil {
				return under("."+f.name, err)
			}
		}
	}
	return nil
}

func (p *Plan) copyElements(dst, src reflect.Value, a *Arena, depth int) error {
	if p.elem.flat {
		if dst.IsValid() {
			reflect.Copy(dst, src)
		}
		return nil
	}
	for k := range src.Len() {
		var to reflect.Value
		if dst.IsValid() {
			to = dst.Index(k)
		}
		if err := p.elem.copy(to, src.Index(k), a, depth); err != nil {
			return under("[...]", err)
		}
	}
	return nil
}

func (p *Plan) copyMap(dst, src reflect.Value, a *Arena, depth int) error {
	key, elem := a.borrow(p.key), a.borrow(p.elem)
	defer a.giveBack(p.key)
	defer a.giveBack(p.elem)
	var newKey, newElem reflect.Value
	if dst.IsValid() {
		room := a.take(use{plan: p})
		if room.IsNil() {
			room.Set(reflect.MakeMap(p.t))
		}
		room.Clear()
		dst.Set(room)
		newKey, newElem = a.borrow(p.key), a.borrow(p.elem)
		defer a.giveBack(p.key)
		defer a.giveBack(p.elem)
	}
	for it := src.MapRange(); it.Next(); {
		key.SetIterKey(it)
		elem.SetIterValue(it)
		if dst.IsValid() {
			newKey.SetZero()
			newElem.SetZero()
		}
		if err := cmp.Or(p.key.copy(newKey, key, a, depth), p.elem.copy(newElem, elem, a, depth)); err != nil {
			return under("[...]", err)
		}
		if dst.IsValid() {
			dst.SetMapIndex(newKey, newElem)
		}
	}
	return nil
}
