package flow

import (
	"slices"

	"github.com/btgen/btgen/dsl/ir"
)

// Sorts returns two stages, if all that this one does is send each agent to one of them by its
// leaf's result. That can be done without a branch to mispredict.
func (s *Stage) Sorts() (passed, failed *Stage) {
	body := slices.DeleteFunc(slices.Clone(s.Body), isComment)
	if len(body) != 2 || s.Result == nil {
		return nil, nil
	}
	choice, _ := body[0].(ir.Switch)
	if len(choice.Cases) != 1 || choice.Default != nil {
		return nil, nil
	}
	first, second := onlySend(choice.Cases[0].Body), onlySend(body[1:])
	switch condition := choice.Cases[0].If; {
	case first == nil || second == nil || first == second:
	case condition == ir.Expr(s.Result):
		return first, second
	case ir.Negate(condition) == ir.Expr(s.Result):
		return second, first
	}
	return nil, nil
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
