// Package testtrees has the agents and the leaves of the tests, one generated tree, and the names that loaded ones use.
package testtrees

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/btgen/btgen/runtime/bt"
	"github.com/btgen/btgen/runtime/dyn"
)

//go:generate go tool btgen gen

// The signals.
const (
	Ping bt.Signal = "ping"
	Go   bt.Signal = "go"
	Home bt.Signal = "home"
	Stop bt.Signal = "stop"
)

// Base counts calls. Unlike an agent's data, it shows one that was made twice.
type Base struct {
	mu    sync.Mutex
	calls map[string]int
}

// Note counts a call, and returns how many there have been.
func (b *Base) Note(what string) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.calls == nil {
		b.calls = map[string]int{}
	}
	b.calls[what]++
	return b.calls[what]
}

// Calls returns how many were noted.
func (b *Base) Calls(what string) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.calls[what]
}

// Bot is the agent.
type Bot struct {
	ID, Count int
	Log       []string
	Load      string `json:",omitempty"`
}

func count(base *Base, bot *Bot) {
	base.Note("count")
	bot.Count++
}

func say(base *Base, bot *Bot, text string) {
	base.Note(text)
	bot.Log = append(bot.Log, text)
}

// Shift is a State.
type Shift struct{}

// Enter logs.
func (Shift) Enter(base *Base, bot *Bot) { say(base, bot, "enter") }

// Exit logs.
func (Shift) Exit(base *Base, bot *Bot) { say(base, bot, "exit") }

// Work is a job.
type Work struct {
	bt.Job
	Name string
	In   int
	out  int
}

// Do is the work. Its result is in a field that JSON would not see.
func (w *Work) Do() { w.out = w.In*w.In + 1 }

// End logs the result.
func (w *Work) End(base *Base, bot *Bot, outcome bt.Outcome) {
	say(base, bot, fmt.Sprint(w.Name, " ", outcome, " ", w.out))
}

// Listen is a job that cannot be saved once it has started.
type Listen struct {
	bt.Job
	line chan int
}

// Start opens the line.
func (l *Listen) Start(*Base, *Bot) { l.line = make(chan int) }

// Search is blocking work.
type Search struct{ bt.Work[int] }

// Tick polls.
func (s *Search) Tick(*Base, *Bot) (bt.Status, error) {
	_, status, err := s.Poll()
	return status, err
}

// Names are those that the text of a test may use.
var Names = dyn.Registry[*Base, *Bot]{
	"Ping": Ping, "Go": Go, "Home": Home, "Stop": Stop,
	"count": count, "say": dyn.ActWithArg(say),
	"Shift": dyn.Struct(Shift{}), "Work": dyn.Struct(Work{}), "Listen": dyn.Struct(Listen{}), "Search": dyn.Struct(Search{}),
	"counted":  func(_ *Base, bot *Bot) int { return bot.Count },
	"overload": func(_ *Base, bot *Bot) { bot.Load = strings.Repeat("x", 2<<20) },
	"dawdle":   func(*Base, *Bot) { time.Sleep(200 * time.Millisecond) },
	"explode":  func(*Base, *Bot) { panic("bang") },
	"stumble":  func(*Base, *Bot) error { return errors.New("a stone") },
	"poll": func(base *Base, bot *Bot) bt.Status {
		count(base, bot)
		return bt.Running
	},
}
