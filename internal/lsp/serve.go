// Package lsp is a language server for .bt files.
//
// One goroutine does all the work, in the order of the messages. When none is waiting, it checks
// what has changed and publishes the problems, so a burst of keystrokes is checked once.
package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/btgen/btgen/gen/analysis"
)

// Config says how to serve.
type Config struct {
	Build   analysis.Build
	Version string
	Log     io.Writer
}

// pollEvery is how often the disk is looked at. Many editors do not report changes to files, and none reports all.
const pollEvery = time.Second

// Serve talks to one client until it says to exit or hangs up. Doing so without a shutdown request is an error.
func Serve(ctx context.Context, in io.Reader, out io.Writer, config Config) error {
	if os.Getenv("GOGC") == "" {
		// A check leaves about as much garbage as there is live data, so by default each keystroke would pay for a collection.
		defer debug.SetGCPercent(debug.SetGCPercent(300))
	}
	s := &server{Config: config, log: log.New(config.Log, "", 0), workspace: newWorkspace(config.Build), arrived: make(chan struct{}, 1)}
	stream := jsonrpc2.NewBufferedStream(pipes{in, out}, jsonrpc2.VSCodeObjectCodec{})
	s.conn = jsonrpc2.NewConn(ctx, stream, s, jsonrpc2.SetLogger(s.log))
	defer s.conn.Close()

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		<-s.conn.DisconnectNotify()
		cancel()
	}()
	if s.work(ctx); !s.shutDown {
		return errors.New("the editor left without asking for a shutdown")
	}
	return nil
}

type pipes struct {
	io.Reader
	io.Writer
}

func (pipes) Close() error { return nil }

type server struct {
	Config
	*workspace
	conn *jsonrpc2.Conn
	log  *log.Logger

	initialized, shutDown, snippets bool

	mu      sync.Mutex
	queue   []*message
	running *message
	arrived chan struct{}
}

type message struct {
	*jsonrpc2.Request
	cancel context.CancelFunc // set while it runs
}

// Handle implements [jsonrpc2.Handler]. It only queues, so that it is always free to hear of a cancellation.
func (s *server) Handle(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) {
	if request.Method == "$/cancelRequest" {
		var params struct{ ID jsonrpc2.ID }
		if request.Params != nil && json.Unmarshal(*request.Params, &params) == nil && s.cancel(params.ID) {
			// The client may not read until it has written all that it has.
			go func() { s.logged(conn.ReplyWithError(ctx, params.ID, errCanceled)) }()
		}
		return
	}
	s.mu.Lock()
	s.queue = append(s.queue, &message{Request: request})
	s.mu.Unlock()
	select {
	case s.arrived <- struct{}{}:
	default:
	}
}

var errCanceled = &jsonrpc2.Error{Code: codeCanceled, Message: "the request was canceled"}

// cancel stops a request, and reports whether it was still waiting, and so needs an answer.
func (s *server) cancel(id jsonrpc2.ID) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	meant := func(m *message) bool { return m != nil && !m.Notif && m.ID == id }
	if meant(s.running) {
		s.running.cancel()
	}
	waiting := len(s.queue)
	s.queue = slices.DeleteFunc(s.queue, meant)
	return len(s.queue) < waiting
}

// take returns the next message, or nil, and its context.
func (s *server) take(ctx context.Context) (*message, context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running = nil; len(s.queue) > 0 {
		s.running = s.queue[0]
		s.queue = slices.Delete(s.queue, 0, 1)
		ctx, s.running.cancel = context.WithCancel(ctx)
	}
	return s.running, ctx
}

func (s *server) work(ctx context.Context) {
	poll := time.NewTicker(pollEvery)
	defer poll.Stop()
	for {
		switch m, its := s.take(ctx); {
		case m != nil && m.Method == "exit":
			m.cancel()
			return
		case m != nil:
			s.answer(its, m.Request)
			m.cancel()
		case ctx.Err() != nil:
			return
		case s.publishNext(ctx):
		default:
			select {
			case <-s.arrived:
			case <-ctx.Done():
			case <-poll.C:
				s.refresh()
			}
		}
	}
}

func (s *server) answer(ctx context.Context, request *jsonrpc2.Request) {
	var result any
	err := s.guarded(func() (err error) {
		result, err = s.dispatch(ctx, request)
		return err
	})
	failure, known := errors.AsType[*jsonrpc2.Error](err)
	switch {
	case request.Notif:
		if !known || failure.Code != jsonrpc2.CodeMethodNotFound {
			s.logged(err)
		}
		return
	case errors.Is(err, context.Canceled):
		failure = errCanceled
	case err != nil && !known:
		failure = &jsonrpc2.Error{Code: codeFailed, Message: err.Error()}
	}
	if failure != nil {
		s.logged(s.conn.ReplyWithError(ctx, request.ID, failure))
	} else {
		s.logged(s.conn.Reply(ctx, request.ID, result))
	}
}

// guarded turns a panic into an error, since an editor whose server has died loses all help.
func (s *server) guarded(do func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			s.log.Printf("panic: %v\n%s", fault, debug.Stack())
			err = &jsonrpc2.Error{Code: jsonrpc2.CodeInternalError, Message: fmt.Sprintf("btgen has a bug: %v", fault)}
		}
	}()
	return do()
}

func (s *server) logged(err error) {
	if err != nil && !errors.Is(err, jsonrpc2.ErrClosed) {
		s.log.Print(err)
	}
}

func (s *server) dispatch(ctx context.Context, request *jsonrpc2.Request) (any, error) {
	method, known := methods[request.Method]
	switch {
	case !s.initialized && request.Method != "initialize":
		return nil, &jsonrpc2.Error{Code: codeNotInitialized, Message: "the first request must be initialize"}
	case s.shutDown:
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: "the server has been shut down"}
	case !known:
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "btgen has no " + request.Method}
	}
	return method(s, ctx, request.Params)
}

type method func(*server, context.Context, *json.RawMessage) (any, error)

var methods = map[string]method{
	"initialize":                       handler((*server).initialize),
	"shutdown":                         listener(func(s *server, _ struct{}) { s.shutDown = true }),
	"textDocument/didOpen":             listener((*server).open),
	"textDocument/didChange":           listener((*server).change),
	"textDocument/didClose":            listener((*server).close),
	"textDocument/didSave":             listener((*server).saved),
	"workspace/didChangeWatchedFiles":  listener(func(s *server, _ struct{}) { s.refresh() }),
	"textDocument/codeAction":          handler((*server).codeActions),
	"textDocument/completion":          atCursor((*cursor).complete),
	"textDocument/signatureHelp":       atCursor((*cursor).signatureHelp),
	"textDocument/hover":               atCursor((*cursor).hover),
	"textDocument/definition":          atCursor((*cursor).definition),
	"textDocument/references":          handler((*server).references),
	"textDocument/prepareRename":       handler((*server).prepareRename),
	"textDocument/rename":              handler((*server).rename),
	"textDocument/documentSymbol":      onSyntax(parsed.symbols),
	"textDocument/foldingRange":        onSyntax(parsed.folds),
	"textDocument/semanticTokens/full": onSyntax(parsed.colours),
	"textDocument/formatting":          onSyntax(parsed.format),
}

func handler[Params, Result any](do func(*server, context.Context, Params) (Result, error)) method {
	return func(s *server, ctx context.Context, raw *json.RawMessage) (any, error) {
		var params Params
		if raw != nil {
			if err := json.Unmarshal(*raw, &params); err != nil {
				return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: err.Error()}
			}
		}
		return do(s, ctx, params)
	}
}

func listener[Params any](do func(*server, Params)) method {
	return handler(func(s *server, _ context.Context, params Params) (*struct{}, error) {
		do(s, params)
		return nil, nil
	})
}

func atCursor[Result any](do func(*cursor) Result) method {
	return handler(func(s *server, ctx context.Context, params positionParams) (none Result, _ error) {
		c, err := s.cursorAt(ctx, params)
		if c == nil {
			return none, err
		}
		return do(c), nil
	})
}

// onSyntax is for what needs no Go, and so never waits for that to load.
func onSyntax[Result any](do func(parsed) Result) method {
	return handler(func(s *server, _ context.Context, params documentParams) (none Result, _ error) {
		doc := s.treeDocument(params.TextDocument.URI)
		if doc == nil {
			return none, nil
		}
		return do(parse(doc.path, doc.text)), nil
	})
}

type initializeResult struct {
	Capabilities json.RawMessage   `json:"capabilities"`
	ServerInfo   map[string]string `json:"serverInfo"`
}

func (s *server) initialize(_ context.Context, params initializeParams) (initializeResult, error) {
	s.initialized, s.snippets = true, params.Capabilities.TextDocument.Completion.CompletionItem.SnippetSupport
	return initializeResult{json.RawMessage(capabilities), map[string]string{"name": "btgen", "version": s.Version}}, nil
}
