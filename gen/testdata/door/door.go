package door

type Door struct{ Open bool }

func (d *Door) open() { d.Open = true }
func (d *Door) shut() { d.Open = false }
