package btimpl

// CodeOf returns the code of a loaded tree, or nil if it has none. It is for package dyn.
func CodeOf[W, A any](l *Loaded) Code[W, A] {
	if b, ok := l.Behavior.(*behavior[W, A]); ok {
		return b.code
	}
	return nil
}
