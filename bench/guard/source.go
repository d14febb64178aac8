package guard

import _ "embed" // for Source

// Source is the text of the tree, for loading at run time.
//
//go:embed guard.bt
var Source []byte
