package apitest_test

import (
	"testing"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/internal/testtrees/api/apitest"
)

// everyWay runs a scenario on the same tree under each header, alone and in a batch.
func everyWay(t *testing.T, scenario func(r *rig)) {
	t.Helper()
	t.Run("object", func(t *testing.T) { bothWays(t, new(apitest.ObjectTree), new(apitest.ObjectBatch), scenario) })
	t.Run("column", func(t *testing.T) { bothWays(t, new(columnTree), new(columnBatch), scenario) })
	t.Run("entity", func(t *testing.T) { bothWays(t, new(entityTree), new(entityBatch), scenario) })
}

// stage is the world of an adapter that hides one.
type stage struct {
	world apitest.World
	ids   []apitest.ID
}

func (s *stage) of(actors ...*actor) *apitest.World {
	s.world.Actors = append(s.world.Actors[:0], actors...)
	for len(s.ids) < len(actors) {
		s.ids = append(s.ids, apitest.ID{Index: len(s.ids)})
	}
	return &s.world
}

type columnTree struct {
	apitest.ColumnTree
	stage
}

func (t *columnTree) Tick(a *actor, now time.Duration) (bt.Status, error) {
	return t.ColumnTree.Tick(t.of(a), 0, now)
}
func (t *columnTree) Cancel(a *actor)  { t.ColumnTree.Cancel(t.of(a), 0) }
func (t *columnTree) Restart(a *actor) { t.ColumnTree.Restart(t.of(a), 0) }

type entityTree struct {
	apitest.EntityTree
	stage
}

func (t *entityTree) Tick(a *actor, now time.Duration) (bt.Status, error) {
	return t.EntityTree.Tick(t.of(a), apitest.ID{}, now)
}
func (t *entityTree) Cancel(a *actor)  { t.EntityTree.Cancel(t.of(a), apitest.ID{}) }
func (t *entityTree) Restart(a *actor) { t.EntityTree.Restart(t.of(a), apitest.ID{}) }

type columnBatch struct {
	apitest.ColumnBatch
	stage
}

func (b *columnBatch) Tick(actors []*actor, now time.Duration) error {
	return b.ColumnBatch.Tick(b.of(actors...), len(actors), now)
}

func (b *columnBatch) TickSome(actors []*actor, positions []int, now time.Duration) error {
	return b.ColumnBatch.TickSome(b.of(actors...), len(actors), positions, now)
}
func (b *columnBatch) Cancel(i int)  { b.ColumnBatch.Cancel(&b.world, i) }
func (b *columnBatch) Restart(i int) { b.ColumnBatch.Restart(&b.world, i) }

type entityBatch struct {
	apitest.EntityBatch
	stage
}

func (b *entityBatch) Tick(actors []*actor, now time.Duration) error {
	w := b.of(actors...)
	return b.EntityBatch.Tick(w, b.ids, now)
}

func (b *entityBatch) TickSome(actors []*actor, positions []int, now time.Duration) error {
	w := b.of(actors...)
	return b.EntityBatch.TickSome(w, b.ids, positions, now)
}
func (b *entityBatch) Cancel(i int)  { b.EntityBatch.Cancel(&b.world, i) }
func (b *entityBatch) Restart(i int) { b.EntityBatch.Restart(&b.world, i) }
