module github.com/btgen/btgen/bench

go 1.26.0

replace github.com/btgen/btgen => ../

tool github.com/btgen/btgen/cmd/btgen

require github.com/btgen/btgen v0.0.0

require (
	github.com/askft/go-behave v0.0.0-20200603190557-1fef2510d574 // indirect
	github.com/dustin/go-humanize v1.0.1 // indirect
	github.com/fatih/color v1.19.0 // indirect
	github.com/joeycumines/go-behaviortree v1.11.0 // indirect
	github.com/joeycumines/go-bigbuff v1.21.0 // indirect
	github.com/magicsea/behavior3go v0.0.4 // indirect
	github.com/mattn/go-colorable v0.1.14 // indirect
	github.com/mattn/go-isatty v0.0.20 // indirect
	github.com/natefinch/atomic v1.0.1 // indirect
	github.com/pkg/errors v0.8.1 // indirect
	golang.org/x/sys v0.51.0 // indirect
)
