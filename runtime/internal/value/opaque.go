package value

import "reflect"

// Opaque returns the first part of the type that can be saved only while it is nil, or nil if there is none.
func (p *Plan) Opaque() reflect.Type { return p.opaque(map[*Plan]bool{}) }

func (p *Plan) opaque(seen map[*Plan]bool) reflect.Type {
	if p == nil || seen[p] || p.saves {
		return nil
	}
	if seen[p] = true; p.form == opaque || p.form == optional && !p.owned {
		return p.t
	}
	parts := []*Plan{p.key, p.elem}
	for _, f := range p.fields {
		if !f.tag.omitted {
			parts = append(parts, f.Plan)
		}
	}
	for _, part := range parts {
		if t := part.opaque(seen); t != nil {
			return t
		}
	}
	return nil
}
