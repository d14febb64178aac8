// Package testserver gives tests a Temporal server of their own, and workers that they can kill.
package testserver

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
)

// Server is a development server on a free loopback port, with its database in a file.
type Server struct {
	Address string
	Client  client.Client

	database string
	process  *Process
}

// Start starts a server that lasts as long as the test. Without the program temporal
// it skips the test, or fails it if the variable CI is set.
func Start(t testing.TB) *Server {
	t.Helper()
	if _, err := exec.LookPath("temporal"); err != nil {
		const advice = "this test needs the program temporal, which conda-forge has as temporalio-cli"
		if os.Getenv("CI") != "" {
			t.Fatal(advice)
		}
		t.Skip(advice)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{Address: listener.Addr().String(), database: filepath.Join(t.TempDir(), "temporal.db")}
	listener.Close()
	if s.Client, err = client.NewLazyClient(Options(s.Address)); err != nil {
		t.Fatal(err)
	}
	s.start(t)
	t.Cleanup(s.Client.Close)
	return s
}

// Options are those of a client that logs nothing.
func Options(address string) client.Options {
	return client.Options{HostPort: address, Logger: log.NewStructuredLogger(slog.New(slog.DiscardHandler))}
}

// Restart kills the server, and starts another on the same port and database.
// It returns the processor time that the old one has used.
func (s *Server) Restart(t testing.TB) time.Duration {
	t.Helper()
	defer s.start(t)
	return s.process.Kill()
}

func (s *Server) start(t testing.TB) {
	t.Helper()
	ip, port, _ := net.SplitHostPort(s.Address)
	s.process = start(t, exec.Command("temporal", "server", "start-dev", "--headless", "--ip", ip, "--port", port,
		"--db-filename", s.database, "--log-level", "error", "--disable-config-file", "--disable-config-env",
		// These keep what was committed when the process is killed, though not when the machine fails.
		"--sqlite-pragma", "journal_mode=WAL", "--sqlite-pragma", "synchronous=OFF",
		"--dynamic-config-value", "frontend.enableServerVersionCheck=false"))
	Await(t, "the server answers", func() bool {
		select {
		case <-s.process.ended:
			t.Fatal("the server has ended")
		default:
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := s.Client.ListOpenWorkflow(ctx, &workflowservice.ListOpenWorkflowExecutionsRequest{})
		return err == nil
	})
}

// Await waits until a condition holds. Its patience is long, since only a fault should exhaust it.
func Await(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(5 * time.Minute); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Process is a program that ends with the test, if not before.
type Process struct {
	cmd   *exec.Cmd
	ended chan struct{}
}

const runMain = "TESTSERVER_RUN_MAIN"

// Main is a TestMain that lets [Spawn] start the test's own binary as the program main.
func Main(m *testing.M, main func()) {
	if os.Getenv(runMain) != "" {
		main()
		return
	}
	m.Run()
}

// Spawn runs the main that was given to [Main] in a new process.
func Spawn(t testing.TB, args ...string) *Process {
	t.Helper()
	cmd := exec.Command(os.Args[0], args...)
	cmd.Env = append(os.Environ(), runMain+"=1")
	return start(t, cmd)
}

func start(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	var output tail
	cmd.Stdout, cmd.Stderr = &output, &output
	endWithParent(cmd)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	p := &Process{cmd, make(chan struct{})}
	go func() {
		defer close(p.ended)
		fmt.Fprintln(&output, cmd.Wait())
	}()
	t.Cleanup(func() {
		if p.Kill(); t.Failed() {
			t.Logf("the last output of %v:\n%s", cmd.Args, output.text)
		}
	})
	return p
}

// ID returns the id of the process, with which the identity of a worker begins.
func (p *Process) ID() int { return p.cmd.Process.Pid }

// Kill ends the process with no chance to tidy up, and returns the processor time that it has used.
func (p *Process) Kill() time.Duration {
	_ = p.cmd.Process.Kill() // it may have ended already
	<-p.ended
	return p.cmd.ProcessState.UserTime() + p.cmd.ProcessState.SystemTime()
}

// tail keeps the end of what is written to it.
type tail struct{ text []byte }

func (t *tail) Write(p []byte) (int, error) {
	const kept = 4000
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-kept):]
	return len(p), nil
}
