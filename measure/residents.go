package measure

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/tuning/oracle"
	"github.com/blastune/blastune/kernels"
)

// residents keeps the operands of the last few problems on the device.
type residents struct {
	engine *engine.Engine
	// held lists the least recently used first.
	held []resident
}

type resident struct {
	*oracle.Resident
	problem kernels.Problem
	data    oracle.Data
}

// timedData is what a problem is timed on. Arithmetic on small integers draws less
// power, so a GPU would multiply them at a higher clock than it does real data.
func timedData(p kernels.Problem) oracle.Data {
	if p.Op.Level() == 3 {
		return oracle.Mantissas
	}
	return oracle.Integers
}

func (r *residents) get(p kernels.Problem, data oracle.Data) (*oracle.Resident, error) {
	if i := slices.IndexFunc(r.held, func(h resident) bool { return h.problem == p && h.data == data }); i >= 0 {
		found := r.held[i]
		r.held = append(slices.Delete(r.held, i, i+1), found)
		return found.Resident, nil
	}
	r.trim(p, r.room()-oracle.Bytes(p))
	c := oracle.Plain(p, data)
	if data == oracle.Mantissas {
		c.Beta = 0 // the integers cover any other
	}
	made, err := oracle.NewResident(r.engine, c)
	if err != nil {
		// The other kind of data may be all that is in the way.
		r.trim(kernels.Problem{}, 0)
		made, err = oracle.NewResident(r.engine, c)
	}
	if err != nil {
		return nil, fmt.Errorf("placing the %d MiB that checking %s takes on the device (free its memory or use a smaller shape): %w",
			oracle.Bytes(p)>>20, p, err)
	}
	r.held = append(r.held, resident{made, p, data})
	runtime.GC() // now, rather than during a timing
	return made, nil
}

// room is the device memory that residents may fill. A CPU's is the host's.
func (r *residents) room() int {
	d := r.engine.Device()
	if d.CPU {
		return min(d.GlobalMemory/4, 1<<30)
	}
	return d.GlobalMemory / 4
}

// trim releases residents of other problems than keep until the rest fit in room.
func (r *residents) trim(keep kernels.Problem, room int) {
	const most = 128
	for _, h := range r.held {
		room -= oracle.Bytes(h.problem)
	}
	left := len(r.held)
	r.held = slices.DeleteFunc(r.held, func(h resident) bool {
		if room >= 0 && left < most || h.problem == keep {
			return false
		}
		room, left = room+oracle.Bytes(h.problem), left-1
		_ = h.Release() // an allocation that then fails is reported
		return true
	})
}
