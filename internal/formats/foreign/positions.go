package foreign

import (
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/results"
)

// positions finds where a configuration's values stand in their parameters' lists.
type positions struct {
	params  []params.Param
	indices []map[int]int
}

func positionsOf(s results.Space) positions {
	p := positions{params: s.Params}
	for _, param := range s.Params {
		index := make(map[int]int, len(param.Values))
		for i, v := range param.Values {
			index[v] = i
		}
		p.indices = append(p.indices, index)
	}
	return p
}

func (p positions) of(c params.Config) (at []int, inside bool) {
	if len(c) != len(p.params) {
		return nil, false
	}
	at = make([]int, len(p.params))
	for d, param := range p.params {
		v, given := c[param.Name]
		if at[d], inside = p.indices[d][v]; !given || !inside {
			return nil, false
		}
	}
	return at, true
}
