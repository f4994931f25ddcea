package worker

import (
	"encoding/json"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/blastune/blastune/kernels"
)

// workerVariable marks a worker, and holds the numbers of its two pipes.
const workerVariable = "BLASTUNE_WORKER"

// canWork is set once the program has shown that a copy of it would serve.
var canWork atomic.Bool

// Main must be the first call in the main function, or TestMain, of a program
// that opens sessions without naming a worker. In a worker it never returns.
func Main() {
	pipes := os.Getenv(workerVariable)
	if pipes == "" {
		canWork.Store(true)
		return
	}
	var in, out uintptr
	if _, err := fmt.Sscanf(pipes, "%d,%d", &in, &out); err != nil {
		fmt.Fprintf(os.Stderr, "%s is set for workers only: unset it\n", workerVariable)
		os.Exit(2)
	}
	l := &link{requests: make(chan request, 1), messages: json.NewEncoder(adopt(out))}
	go l.listen(adopt(in))
	l.send(message{Build: build()})
	w := &worker{link: l}
	for r := range l.requests {
		end, err := w.serve(r)
		if err != nil {
			end = reply{Error: err.Error()}
		}
		end.Full = len(w.programs) > maxPrograms
		l.send(message{End: &end})
	}
}

// link is a worker's end of the pipes.
type link struct {
	requests chan request
	messages *json.Encoder
	// stage is the last one sent, at the time since.
	stage stage
	since time.Time
}

// listen ends the process when the session has gone, whatever a kernel is doing.
func (l *link) listen(pipe *os.File) {
	for decoder := json.NewDecoder(pipe); ; {
		var r request
		if decoder.Decode(&r) != nil {
			os.Exit(0)
		}
		l.requests <- r
	}
}

func (l *link) send(m message) {
	if err := l.messages.Encode(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// The stages, as they read in "timed out after 5s of …".
const (
	compiling = "compiling"
	screening = "running at a small shape"
	settingUp = "preparing or checking operands"
	launching = "running"
)

// renewAfter is how long a stage may go on without another message.
const renewAfter = 250 * time.Millisecond

// begin tells the session that the next step should end within limit.
func (l *link) begin(doing string, limit time.Duration) {
	l.stage, l.since = stage{doing, limit + renewAfter}, time.Now()
	l.send(message{Stage: &l.stage})
}

// renew is begin for a step that repeats. A message wakes the session, which
// disturbs a timing on the CPU, so it sends as few as it can.
func (l *link) renew(doing string, limit time.Duration) {
	if doing != l.stage.Doing || limit+renewAfter > l.stage.Limit || time.Since(l.since) > renewAfter {
		l.begin(doing, limit)
	}
}

// choose is the engines' chooser: it asks the session.
func (l *link) choose(_ kernels.Device, p kernels.Problem) []kernels.Variant {
	l.send(message{Ask: &p})
	return (<-l.requests).Variants
}
