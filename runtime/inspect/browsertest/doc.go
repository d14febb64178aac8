// Package browsertest drives the inspector's page in headless Chromium, which must be on PATH.
// It is a module of its own, so that the driver is no dependency of btgen.
package browsertest
