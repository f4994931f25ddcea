package kernel

import (
	"context"
	"fmt"
	"io"

	"github.com/blastune/blastune/internal/analysis/listing"
	"github.com/blastune/blastune/internal/text/table"
	"github.com/blastune/blastune/measure"
	"github.com/blastune/blastune/results"
)

// Verdict says how a variant fared.
type Verdict struct {
	listing.Listing
	Status  measure.Status `json:"status"`
	Message string         `json:"message,omitempty"`
	Time    results.Timing `json:"time,omitzero"`
	// Cases counts the verification cases that passed.
	Cases int `json:"cases"`
}

// Run puts the variant through all that a winner must pass: a trial, then the
// awkward cases. A failure of the variant is a verdict, not an error.
func (s Subject) Run(ctx context.Context, session *measure.Session) (Verdict, error) {
	r, err := session.Trial(ctx, s.job, 0)
	v := Verdict{Listing: s.Listing, Time: results.Timing{Median: r.Seconds, Low: r.Low, High: r.High, Samples: r.Samples}}
	if err == nil && r.Status == measure.OK {
		v.Cases = r.Cases
		r, err = session.Verify(ctx, s.job)
	}
	v.Status, v.Message, v.Cases = r.Status, r.Message, v.Cases+r.Cases
	return v, err
}

// Write prints the plan and the verdict.
func (v Verdict) Write(w io.Writer) error {
	if err := v.WritePlan(w); err != nil || v.Status != measure.OK {
		return err
	}
	t := v.Time
	_, err := fmt.Fprintf(w, "\nok: right in %d cases; %s (95%% interval %s to %s)\n", v.Cases, table.Seconds(t.Median), table.Seconds(t.Low), table.Seconds(t.High))
	return err
}

// Err is the variant's failure, if any.
func (v Verdict) Err() error {
	if v.Status == measure.OK {
		return nil
	}
	return fmt.Errorf("the variant failed (%s): %s", v.Status, v.Message)
}
