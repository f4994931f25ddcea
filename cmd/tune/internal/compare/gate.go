package compare

import (
	"fmt"
	"strconv"
	"strings"
)

// ParseTolerance reads a percentage such as "5%" as a fraction. The sign is
// needed, since 0.05 and 5 could each mean either.
func ParseTolerance(text string) (float64, error) {
	digits, marked := strings.CutSuffix(strings.TrimSpace(text), "%")
	percent, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if !marked || err != nil || !(percent >= 0 && percent < 1e9) {
		return 0, fmt.Errorf("malformed percentage %q: write it as in 5%% or 2.5%%", text)
	}
	return percent / 100, nil
}

// Check is an error if a problem broke, was lost, or takes more than the tolerance
// longer in B. Ties and unchanged problems pass.
func (c Comparison) Check(tolerance float64) error {
	var worse []string
	for _, r := range c.Rows {
		switch {
		case r.Verdict == Broken || r.Verdict == Lost:
			worse = append(worse, fmt.Sprintf("%s (%s)", r.Problem, r.Verdict))
		case (r.Verdict == Slower || r.Verdict == Untested) && r.Ratio.Ratio > 1+tolerance:
			worse = append(worse, fmt.Sprintf("%s (%s)", r.Problem, change(r.Ratio.Ratio)))
		}
	}
	if len(worse) == 0 {
		return nil
	}
	return fmt.Errorf("more than %.6g%% slower in B: %s", 100*tolerance, strings.Join(worse, ", "))
}
