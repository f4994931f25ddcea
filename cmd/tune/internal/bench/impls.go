package bench

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/cmd/tune/internal/bench/peers"
	"github.com/blastune/blastune/internal/formats/benchmark"
	"github.com/blastune/blastune/internal/tuning/sampling"
	"github.com/blastune/blastune/internal/tuning/selection"
	"github.com/blastune/blastune/profiles"
)

// impl is a loaded implementation.
type impl struct {
	benchmark.Impl
	library peers.Library
}

// ours gives the implementation as Blastune, or nil if it is a peer.
func (i *impl) ours() *ours {
	o, _ := i.library.(*ours)
	return o
}

// timesByEvents marks the copy of Blastune that gives its time by profiling events.
func (i *impl) timesByEvents() bool { return i.ours() != nil && i.ours().mode.byEvents }

// openImpls loads Blastune and its baselines. A peer that is missing is noted in the run.
func (s *session) openImpls(names []string) error {
	for _, name := range slices.Concat([]string{benchmark.Blastune}, names) {
		library, err := s.openImpl(name)
		switch {
		case err == nil:
			s.add(name, library)
		case name == benchmark.Blastune:
			return err
		default:
			s.addMissing(name, err.Error())
		}
	}
	for _, path := range selection.Distinct(s.Profiles) {
		if err := s.addProfile(path); err != nil {
			return err
		}
	}
	byEvents, err := s.openOurs(s.profiling, "", callMode{byEvents: true})
	if err == nil {
		s.impls = append(s.impls, &impl{library: byEvents})
	}
	return err
}

// addProfile adds Blastune with only the profiles at path. If none of them is for the device, the baseline
// counts as missing: it would time the defaults under the profile's name.
func (s *session) addProfile(path string) error {
	name, source := "profile:"+path, profiles.Path(path)
	set, err := profiles.Only(s.run.Device.Identity, source)
	if err != nil {
		return err
	}
	if len(set.Profiles) == 0 {
		s.addMissing(name, `it holds no profile for this device; "tune profile import --adopt" takes over another device's`)
		return nil
	}
	library, err := s.openOurs(s.queue, "only this profile", callMode{}, blas.WithoutProfiles(), blas.WithProfile(source))
	if err == nil {
		s.add(name, library)
	}
	return err
}

func (s *session) openImpl(name string) (peers.Library, error) {
	switch name {
	case benchmark.Blastune:
		return s.openOurs(s.queue, s.run.Tool, callMode{})
	case untuned:
		return s.openOurs(s.queue, "Blastune without profiles", callMode{}, blas.WithoutProfiles())
	case strict:
		return s.openOurs(s.queue, "Blastune in plain f32", callMode{strict: true})
	case replay:
		return s.openOurs(s.queue, "Blastune, recorded once", callMode{recorded: s.Calls})
	case clblast:
		return peers.OpenCLBlast(s.CLBlast, s.memory, nil)
	case clblastTuned:
		return peers.OpenCLBlast(s.CLBlast, s.memory, s.CLBlastParameters)
	case openblas:
		return peers.OpenOpenBLAS(s.OpenBLAS)
	default:
		return peers.OpenCUBLAS(s.CUBLAS, s.queue.Device(), name == cublasTF32)
	}
}

func (s *session) openOurs(queue *cl.Queue, detail string, mode callMode, options ...blas.Option) (peers.Library, error) {
	if s.run.Device.CPU {
		// Saving a binary makes a CPU driver compile, on the cores that are being timed.
		options = append(options, blas.WithCacheDir(""))
	}
	h, err := blas.OpenQueue(queue, options...)
	if err != nil {
		return nil, fmt.Errorf("opening Blastune: %w", err)
	}
	return &ours{handle: h, memory: s.memory, detail: detail, mode: mode}, nil
}

func (s *session) add(name string, library peers.Library) {
	i := &impl{benchmark.Impl{Name: name, Detail: library.Detail()}, library}
	s.impls, s.run.Impls = append(s.impls, i), append(s.run.Impls, i.Impl)
}

// addMissing notes in the run why a baseline cannot be timed.
func (s *session) addMissing(name, reason string) {
	s.run.Impls = append(s.run.Impls, benchmark.Impl{Name: name, Missing: reason})
}

// timeEmptyLaunches gives the implementations on one API one figure, or their net
// times would differ by chance.
func (s *session) timeEmptyLaunches() {
	seconds := map[peers.Memory]float64{}
	for _, i := range s.impls {
		memory := i.library.Memory()
		if _, ok := seconds[memory]; !ok {
			seconds[memory] = emptyLaunch(i.library)
		}
		i.EmptySeconds = seconds[memory]
		if at := slices.IndexFunc(s.run.Impls, func(r benchmark.Impl) bool { return r.Name == i.Name }); at >= 0 {
			s.run.Impls[at] = i.Impl
		}
	}
}

// emptyLaunch times a launch that does nothing, or gives 0 if the API has none.
func emptyLaunch(l peers.Library) float64 {
	const warmUps, launches = 100, 500
	defer l.Rest()
	var samples []float64
	for range warmUps + launches {
		begin := time.Now()
		if errors.Join(l.Memory().Empty(), l.Wait()) != nil {
			return 0
		}
		samples = append(samples, time.Since(begin).Seconds())
	}
	return sampling.Median(samples[warmUps:]).Value
}
