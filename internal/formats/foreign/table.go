package foreign

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/blastune/blastune/params"
)

// table collects the trials' parameter values. Whether a parameter is an
// integer is known only after the last trial.
type table struct{ columns []*column }

type column struct {
	name  string
	texts []string // distinct, in the order first seen
	ids   map[string]int32
	rows  []int32 // for each trial, an index into texts
	value []int   // for each text, set by param
}

func (t *table) declare(names []string) error {
	if len(names) == 0 || len(names) > maxParams {
		return fmt.Errorf("%d parameters: there must be 1 to %d", len(names), maxParams)
	}
	for i, name := range names {
		if name == "" || slices.Contains(names[:i], name) {
			return errors.New("a parameter's name is empty or repeated")
		}
		t.columns = append(t.columns, &column{name: name, ids: map[string]int32{}})
	}
	return nil
}

// add takes one trial's values. Without a declaration, the first trial names the parameters.
func (t *table) add(values object) error {
	if t.columns == nil {
		if err := t.declare(slices.Sorted(maps.Keys(values))); err != nil {
			return err
		}
	}
	for _, c := range t.columns {
		raw, ok := values[c.name]
		if !ok {
			return fmt.Errorf("parameter %q is missing", c.name)
		}
		if c.add(text(raw)); len(c.texts) > maxValues {
			return fmt.Errorf("parameter %q has more values than the limit of %d", c.name, maxValues)
		}
	}
	return nil
}

func (c *column) add(s string) {
	if n, ok := integer(s); ok {
		s = strconv.Itoa(n)
	}
	id, seen := c.ids[s]
	if !seen {
		id = int32(len(c.texts))
		c.ids[s], c.texts = id, append(c.texts, s)
	}
	c.rows = append(c.rows, id)
}

func (t *table) params() []params.Param {
	list := make([]params.Param, len(t.columns))
	for i, c := range t.columns {
		list[i] = c.param()
	}
	return list
}

// param puts numbers in ascending order, and leaves other text in the file's.
func (c *column) param() params.Param {
	integers, numeric := true, true
	for _, s := range c.texts {
		_, isInteger := integer(s)
		_, isNumber := number(s)
		integers, numeric = integers && isInteger, numeric && isNumber
	}
	sorted := slices.Clone(c.texts)
	if numeric {
		slices.SortStableFunc(sorted, func(a, b string) int {
			x, _ := number(a)
			y, _ := number(b)
			return cmp.Compare(x, y)
		})
	}
	p := params.Param{Name: c.name}
	if !integers {
		p.Labels = sorted
	}
	c.value = make([]int, len(sorted))
	for v, s := range sorted {
		if integers {
			v, _ = integer(s)
		}
		p.Values, c.value[c.ids[s]] = append(p.Values, v), v
	}
	return p
}

// config is valid after params.
func (t *table) config(row int) params.Config {
	config := make(params.Config, len(t.columns))
	for _, c := range t.columns {
		config[c.name] = c.value[c.rows[row]]
	}
	return config
}
