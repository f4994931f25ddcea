package tuner

import "github.com/blastune/blastune/internal/tuning/worker"

// WorkerMain must be the first call in the main function of a program that tunes,
// unless it names a tune binary as its worker. Variants run in copies of the
// program, and in such a copy WorkerMain never returns.
func WorkerMain() { worker.Main() }
