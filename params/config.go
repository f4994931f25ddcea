package params

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Config gives each parameter, by name, one value.
type Config map[string]int

// String returns "A=1 B=2", sorted by name, so equal configurations have equal
// strings. [ParseConfig] reads it back.
func (c Config) String() string {
	var b strings.Builder
	for i, name := range slices.Sorted(maps.Keys(c)) {
		if i > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(name)
		b.WriteByte('=')
		b.WriteString(strconv.Itoa(c[name]))
	}
	return b.String()
}

// ParseConfig reads NAME=VALUE pairs separated by spaces or commas.
func ParseConfig(text string) (Config, error) {
	c := Config{}
	for pair := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		name, value, _ := strings.Cut(pair, "=")
		v, err := strconv.Atoi(value)
		if name == "" || err != nil {
			return nil, fmt.Errorf("parameter %q: write it as NAME=INTEGER", pair)
		}
		if _, twice := c[name]; twice {
			return nil, fmt.Errorf("parameter %q is given twice: keep one", name)
		}
		c[name] = v
	}
	return c, nil
}
