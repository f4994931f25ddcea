package family

import (
	"fmt"
	"maps"
	"reflect"
	"strconv"

	"github.com/blastune/blastune/params"
)

// history is what the tags `was` and `absent` say of a family's parameters.
type history struct {
	// renamed maps former names to present ones.
	renamed map[string]string
	// absent holds the values of the parameters that older variants lack.
	absent params.Config
	// retired lists the parameters that only older variants have.
	retired []string
}

func historyOf(fields []reflect.StructField, retired []string) history {
	h := history{renamed: map[string]string{}, absent: params.Config{}, retired: retired}
	for _, field := range fields {
		if former, ok := field.Tag.Lookup("was"); ok {
			h.renamed[former] = field.Name
		}
		if text, ok := field.Tag.Lookup("absent"); ok {
			value, err := strconv.Atoi(text)
			if err != nil {
				panic(fmt.Sprintf("family: the tag absent of parameter %s must be a number", field.Name))
			}
			h.absent[field.Name] = value
		}
	}
	return h
}

// ParamName gives the present name of a parameter. Any other name stays as it is.
func (f *Family) ParamName(name string) string {
	if present, ok := f.history.renamed[name]; ok {
		return present
	}
	return name
}

// Rename copies a configuration, or a part of one, under the parameters' present names and without the retired ones.
// If it holds both names of a parameter it keeps both, so that [Family.Check] refuses it.
func (f *Family) Rename(c params.Config) params.Config {
	renamed := maps.Clone(c)
	for _, name := range f.history.retired {
		delete(renamed, name)
	}
	for former, present := range f.history.renamed {
		value, hasFormer := c[former]
		if _, hasPresent := c[present]; hasFormer && !hasPresent {
			delete(renamed, former)
			renamed[present] = value
		}
	}
	return renamed
}

// Upgrade copies a whole configuration that an earlier release may have stored, under
// the present names and with the parameters that have been added since.
func (f *Family) Upgrade(c params.Config) params.Config {
	upgraded := f.Rename(c)
	for name, value := range f.history.absent {
		if _, ok := upgraded[name]; !ok && len(c) > 0 {
			upgraded[name] = value
		}
	}
	return upgraded
}
