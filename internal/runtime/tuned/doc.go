// Package tuned lists what there is to compile ahead for a device's profiles.
package tuned
