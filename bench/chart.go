package main

import (
	"bytes"
	"cmp"
	_ "embed"
	"html/template"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/btgen/btgen/bench/internal/measure"
)

//go:embed chart.svg.tmpl
var chartSource string

var chartTemplate = template.Must(template.New("chart").Parse(chartSource))

// A chart shows as bars how many agents each implementation ticks in a second.
type chart struct {
	agents  int
	results []measure.Result
}

func (c *chart) svg() ([]byte, error) {
	const top, rowHeight, longestBar = 74, 30, 400
	type bar struct {
		Label, Figure string
		Y, Length     int
		Ours          bool
	}
	results := slices.SortedFunc(slices.Values(c.results), func(a, b measure.Result) int { return cmp.Compare(a.Nanos, b.Nanos) })
	bars := make([]bar, len(results))
	for i, r := range results {
		bars[i] = bar{
			Label:  label(r.Name),
			Figure: figure(1000 / r.Nanos),
			Y:      top + i*rowHeight,
			Length: max(1, int(longestBar*results[0].Nanos/r.Nanos)),
			Ours:   strings.HasPrefix(label(r.Name), "btgen"),
		}
	}
	var out bytes.Buffer
	err := chartTemplate.Execute(&out, struct {
		Agents string
		Height int
		Bars   []bar
	}{count(c.agents), top + len(bars)*rowHeight + 12, bars})
	return out.Bytes(), err
}

func (c *chart) write(path string) error {
	svg, err := c.svg()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, svg, 0o644)
}
