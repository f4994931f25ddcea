package merge

import (
	"bytes"
	"cmp"
	"encoding/json"

	"github.com/blastune/blastune/results"
)

// storedRun is a run with its lines as they were read. Merging copies those, so that the
// fields and records of later versions survive.
type storedRun struct {
	*results.Run
	text []byte
}

// splitRuns cuts a journal's text at its runs' headers, and drops a torn last line.
func splitRuns(text []byte, j *results.Journal) []storedRun {
	if j.Torn {
		text = text[:bytes.LastIndexByte(text, '\n')+1]
	}
	var runs []storedRun
	for line := range bytes.Lines(text) {
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) == 0 {
			continue
		}
		if len(runs) == 0 || len(runs) < len(j.Runs) && isHeader(line) {
			runs = append(runs, storedRun{Run: j.Runs[len(runs)]})
		}
		last := &runs[len(runs)-1]
		last.text = append(append(last.text, line...), '\n')
	}
	return runs
}

func isHeader(line []byte) bool {
	const format = "blastune-journal"
	var header struct {
		Format string
		Run    *struct{}
	}
	return bytes.Contains(line, []byte(format)) && json.Unmarshal(line, &header) == nil && header.Format == format && header.Run != nil
}

// holdsMore reports whether one copy of a run has more records than another, or as many
// with more in them.
func holdsMore(a, b []byte) bool {
	return cmp.Or(cmp.Compare(bytes.Count(a, []byte("\n")), bytes.Count(b, []byte("\n"))), cmp.Compare(len(a), len(b))) > 0
}
