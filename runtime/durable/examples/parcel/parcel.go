// Package parcel follows each parcel with a tree, from its booking until it is delivered.
// The manual quotes it, and its tests run the same tree on Temporal and with no server.
package parcel

import (
	"context"
	"errors"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/durable"
)

//go:generate go tool btgen gen

// What the outside world can say of a parcel.
const (
	Delivered bt.Signal = "delivered"
	Recalled  bt.Signal = "recalled"
)

// Parcel is the agent.
type Parcel struct {
	Address, Number string
	SentBack        bool
}

func sendBack(p *Parcel) { p.SentBack = true }

func track(p *Parcel, number string) { p.Number = number }

// Book asks a carrier to take the parcel.
type Book struct {
	bt.Job
	Address, Number string
}

// book stands for a call to the carrier.
func book(_ context.Context, job *Book) error {
	if job.Address == "" {
		return errors.New("no address")
	}
	job.Number = "TRACK-" + job.Address
	return nil
}

var delivery = durable.Tree[bt.NoWorld, *Parcel]{
	Behavior: DeliveryBehavior(),
	Jobs:     []durable.Job{durable.Handle(book)},
}

// StartWorker starts one of the workers that share the parcels.
func StartWorker(c client.Client) (worker.Worker, error) {
	w := worker.New(c, "parcels", worker.Options{})
	if err := durable.Register(w, delivery); err != nil {
		return nil, err
	}
	return w, w.Start()
}
