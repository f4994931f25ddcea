// Package kernel shows one variant: its launch plan, its source, and how it fares
// under the tuner's own checks.
package kernel
