package family

// GroupRule keeps a work-group within the device's limits. The function uses gives a
// variant's work-items, and the accumulators that they keep in local memory.
func GroupRule[P comparable](uses func(P) (group, accumulators int)) Rule[P] {
	return Rule[P]{Name: "the work-group fits the device", Holds: func(t Target, p P) bool {
		group, accumulators := uses(p)
		return group <= t.Device.MaxWorkGroup && accumulators*t.Precision.Scalar().Size() <= t.Device.LocalMemory
	}}
}

// VectorRule requires that OpenCL has a vector of that many elements, and the device a
// load for it.
func VectorRule[P comparable](width func(P) int) Rule[P] {
	return Rule[P]{Name: "the vector type exists", Holds: func(t Target, p P) bool {
		if t.Device.CPU {
			return width(p)*RealsPer(t.Precision) <= 16
		}
		return width(p) <= WidestLoad(t)
	}}
}

// WidthRule keeps vectors within a factor of two of [WidestLoad].
func WidthRule[P comparable](width func(P) int) Rule[P] {
	return Rule[P]{Name: "vectors are near the device's size", Holds: func(t Target, p P) bool {
		return 2*width(p) >= WidestLoad(t) && width(p) <= 2*WidestLoad(t)
	}}
}

// DeviceKindRule keeps work-groups of one work-item for CPUs, where barriers are slow,
// and whole wavefronts for other devices.
func DeviceKindRule[P comparable](group func(P) int) Rule[P] {
	return Rule[P]{Name: "the work-group suits the kind of device", Holds: func(t Target, p P) bool {
		if t.Device.CPU {
			return group(p) == 1
		}
		return group(p) >= SmallestGroup(t)
	}}
}

// WavefrontRule leaves out work-groups smaller than a wavefront, unless the device has no others.
func WavefrontRule[P comparable](group func(P) int) Rule[P] {
	return Rule[P]{Name: "the work-group holds whole wavefronts", Holds: func(t Target, p P) bool { return group(p) >= SmallestGroup(t) }}
}

// OccupancyRule leaves out launches with too few work-items per compute unit to hide a
// GPU's memory latency. A groupsPerUnit of 0 means a work-group for each tile, which only
// a GPU starts cheaply.
func OccupancyRule[P comparable](uses func(P) (group, groupsPerUnit int)) Rule[P] {
	return Rule[P]{Name: "the groups fill the device", Holds: func(t Target, p P) bool {
		group, groupsPerUnit := uses(p)
		if t.Device.CPU {
			return groupsPerUnit >= 1
		}
		return groupsPerUnit == 0 || group*groupsPerUnit >= min(512, 8*t.Device.MaxWorkGroup)
	}}
}

// ForAll is the fit of a family that is the best on every device.
func ForAll(Target) Fit { return Best }

// ForCPUs is the fit of a family that is the best on CPUs, and right elsewhere.
func ForCPUs(t Target) Fit { return OnCPU(t, Best, Fallback) }

// ForGPUs is the fit of a family that is right on CPUs, and the best elsewhere.
func ForGPUs(t Target) Fit { return OnCPU(t, Fallback, Best) }

// OnCPU gives one fit on a CPU and another elsewhere.
func OnCPU(t Target, cpu, other Fit) Fit {
	if t.Device.CPU {
		return cpu
	}
	return other
}
