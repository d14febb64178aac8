// Package flow rearranges lowered code before it is written as Go. It knows no node kinds.
//
// [Simplify] follows what is known of each variable, and drops the tests and assignments that
// this makes needless.
//
// [Shortcuts] finds, for each place where an agent can rest, the tick that leaves it there.
//
// [Relay] does what Simplify does for code with batch leaves, and cuts it into stages. A stage has a queue
// of agents. It calls one batch leaf for all of them, and then runs each agent's own code on from
// there, until that sends the agent to a later stage or its tick is over. So an agent is visited
// once for each batch leaf that it meets, however deep in the tree that is.
package flow

import (
	"slices"

	"github.com/btgen/btgen/dsl/ir"
)

// Variables that are neither slots nor locals have these for their Slot.
const (
	// Column is where a local is kept, for each agent, between stages.
	Column = ir.Local - 1 - iota
	// Outside stands for code that the lowered form has no word for, such as a batch leaf's result.
	Outside
)

// Code is the body of a procedure.
type Code struct {
	Body   []ir.Stmt
	Status *ir.Var
	Result bool // Status is read afterwards
	Counts bool // its Count statements are kept
}

// Stage is one step of a relay.
type Stage struct {
	// Station is the ir.Call of a batch leaf or the ir.Do of a procedure with some, if there is one.
	Station ir.Stmt
	Title   []ir.Stmt // comments
	// Result and Raised stand for what a batch leaf gave for an agent, and for whether it returned an error.
	Result, Raised *ir.Var
	// Body is run for each agent after the station.
	Body []ir.Stmt
	// Repeat, if not nil, makes this the top of a loop: it and these stages run for as long as it is sent agents.
	Repeat []*Stage

	needs variables // the columns that Body reads
}

// Send puts the agent on a stage's queue, and ends its part in the current stage.
type Send struct {
	ir.Stmt
	To *Stage
}

// Columns has the column of each local, for all the procedures of one tree.
type Columns map[*ir.Var]*ir.Var

func (c Columns) of(local *ir.Var) *ir.Var {
	if c[local] == nil {
		c[local] = &ir.Var{Name: local.Name, Type: local.Type, Len: local.Len, Slot: Column}
	}
	return c[local]
}

// Simplify returns code for one agent that does the same in fewer statements.
func Simplify(code Code) []ir.Stmt {
	w := &walker{Code: code, isWide: func(...ir.Stmt) bool { return false }}
	only := &path{facts: facts{}}
	w.block(code.Body, []*path{only})
	return pruner{code.Status}.block(only.code, variables{code.Status: code.Result})
}

// Relay returns the stages of code, the first of which is for all agents. isWide says whether
// statements can reach a batch leaf. A result is left in the column of Status.
func Relay(code Code, columns Columns, isWide func(...ir.Stmt) bool) []*Stage {
	w := &walker{Code: code, isWide: isWide, columns: columns, locals: assignedLocals(code)}
	// Locals have no value yet, so whatever their columns hold will do.
	first := w.open(new(Stage), facts{})
	for _, local := range w.locals {
		first.facts[local] = value{source: columns.of(local)}
	}
	result := variables{}
	for _, p := range w.block(code.Body, []*path{first}) {
		if code.Result {
			w.store(p, code.Status)
			result[columns.of(code.Status)] = true
		}
	}
	pruner{code.Status}.stages(w.tops, result)
	return w.stages
}

func assignedLocals(code Code) []*ir.Var {
	locals := []*ir.Var{code.Status}
	ir.Walk(code.Body, func(s ir.Stmt) {
		if v := assigned(s, code.Status); v != nil && v.Slot == ir.Local && !slices.Contains(locals, v) {
			locals = append(locals, v)
		}
	})
	return locals
}

// assigned returns the variable that s itself sets, wholly or in part, or nil.
func assigned(s ir.Stmt, status *ir.Var) *ir.Var {
	switch s := s.(type) {
	case ir.Set:
		if element, ok := s.Dst.(ir.Index); ok {
			return element.Array
		}
		return s.Dst.(*ir.Var)
	case ir.Call:
		return s.Dst
	case ir.Do:
		if s.Proc.Result {
			return status
		}
	}
	return nil
}

// MaySetStatus reports whether s, or a statement inside it, sets status.
func MaySetStatus(s ir.Stmt, status *ir.Var) (sets bool) {
	ir.Walk([]ir.Stmt{s}, func(s ir.Stmt) { sets = sets || assigned(s, status) == status })
	return sets
}

// Leaves reports whether every way through a block ends in a Send.
func Leaves(block []ir.Stmt) bool {
	if len(block) == 0 {
		return false
	}
	switch last := block[len(block)-1].(type) {
	case Send:
		return true
	case ir.Switch:
		return !slices.ContainsFunc(ir.Blocks(last), func(arm []ir.Stmt) bool { return !Leaves(arm) })
	}
	return false
}
