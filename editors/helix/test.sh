#!/usr/bin/env bash
# Drives Helix in tmux with the settings beside this file. It saves nothing. See .ci/editors.
set -euo pipefail
cd "$(dirname "$0")"

home=$(mktemp -d)
terminal() { tmux -u -S "$home/tmux" "$@"; }
trap 'terminal kill-server || true; rm -rf "$home"' EXIT
mkdir "$home/helix"
cp languages.toml "$home/helix"

await() {
	for _ in {1..600}; do
		if terminal capture-pane -p | grep -qF -- "$2"; then
			echo "ok   $1"
			return
		fi
		sleep 0.2
	done
	echo "$1 did not come:"
	terminal capture-pane -p
	return 1
}

# Go's own settings stay where they are.
terminal new-session -d -x 160 -y 40 -c "$PWD/../.." \
	env GOENV="$(go env GOENV)" XDG_CONFIG_HOME="$home" hx --log "$home/log" editors/testdata/pond.bt:4:36
await "a problem" 'unknown leaf "bask"'
terminal send-keys Space a
await "a code action" "Declare bask in pond.go"
terminal send-keys Enter
terminal send-keys g g /hungry Enter Space k
await "hover" "whether a frog should eat"
terminal send-keys g d
await "a definition in Go, and the stub" "func (p *Pond) bask(i int) bt.Status {"
terminal send-keys g a /1s Enter c
await "signature help" "Wait(length)"
terminal send-keys 2s Right Right Right Enter subt
await "completion" "keyword"
