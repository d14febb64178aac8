package lsp

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/sourcegraph/jsonrpc2"
	"golang.org/x/tools/txtar"

	"github.com/btgen/btgen/internal/usermodule"
)

// client is an editor that talks to a server in this process.
type client struct {
	testing.TB
	root string
	conn *jsonrpc2.Conn
	done chan error

	texts    map[string]string // of the open files, by name
	versions map[string]int

	mu        sync.Mutex
	published map[string]publishParams // by URI
	news      chan struct{}
}

// game writes the files of game.txtar into a new module, whose path has a space and other scripts in it.
func game(t testing.TB) string {
	t.Helper()
	parsed, err := txtar.ParseFile("testdata/game.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, file := range parsed.Files {
		files[file.Name] = string(file.Data)
	}
	root := filepath.Join(t.TempDir(), "my 游戏")
	if err := usermodule.Create(t.Context(), root, files); err != nil {
		t.Fatal(err)
	}
	return root
}

// connect starts a server. The test fails if that logs anything, as it does when it panics.
func connect(t testing.TB, root string) *client {
	c := &client{
		TB: t, root: root, done: make(chan error, 1), news: make(chan struct{}, 1),
		texts: map[string]string{}, versions: map[string]int{}, published: map[string]publishParams{},
	}
	ours, theirs := net.Pipe()
	var log bytes.Buffer
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		c.done <- Serve(context.Background(), theirs, theirs, Config{Log: &log})
	}()
	c.conn = jsonrpc2.NewConn(context.Background(), jsonrpc2.NewBufferedStream(ours, jsonrpc2.VSCodeObjectCodec{}), c)
	t.Cleanup(func() {
		c.conn.Close()
		if <-finished; log.Len() > 0 && !strings.Contains(log.String(), io.ErrClosedPipe.Error()) || strings.Contains(log.String(), "panic") {
			t.Errorf("the server logged:\n%.5000s", &log)
		}
	})
	return c
}

type object = map[string]any

func start(t testing.TB, root string) *client {
	c := connect(t, root)
	snippets := object{"textDocument": object{"completion": object{"completionItem": object{"snippetSupport": true}}}}
	ask[object](c, "initialize", object{"capabilities": snippets})
	c.notify("initialized", object{})
	return c
}

func (c *client) Handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) {
	_, _ = handler(func(_ *server, _ context.Context, params publishParams) (any, error) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.published[params.URI] = params
		return nil, nil
	})(nil, nil, request.Params)
	select {
	case c.news <- struct{}{}:
	default:
	}
}

func try[Result any](c *client, method string, params any) (result Result, err error) {
	err = c.conn.Call(context.Background(), method, params, &result)
	return result, err
}

func ask[Result any](c *client, method string, params any) Result {
	c.Helper()
	result, err := try[Result](c, method, params)
	if err != nil {
		c.Fatalf("%s %v: %v", method, params, err)
	}
	return result
}

func (c *client) notify(method string, params any) {
	c.Helper()
	if err := c.conn.Notify(context.Background(), method, params); err != nil {
		c.Fatal(err)
	}
}

func (c *client) path(name string) string { return filepath.Join(c.root, filepath.FromSlash(name)) }

func (c *client) uri(name string) string {
	if strings.HasPrefix(name, "untitled:") {
		return name
	}
	return uriOf(c.path(name))
}

func (c *client) name(uri string) string {
	if name, err := filepath.Rel(c.root, pathOf(uri)); err == nil && filepath.IsLocal(name) {
		return filepath.ToSlash(name)
	}
	return ".../" + filepath.Base(pathOf(uri))
}

func (c *client) document(name string) object {
	return object{"textDocument": object{"uri": c.uri(name)}}
}

func (c *client) at(name string, p position) object {
	return object{"textDocument": object{"uri": c.uri(name)}, "position": p, "range": span{p, p}, "context": object{"includeDeclaration": true}}
}

// set opens a file with some text, or replaces all its text.
func (c *client) set(name, text string) {
	if _, open := c.texts[name]; open {
		c.change(name, object{"text": text})
	} else {
		c.versions[name]++
		c.notify("textDocument/didOpen", object{"textDocument": object{"uri": c.uri(name), "languageId": "bt", "version": c.versions[name], "text": text}})
	}
	c.texts[name] = text
}

func (c *client) change(name string, change object) {
	c.versions[name]++
	c.notify("textDocument/didChange", object{"textDocument": object{"uri": c.uri(name), "version": c.versions[name]}, "contentChanges": []object{change}})
}

func (c *client) close(name string) {
	delete(c.texts, name)
	c.notify("textDocument/didClose", c.document(name))
}

func (c *client) write(name, text string) {
	if err := usermodule.Write(c.root, map[string]string{name: text}); err != nil {
		c.Fatal(err)
	}
}

// await returns a file's problems, once they are for its latest text and pass a test.
func (c *client) await(name string, ready func([]diagnostic) bool) []diagnostic {
	c.Helper()
	limit := time.NewTimer(2 * time.Minute)
	defer limit.Stop()
	for {
		c.mu.Lock()
		got, ok := c.published[c.uri(name)]
		c.mu.Unlock()
		if _, open := c.texts[name]; ok && (!open || got.Version != nil && *got.Version == c.versions[name]) && ready(got.Diagnostics) {
			return got.Diagnostics
		}
		select {
		case <-c.news:
		case <-limit.C:
			c.Fatalf("%s still has %+v", name, got)
		}
	}
}

func (c *client) problems(name string) []diagnostic {
	c.Helper()
	return c.await(name, func([]diagnostic) bool { return true })
}

// expect waits until a file has one problem for each of some messages, which contains it.
func (c *client) expect(name string, messages ...string) {
	c.Helper()
	c.await(name, func(got []diagnostic) bool {
		return slices.EqualFunc(got, messages, func(d diagnostic, want string) bool { return strings.Contains(d.Message, want) })
	})
}

// The tests count positions in their own, naive way.

func positionAfter(text string) position {
	line := text[strings.LastIndex(text, "\n")+1:]
	return position{strings.Count(text, "\n"), len(utf16.Encode([]rune(line)))}
}

func offsetIn(text string, p position) (offset int) {
	lines := strings.SplitAfter(text, "\n")
	for _, line := range lines[:p.Line] {
		offset += len(line)
	}
	return offset + len(string(utf16.Decode(utf16.Encode([]rune(lines[p.Line]))[:p.Character])))
}

func applied(text string, edits []textEdit) string {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b textEdit) int { return offsetIn(text, a.Range.Start) - offsetIn(text, b.Range.Start) })
	result, from := "", 0
	for _, e := range edits {
		result += text[from:offsetIn(text, e.Range.Start)] + e.NewText
		from = offsetIn(text, e.Range.End)
	}
	return result + text[from:]
}

// marked returns the line that a span begins on, with the span in «».
func marked(text string, s span) string {
	from, to := offsetIn(text, s.Start), offsetIn(text, s.End)
	rest, _, _ := strings.Cut(text[to:], "\n")
	return strings.TrimSpace(strings.TrimPrefix(fmt.Sprintf("%s«%s»%s", text[strings.LastIndex(text[:from], "\n")+1:from], text[from:to], rest), byteOrderMark))
}
