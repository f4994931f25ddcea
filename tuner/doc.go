// Package tuner finds the fastest kernel variants for a device within a budget,
// journals every trial and writes the winners to the device's profile. It is what
// "tune run" does, as a library.
//
// A program takes about a second to compile, and microseconds to time at one more
// shape. So a run spends its budget on programs, and times each at every shape where
// it might win.
//
// # The phases of a run
//
//  1. Start (run.go). Lock the device, turn the target into groups of shapes (workload.go,
//     training.go), resume an interrupted run (journal.go), and queue the incumbents.
//  2. Search (loop.go). Propose programs (propose.go, explorer.go, mutate.go) and compile
//     them (compile.go). Pick the timings that promise most (sweep.go, launch_params.go)
//     and take them (timing.go). It ends when nothing promises a gain, or when the rest of
//     the budget is needed to conclude (budget.go, cost.go).
//  3. Conclude. Choose each group's portfolio (portfolio.go, untuned.go) and fit its selector
//     (selector.go, table.go), which is judged at shapes left out of the fit (heldout.go,
//     catchup.go).
//     Time the finalists again beside the incumbents (confirm.go), and keep the winners to
//     few programs (trim.go). Verify them (verify.go), and commit each that passes to the
//     profile (commit.go). If one fails (failure.go), the next best gets its turn; a wrong
//     one is also retracted from the profile (retract.go).
//  4. Finish. Time a workload's calls together (mix.go), and close the journal.
//
// A run sees the device and the clock only through machine.go, which tests simulate.
//
// # Terms
//
// These add to docs/glossary.md.
//
//	group           the shapes of one routine, precision and form, which share programs
//	named shape     one that the target asks for; it gets an outcome, and an entry if confirmed
//	untuned problem one of a workload that was joined to a named shape, or dropped
//	training shape  one drawn at random to fit a selector; package results calls it a sample shape
//	build           the programs that a variant needs at a shape: the unit of compiling
//	trial           a variant at a shape, with its time or its failure
//	draft           a trial that is not yet entered at its shape
//	seed            a draft of a family's starting point, or of an earlier run's winner
//	due             a trial that must be timed, and whose build is ready
//	slot            a build at a shape, with the best of its trials there
//	move            a timing that needs no compile: another shape, or other launch arguments
//	sweep           a batch of trials, timed one after another
//	anchor          a shape at which strategies search; an explorer is one, in one family's space
//	specialization  the other program that a variant generates at, say, an unaligned shape
//	default         the variant that runs without a profile
//	previous        the variant or selector that the profiles chose before the run
//	incumbent       what stays unless it is beaten: the previous choice if there is one, else the default
//	challenger      any other variant; a shape is challenged once two variants were tried there
//	time to beat    the portfolio's best time at a shape
//	partial         a selector that picks only where its variants beat the default
//	finalist        a trial that takes part in a final round
//	awkward cases   the oracle's small checks: empty and prime sizes, offsets, strides
//	excluded        a build that does not compile, or has several wrong variants
//	settled         a shape or selector whose outcome is in the journal
//	grace           the time by which concluding may overrun the budget
//	stretch         how long a short budget may last until one problem is tuned
package tuner
