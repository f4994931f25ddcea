package family

// Rules and fits that families share.

// GroupRule takes a variant's work-items and the elements that they keep in local memory.
func GroupRule[P comparable](uses func(P) (group, elements int)) Rule[P] {
	return Rule[P]{Name: "the work-group fits the device", Holds: func(t Target, p P) bool {
		group, elements := uses(p)
		return group <= t.Device.MaxWorkGroup && elements*t.Precision.Size() <= t.Device.LocalMemory
	}}
}

func VectorRule[P comparable](width func(P) int) Rule[P] {
	return Rule[P]{Name: "the vector type exists", Holds: func(t Target, p P) bool { return vectorExists(t, width(p)) }}
}

func WidthRule[P comparable](width func(P) int) Rule[P] {
	return Rule[P]{Name: "vectors are near the device's size", Holds: func(t Target, p P) bool {
		return 2*width(p) >= WidestVector(t) && width(p) <= 2*WidestVector(t)
	}}
}

// DeviceKindRule keeps work-groups of one for CPUs, where barriers are dear, and whole
// wavefronts for other devices.
func DeviceKindRule[P comparable](group func(P) int) Rule[P] {
	return Rule[P]{Name: "the work-group suits the kind of device", Holds: func(t Target, p P) bool {
		if t.Device.CPU {
			return group(p) == 1
		}
		return group(p) >= SmallestGroup(t)
	}}
}

func SmallestGroup(t Target) int {
	for _, size := range []int{64, 32} {
		if size <= t.Device.MaxWorkGroup {
			return size
		}
	}
	return 1
}

// OccupancyRule leaves out a group for each tile on a CPU, and fewer groups than another
// device needs to hide its latency.
func OccupancyRule[P comparable](uses func(P) (group, groupsPerUnit int)) Rule[P] {
	return Rule[P]{Name: "the groups fill the device", Holds: func(t Target, p P) bool {
		group, groupsPerUnit := uses(p)
		if t.Device.CPU {
			return groupsPerUnit >= 1
		}
		return groupsPerUnit == 0 || group*groupsPerUnit >= min(512, 8*t.Device.MaxWorkGroup)
	}}
}

func ForAll(Target) Fit    { return Best }
func ForCPUs(t Target) Fit { return OnCPU(t, Best, Fallback) }
func ForGPUs(t Target) Fit { return OnCPU(t, Fallback, Best) }
