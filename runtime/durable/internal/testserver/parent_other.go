//go:build !linux

package testserver

import "os/exec"

func endWithParent(*exec.Cmd) {}
