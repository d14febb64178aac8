package browsertest

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// Only a failing test waits this long.
var patience = flag.Duration("patience", time.Minute, "how long a page may take to show something")

// browser is shared by all tests, which open a tab each.
var browser context.Context

func TestMain(m *testing.M) {
	path, err := exec.LookPath("chromium")
	if err != nil {
		log.Fatalf("these tests need Chromium: %v", err)
	}
	// chromedp turns the sandbox off for root, and for nobody else.
	allocator, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.WSURLReadTimeout(time.Minute),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("disable-lcd-text", true),
	)...)
	browser, _ = chromedp.NewContext(allocator)
	if err := chromedp.Do(browser); err != nil {
		log.Fatal(err)
	}
	code := m.Run()
	if err := chromedp.Cancel(browser); err != nil {
		log.Print(err)
	}
	stop()
	os.Exit(code)
}

// tab is an open page. Its test fails if the page throws, opens a dialog or asks any other server for anything.
type tab struct {
	*testing.T
	ctx context.Context
}

func open(t *testing.T, url string) *tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(browser)
	home, _, _ := strings.Cut(url, "#")
	var mu sync.Mutex
	var requests int
	var complaints []string
	if err := chromedp.Listen(ctx, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if requests++; !strings.HasPrefix(e.Request.URL, home) {
				complaints = append(complaints, "a request for "+e.Request.URL)
			}
		case *runtime.EventExceptionThrown:
			complaints = append(complaints, fmt.Sprintf("%s %+v", e.ExceptionDetails.Text, e.ExceptionDetails.Exception))
		case *page.EventJavascriptDialogOpening:
			complaints = append(complaints, "a dialog: "+e.Message)
		}
	}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		closeTab()
		mu.Lock()
		defer mu.Unlock()
		if requests == 0 || complaints != nil {
			t.Errorf("%d requests were seen, and these faults: %q", requests, complaints)
		}
	})
	p := &tab{t, ctx}
	p.do(chromedp.EmulateViewport(1280, 720), chromedp.Navigate(url))
	return p
}

func run[T any](p *tab, action chromedp.Action[T]) T {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, *patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		p.Fatal(err)
	}
	return result
}

func (p *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	run(p, chromedp.Steps(actions...))
}

// each returns a JavaScript expression of e, as text, for each visible element e that matches a selector.
func (p *tab) each(selector, expression string) []string {
	p.Helper()
	return run(p, chromedp.Evaluate[[]string](fmt.Sprintf(
		`[...document.querySelectorAll(%q)].filter((e) => e.checkVisibility()).map((e) => String(%s))`, selector, expression)))
}

const shownText = `e.innerText.replace(/\s+/g, " ").trim()`

// shows waits until the visible elements that match a selector have these texts.
func (p *tab) shows(selector string, want ...string) {
	p.Helper()
	p.has(selector, shownText, want...)
}

// has waits until each returns want.
func (p *tab) has(selector, expression string, want ...string) {
	p.Helper()
	for deadline := time.Now().Add(*patience); ; time.Sleep(20 * time.Millisecond) {
		got := p.each(selector, expression)
		if slices.Equal(got, want) {
			return
		}
		if time.Now().After(deadline) {
			p.Fatalf("%s has\n%q, want\n%q", selector, got, want)
		}
	}
}

func (p *tab) click(selector string) {
	p.Helper()
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

func (p *tab) press(selector, keys string) {
	p.Helper()
	p.do(chromedp.SendKeys(chromedp.CSS(selector), keys))
}

// keys types into whatever has the focus.
func (p *tab) keys(keys string) {
	p.Helper()
	p.do(chromedp.KeyEvent(keys))
}

// enter replaces the text of an input.
func (p *tab) enter(selector, text string) {
	p.Helper()
	p.each(selector, "e.select()")
	p.press(selector, text)
}

// follow types an agent's id, name or position.
func (p *tab) follow(agent any) {
	p.Helper()
	p.enter("#who", fmt.Sprint(agent, "\r"))
}

// script runs JavaScript in the page, and returns its value as text.
func (p *tab) script(expression string) string {
	p.Helper()
	return p.each("html", expression)[0]
}

// row selects the nth row of the tree, from 1.
func row(n int) string { return fmt.Sprintf("#rows tr:nth-child(%d)", n) }
