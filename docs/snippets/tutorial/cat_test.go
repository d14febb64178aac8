package tutorial

import (
	"fmt"
	"log"
	"time"
)

func Example_oneCat() {
	c := new(cat)
	for now := time.Duration(0); now < 8*time.Second; now += time.Second {
		c.dogNear = now == 4*time.Second || now == 5*time.Second
		if _, err := c.mind.Tick(c, now); err != nil {
			log.Fatal(err)
		}
		fmt.Println(now, c.doing)
	}
	// Output:
	// 0s naps
	// 1s naps
	// 2s walks
	// 3s eats
	// 4s eats
	// 5s hides
	// 6s naps
	// 7s naps
}

func Example_trace() {
	c := &cat{x: bowl, hunger: 2}
	if _, err := c.mind.Tick(c, 0); err != nil {
		log.Fatal(err)
	}
	fmt.Print(c.mind.String())
	// Output:
	// > Select [holding]
	//     when(seesDog) => task(hide)
	// >   when(hungry) => Sequence [holding]
	//       task(walkTo(bowl), halt: sulk)
	// >     Commit [holding]
	// >       chew
	//         act(swallow)
	//     task(nap)
}

func Example_manyCats() {
	cats := make([]*cat, 10_000)
	for i := range cats {
		cats[i] = &cat{hunger: i % 4}
	}
	var minds CatBatch
	minds.Observe(true)
	if err := minds.Tick(cats, 0); err != nil {
		log.Fatal(err)
	}
	for _, node := range minds.Counts() {
		if node.Running > 0 {
			fmt.Println(node.Running, node.Name)
		}
	}
	// Output:
	// 10000 Select
	// 5000 Sequence
	// 5000 task(walkTo(bowl), halt: sulk)
	// 5000 task(nap)
}
