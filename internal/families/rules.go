package families

// Rules and fits that families share.

// groupRule takes a variant's work-items and the elements that they keep in local memory.
func groupRule[P comparable](uses func(P) (group, elements int)) Rule[P] {
	return Rule[P]{"the work-group fits the device", func(t Target, p P) bool {
		group, elements := uses(p)
		return group <= t.Device.MaxWorkGroup && elements*t.Precision.Size() <= t.Device.LocalMemory
	}}
}

func vectorRule[P comparable](width func(P) int) Rule[P] {
	return Rule[P]{"the vector type exists", func(t Target, p P) bool { return vectorExists(t, width(p)) }}
}

func widthRule[P comparable](width func(P) int) Rule[P] {
	return Rule[P]{"vectors are near the device's size", func(t Target, p P) bool {
		return 2*width(p) >= widest(t) && width(p) <= 2*widest(t)
	}}
}

// kindRule keeps work-groups of one for CPUs, where barriers are dear, and whole
// wavefronts for other devices.
func kindRule[P comparable](group func(P) int) Rule[P] {
	return Rule[P]{"the work-group suits the kind of device", func(t Target, p P) bool {
		if t.Device.CPU {
			return group(p) == 1
		}
		return group(p) >= smallestGroup(t)
	}}
}

func smallestGroup(t Target) int {
	if t.Device.MaxWorkGroup < 64 {
		return 1
	}
	return 64
}

// wavesRule leaves out a group for each tile on a CPU, and fewer groups than another
// device needs to hide its latency.
func wavesRule[P comparable](uses func(P) (group, waves int)) Rule[P] {
	return Rule[P]{"the groups fill the device", func(t Target, p P) bool {
		group, waves := uses(p)
		if t.Device.CPU {
			return waves >= 1
		}
		return waves == 0 || group*waves >= min(512, 8*t.Device.MaxWorkGroup)
	}}
}

func forAll(Target) Fit    { return Best }
func forCPUs(t Target) Fit { return onCPU(t, Best, Fallback) }
func forGPUs(t Target) Fit { return onCPU(t, Fallback, Best) }
