package graph

import "github.com/btgen/btgen/dsl"

// style is the look of one family of nodes, the same in every format.
type style struct {
	name              string
	fill, stroke, ink string
	shape             shape
}

// shape tells families apart where there is no colour.
type shape uint8

const (
	square shape = iota
	rounded
	pill
	pointed
	framed
)

var (
	titleStyle     = &style{"title", "#1e293b", "#1e293b", "#ffffff", rounded}
	compositeStyle = &style{"composite", "#dbeafe", "#3b82f6", "#1e3a8a", square}
	modifierStyle  = &style{"modifier", "#ede9fe", "#8b5cf6", "#4c1d95", pointed}
	actionStyle    = &style{"action", "#dcfce7", "#22a05a", "#14532d", rounded}
	conditionStyle = &style{"condition", "#fef3c7", "#d9930b", "#78350f", pill}
	subtreeStyle   = &style{"subtree", "#f1f5f9", "#64748b", "#334155", framed}

	styles = []*style{titleStyle, compositeStyle, modifierStyle, actionStyle, conditionStyle, subtreeStyle}
)

const edgeColor = "#94a3b8"

func styleOf(node *dsl.Node) *style {
	switch kind := node.Kind; {
	case kind == dsl.Subtree, kind == 0: // or the children that a subtree takes
		return subtreeStyle
	case kind == dsl.Cond, kind == dsl.WaitUntil:
		return conditionStyle
	case kind.IsLeaf(), kind.IsModifier() && len(node.Children) == 0: // a bare Succeed or Fail
		return actionStyle
	case kind.IsModifier():
		return modifierStyle
	default:
		return compositeStyle
	}
}
