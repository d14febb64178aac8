package inspect_test

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/btgen/btgen/runtime/internal/testtrees/views/castle"
)

// Prometheus refuses a whole page for an escape that it does not know, such as Go's \x1b, and wants no series twice.
func TestTheRecipeForPrometheusWritesAnyName(t *testing.T) {
	var names castle.NamesBatch
	names.Observe(true)
	if err := names.Tick(&castle.World{{}}, 1, 0); err != nil {
		t.Fatal(err)
	}
	var m metrics
	m.counts.Store(new(names.Counts()))
	w := httptest.NewRecorder()
	m.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/", nil))

	const label = `\w+="(?:[^"\\\n]|\\["\\n])*"`
	sample, series := regexp.MustCompile(`^(\w+\{`+label+`(?:,`+label+`)*\}) \d+\n$`), map[string]bool{}
	for line := range strings.Lines(w.Body.String()) {
		if parts := sample.FindStringSubmatch(line); parts != nil {
			series[parts[1]] = true
		} else if !strings.HasPrefix(line, "# ") {
			t.Errorf("this is no sample: %q", line)
		}
	}
	if want := 3 * len(names.Counts()); len(series) != want {
		t.Errorf("there are %d series, want %d:\n%s", len(series), want, w.Body)
	}
}
