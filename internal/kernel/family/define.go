package family

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
)

// Spec describes a family in terms of its parameter struct P. Each field of P is
// an int whose tag lists its values: `values:"1,2,4"`. P may embed a struct of such fields.
//
// Two more tags keep stored variants working when a family changes:
//
//	was:"GroupsPerUnit"   the parameter's former name
//	absent:"0"    its value in variants that were stored before it existed
type Spec[P comparable] struct {
	Name string
	// FormerName is the name under which an earlier release stored the family's variants.
	FormerName string
	// Retired lists parameters that stored variants may have, and the family no longer has.
	Retired []string
	Version int
	Op      kernels.Op
	Also    []kernels.Op
	// Supports lists what the family implements beyond the plain BLAS.
	Supports Features
	Fit      func(Target) Fit
	// Needs must hold for a variant to run. They never look at the shape.
	Needs []Rule[P]
	// Wants leave out variants that are right but pointless on this device or shape.
	Wants []Rule[P]
	// Starts lists promising variants, best first. Those that break a rule are dropped.
	Starts func(Target) []P
	Plan   func(d kernels.Device, r plan.Request, p P) (plan.Plan, error)
	// Estimate, if set, is a rough time in any unit, for a problem with no size of 0. A
	// selector takes it in place of a cost model of its own, and corrects it by nearby timings.
	Estimate func(Target, P) float64
}

// Rule is a named constraint.
type Rule[P comparable] struct {
	Name  string
	Holds func(Target, P) bool
}

// Define makes a family. It panics if P is malformed.
func Define[P comparable](s Spec[P]) *Family {
	fields := slices.DeleteFunc(reflect.VisibleFields(reflect.TypeFor[P]()), func(f reflect.StructField) bool { return f.Anonymous })
	list := paramsOf(fields)
	decode := func(c params.Config) (p P) {
		v := reflect.ValueOf(&p).Elem()
		for i, param := range list {
			v.FieldByIndex(fields[i].Index).SetInt(int64(c[param.Name]))
		}
		return p
	}
	bind := func(t Target, rules []Rule[P]) []params.Constraint {
		bound := make([]params.Constraint, len(rules))
		for i, r := range rules {
			bound[i] = params.Constraint{Name: r.Name, Holds: func(c params.Config) bool { return r.Holds(t, decode(c)) }}
		}
		return bound
	}
	return &Family{
		Name: s.Name, Version: s.Version, Op: s.Op, Also: s.Also, params: list, fit: s.Fit,
		FormerName: s.FormerName, history: historyOf(fields, s.Retired), supports: s.Supports,
		rules: func(t Target, shaped bool) []params.Constraint {
			if shaped {
				return append(bind(t, s.Needs), bind(t, s.Wants)...)
			}
			return bind(t, s.Needs)
		},
		starts: func(t Target) (configs []params.Config) {
			for _, p := range s.Starts(t) {
				c := make(params.Config, len(list))
				for i, param := range list {
					c[param.Name] = int(reflect.ValueOf(p).FieldByIndex(fields[i].Index).Int())
				}
				configs = append(configs, c)
			}
			return configs
		},
		estimator: func(c params.Config) func(Target) float64 {
			if s.Estimate == nil {
				return nil
			}
			p := decode(c)
			return func(t Target) float64 { return s.Estimate(t, p) }
		},
		plan: func(d kernels.Device, r plan.Request, c params.Config) (plan.Plan, error) {
			return s.Plan(d, r, decode(c))
		},
	}
}

func paramsOf(fields []reflect.StructField) []params.Param {
	list := make([]params.Param, len(fields))
	for i, field := range fields {
		list[i].Name = field.Name
		for text := range strings.SplitSeq(field.Tag.Get("values"), ",") {
			v, err := strconv.Atoi(text)
			if err != nil {
				panic(fmt.Sprintf("family: parameter %s needs a tag that lists its values", field.Name))
			}
			list[i].Values = append(list[i].Values, v)
		}
	}
	return list
}
