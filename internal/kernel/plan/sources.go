package plan

import "slices"

// Sources lists the programs of the plan's own launches, each once. Those of its
// sub-calls are not among them.
func (p Plan) Sources() (sources []Source) {
	for _, step := range p.Steps {
		if l, ok := step.(Launch); ok && !slices.Contains(sources, l.Source) {
			sources = append(sources, l.Source)
		}
	}
	return sources
}
