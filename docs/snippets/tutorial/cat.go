// Package tutorial is the program that the tutorial builds.
package tutorial

import "github.com/btgen/btgen/runtime/bt"

//go:generate go tool btgen gen

const bowl = 2

type cat struct {
	mind CatTree // generated from cat.bt

	x, hunger int
	dogNear   bool
	doing     string
}

func (c *cat) seesDog() bool { return c.dogNear }
func (c *cat) hungry() bool  { return c.hunger > 1 }

func (c *cat) walkTo(x int) bt.Status {
	c.x++
	if c.x < x {
		c.doing = "walks"
		return bt.Running
	}
	c.doing = "eats"
	return bt.Success
}

func (c *cat) sulk()    { c.hunger++ }
func (c *cat) swallow() { c.hunger = 0 }

func (c *cat) hide() bt.Status {
	c.doing, c.x = "hides", 0
	return bt.Running
}

func (c *cat) nap() bt.Status {
	c.doing, c.x = "naps", 0
	c.hunger++
	return bt.Running
}
