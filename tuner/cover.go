package tuner

import "slices"

// A cover is the problem of picking a few options such that the sum, over all shapes, of
// the least loss of any of them is small. It is known as the k-median problem.
type cover struct {
	options []option
	// uncovered holds each shape's loss if no option that is picked has one there.
	uncovered []float64
	// limit bounds the number of distinct programs, of which `given` are taken whatever is picked.
	limit int
	given []int
	// leastGain is what an option must take off the sum to be picked.
	leastGain float64
}

type option struct {
	programs []int
	losses   []lossAt
}

type lossAt struct {
	shape int
	loss  float64
}

// solve picks greedily, and then tries to replace each pick by better ones. It returns
// indexes into the options.
func (c cover) solve() []int {
	const passes = 2
	picked, total := c.extend(nil)
	for pass, improved := 0, len(picked) > 1; pass < passes && improved; pass++ {
		improved = false
		for _, out := range slices.Clone(picked) {
			others := slices.DeleteFunc(slices.Clone(picked), func(i int) bool { return i == out })
			if changed, sum := c.extend(others); sum < total-c.leastGain || len(changed) < len(picked) && sum < total+c.leastGain {
				picked, total, improved = changed, sum, true
			}
		}
	}
	return picked
}

// extend adds the option with the most gain for each new program, while any fits.
func (c cover) extend(picked []int) (_ []int, total float64) {
	least := slices.Clone(c.uncovered)
	programs := c.given
	take := func(i int) {
		programs = union(programs, c.options[i].programs)
		for _, at := range c.options[i].losses {
			least[at.shape] = min(least[at.shape], at.loss)
		}
	}
	for _, i := range picked {
		take(i)
	}
	for {
		next, most := -1, c.leastGain
		for i, o := range c.options {
			gain := 0.0
			for _, at := range o.losses {
				if at.loss < least[at.shape] {
					gain += least[at.shape] - at.loss
				}
			}
			if gain <= most {
				continue
			}
			all := len(union(programs, o.programs))
			gain /= float64(max(all-len(programs), 1))
			if gain > most && all <= max(c.limit, len(c.given)) {
				next, most = i, gain
			}
		}
		if next < 0 {
			break
		}
		take(next)
		picked = append(picked, next)
	}
	for _, loss := range least {
		total += loss
	}
	return picked, total
}
