package worker

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/tuning/oracle"
	"github.com/blastune/blastune/kernels"
)

// residents keeps the operands of the last few cases on the device.
type residents struct {
	engine *engine.Engine
	// room is the device memory that they may fill.
	room int
	// held lists the least recently used first.
	held []resident
}

type resident struct {
	*oracle.Resident
	of oracle.Case
}

func (r *residents) get(c oracle.Case) (*oracle.Resident, error) {
	if i := slices.IndexFunc(r.held, func(h resident) bool { return h.of == c }); i >= 0 {
		found := r.held[i]
		r.held = append(slices.Delete(r.held, i, i+1), found)
		return found.Resident, nil
	}
	r.trim(r.room-oracle.Bytes(c.Problem), c.Problem)
	made, err := oracle.NewResident(r.engine, c)
	if err != nil {
		r.releaseAll()
		made, err = oracle.NewResident(r.engine, c)
	}
	if err != nil {
		return nil, fmt.Errorf("placing the %d MiB that checking %s takes on the device (free its memory or use a smaller shape): %w",
			oracle.Bytes(c.Problem)>>20, c.Problem, err)
	}
	r.held = append(r.held, resident{made, c})
	if oracle.Bytes(c.Problem) > HugeBytes/8 {
		runtime.GC() // now, rather than during a timing
	}
	return made, nil
}

// trim releases the oldest residents, but for those of one problem, until the rest fit in room.
func (r *residents) trim(room int, keep kernels.Problem) {
	const most = 128
	for _, h := range r.held {
		room -= oracle.Bytes(h.of.Problem)
	}
	left := len(r.held)
	r.held = slices.DeleteFunc(r.held, func(h resident) bool {
		if room >= 0 && left < most || h.of.Problem == keep {
			return false
		}
		room, left = room+oracle.Bytes(h.of.Problem), left-1
		_ = h.Release() // an allocation that then fails is reported
		return true
	})
}

func (r *residents) releaseAll() { r.trim(-1, kernels.Problem{}) }
