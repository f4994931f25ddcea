package chart

import (
	"strings"
	"testing"
)

func TestTicksAreRoundAndHaveUnits(t *testing.T) {
	for _, c := range []struct {
		axis      Axis
		low, high float64
		want      string
	}{
		{Axis{}, 0, 104, "0|20|40|60|80|100"},
		{Axis{Log: true, Format: Times}, 0.78, 1.3, "0.8×|0.9×|1×|1.1×|1.2×|1.3×"},
		{Axis{Log: true, Format: Metric("s")}, 4e-4, 6e-3, "500 µs|1 ms|2 ms|5 ms"},
		{Axis{Log: true, Format: Metric("B")}, 500, 2e7, "1 kB|10 kB|100 kB|1 MB|10 MB"},
	} {
		var labels []string
		for _, tick := range c.axis.ticks(c.low, c.high) {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, "|"); got != c.want {
			t.Errorf("from %v to %v: got %s, want %s", c.low, c.high, got, c.want)
		}
	}
}
