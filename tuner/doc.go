// Package tuner finds the fastest kernel variants for a device within a budget,
// journals every trial and writes the winners to the device's profile. It is what
// "tune run" does, as a library.
package tuner
