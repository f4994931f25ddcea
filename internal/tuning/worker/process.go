package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// process is a running worker, as its session sees it.
type process struct {
	cmd      *exec.Cmd
	requests *os.File
	replies  *os.File
	// messages is closed when the worker's pipe is, and exited when it has been reaped.
	messages chan message
	exited   chan struct{}
	output   printed
}

var (
	errDied     = errors.New("the worker died")
	errTimedOut = errors.New("timed out")
)

func startProcess(path string) (*process, error) {
	theirRequests, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirRequests.Close()
	replies, theirReplies, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, requests.Close())
	}
	defer theirReplies.Close()
	p := &process{cmd: exec.Command(path), requests: requests, replies: replies, messages: make(chan message), exited: make(chan struct{})}
	p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = &p.output, &p.output, 100*time.Millisecond
	in, out, err := inherit(p.cmd, theirRequests, theirReplies)
	if err == nil {
		p.cmd.Env = append(os.Environ(), fmt.Sprintf("%s=%d,%d", workerVariable, in, out))
		err = p.cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(err, requests.Close(), replies.Close())
	}
	go p.listen()
	go func() {
		_ = p.cmd.Wait() // its state tells how it ended
		close(p.exited)
	}()
	return p, nil
}

func (p *process) listen() {
	defer close(p.messages)
	for decoder := json.NewDecoder(p.replies); ; {
		var m message
		if decoder.Decode(&m) != nil {
			return
		}
		p.messages <- m
	}
}

// send ignores a broken pipe, which the next receive reports with its cause.
func (p *process) send(r request) { _ = json.NewEncoder(p.requests).Encode(r) }

// receive waits for the next message. The error wraps errDied, errTimedOut or the context's.
func (p *process) receive(ctx context.Context, s stage) (message, error) {
	// Counting ticks, not the clock, forgives a machine that was suspended.
	const ticks = 16
	ticker := time.NewTicker(max(s.Limit/ticks, time.Millisecond))
	defer ticker.Stop()
	for range ticks {
		select {
		case m, ok := <-p.messages:
			if !ok {
				return m, p.death(s)
			}
			return m, nil
		case <-ctx.Done():
			return message{}, context.Cause(ctx)
		case <-ticker.C:
		}
	}
	return message{}, fmt.Errorf("%w after %v of %s", errTimedOut, s.Limit.Round(100*time.Millisecond), s.Doing)
}

func (p *process) death(s stage) error {
	p.stop()
	select {
	case <-p.exited:
		return fmt.Errorf("%w while %s (%v)%s", errDied, s.Doing, p.cmd.ProcessState, p.output.cause())
	default:
		return fmt.Errorf("%w while %s", errDied, s.Doing)
	}
}

func (p *process) alive() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// reapLimit bounds the wait for a killed worker, which a wedged driver can hold for ever.
const reapLimit = 10 * time.Second

// stop kills the worker. It may be called twice.
func (p *process) stop() {
	_ = p.cmd.Process.Kill() // it may have ended already
	_ = p.requests.Close()
	_ = p.replies.Close()
	go func() {
		for range p.messages { //nolint:revive // lets listen end
		}
	}()
	select {
	case <-p.exited:
	case <-time.After(reapLimit):
	}
}

// printed keeps the start of what a worker has printed during a job.
type printed struct {
	mu   sync.Mutex
	text []byte
}

const maxPrinted = 4 << 10

func (p *printed) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.text = append(p.text, data[:min(len(data), maxPrinted-len(p.text))]...)
	return len(data), nil
}

func (p *printed) forget() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.text = p.text[:0]
}

// cause gives the first lines, which is where drivers and Go say why they abort.
func (p *printed) cause() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	first, _, _ := strings.Cut(strings.TrimSpace(string(p.text)), "\n\n")
	if first == "" {
		return ""
	}
	return ": " + shorten(strings.ReplaceAll(first, "\n", "; "))
}
