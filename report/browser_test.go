package report

import (
	"context"
	"encoding/json"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/blastune/blastune/internal/analysis/study"
	"github.com/blastune/blastune/internal/formats/benchmark"
	"github.com/blastune/blastune/results"
)

// visitor uses the page in a frame as wide as a phone, and writes down what it saw.
const visitor = `<!DOCTYPE html><pre id="saw"></pre><iframe width="375" height="700" src="index.html"></iframe><script>
const frame = document.querySelector("iframe");
frame.onload = () => {
  const page = frame.contentDocument, table = page.querySelector("table");
  const gainsEnd = Math.max(...[...table.tBodies[0].rows].map((r) => r.cells[1].getBoundingClientRect().right));
  const head = [...table.tHead.rows[0].cells].find((c) => c.textContent === "Tuned");
  const times = () => [...table.tBodies[0].rows].map((r) => Number(r.cells[head.cellIndex].dataset.key));
  const saw = { before: times(), gainsEnd };
  head.firstChild.click();
  saw.up = times();
  head.firstChild.click();
  saw.down = times();
  const link = [...table.querySelectorAll("a")].find((a) => !page.querySelector(a.hash).open);
  link.click();
  saw.opened = page.querySelector(link.hash).open;
  for (const fold of page.querySelectorAll("details")) fold.open = true;
  saw.overflow = page.documentElement.scrollWidth - page.documentElement.clientWidth;
  saw.scripts = page.scripts.length;
  saw.title = page.querySelector("h1").textContent;
  saw.fetched = frame.contentWindow.performance.getEntriesByType("resource").map((r) => r.name);
  for (const e of page.querySelectorAll("*")) {
    for (const a of e.attributes) {
      if (/(src|srcset|href|data|action)$/.test(a.name) && !/^(#|data:)/.test(a.value)) saw.fetched.push(a.value);
    }
  }
  if (/url\(|@import/.test(page.querySelector("style").textContent)) saw.fetched.push("the style sheet");
  document.getElementById("saw").textContent = JSON.stringify(saw);
};
</script>`

type sight struct {
	Before, Up, Down  []float64
	GainsEnd          float64
	Opened            bool
	Overflow, Scripts int
	Title             string
	Fetched           []string
}

func TestPageWorksInChromium(t *testing.T) {
	dir, run := t.TempDir(), madeUpRun(gpu("Big"), problems(6), 20)
	for i := range run.Outcomes {
		run.Outcomes[i].Default.Variant.Family, run.Outcomes[i].Gain = "another", results.Gain{Ratio: 2, Low: 1.9, High: 2.1}
	}
	r := of(&study.Inputs{Runs: []*results.Run{named(scriptName), run}, Benches: []*benchmark.Run{madeUpBench(run, scriptName)}}, "")
	_, err := r.SaveHTML(dir)
	check(t, err)
	saw := visit(t, dir)
	sorted := slices.Sorted(slices.Values(saw.Before))
	if len(sorted) != 6 || slices.IsSorted(saw.Before) || !slices.Equal(saw.Up, sorted) {
		t.Errorf("a click sorted %v into %v", saw.Before, saw.Up)
	}
	if slices.Reverse(sorted); !slices.Equal(saw.Down, sorted) {
		t.Errorf("a second click gave %v", saw.Down)
	}
	if !saw.Opened || saw.GainsEnd > 375 || saw.Overflow > 0 || saw.Scripts != 1 || saw.Title != scriptName+" · Big" || len(saw.Fetched) > 0 {
		t.Errorf("saw %+v", saw)
	}
}

func visit(t *testing.T, dir string) (saw sight) {
	t.Helper()
	path := filepath.Join(dir, "visitor.html")
	check(t, os.WriteFile(path, []byte(visitor), 0o600))
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	// No name resolves, so the browser itself reaches nothing either. Its sandbox does not start as root.
	out, err := exec.CommandContext(ctx, "chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--disable-background-networking",
		"--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server", "--allow-file-access-from-files", "--user-data-dir="+filepath.Join(dir, "browser"),
		"--dump-dom", "file://"+path).Output()
	if err != nil {
		t.Fatalf("%v; this test needs Debian's chromium", err)
	}
	written := regexp.MustCompile(`<pre id="saw">(.+?)</pre>`).FindSubmatch(out)
	if written == nil {
		t.Fatalf("the visitor saw nothing:\n%s", out)
	}
	check(t, json.Unmarshal([]byte(html.UnescapeString(string(written[1]))), &saw))
	return saw
}
