package testserver

import (
	"os/exec"
	"syscall"
)

// endWithParent leaves no process behind a test that panics or times out, and so runs no cleanup.
func endWithParent(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
