package flow

import (
	"slices"

	"github.com/btgen/btgen/dsl/ir"
)

// Sorts reports whether a stage does nothing, counts aside, but send each agent one of two ways
// by its leaf's result. That can be done without a branch to mispredict.
func (s *Stage) Sorts(status *ir.Var) (passed, failed *Stage, ok bool) {
	body := Simplify(Code{Body: s.Body, Status: status})
	body = slices.DeleteFunc(body, isComment)
	if len(body) != 2 || s.Result == nil {
		return nil, nil, false
	}
	choice, _ := body[0].(ir.Switch)
	if len(choice.Cases) != 1 || choice.Default != nil {
		return nil, nil, false
	}
	first, second := onlySend(choice.Cases[0].Body), onlySend(body[1:])
	switch condition := choice.Cases[0].If; {
	case first == nil || second == nil || first == second:
	case condition == ir.Expr(s.Result):
		return first, second, true
	case ir.Negate(condition) == ir.Expr(s.Result):
		return second, first, true
	}
	return nil, nil, false
}

// Forwards returns the stage that this one sends all its agents to, if it does nothing else.
func (s *Stage) Forwards() *Stage { return onlySend(s.Body) }

func onlySend(block []ir.Stmt) *Stage {
	if block = slices.DeleteFunc(slices.Clone(block), isComment); len(block) != 1 {
		return nil
	}
	send, _ := block[0].(Send)
	return send.To
}

func isComment(s ir.Stmt) bool {
	_, ok := s.(ir.Comment)
	return ok
}
