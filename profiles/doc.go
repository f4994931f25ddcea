// Package profiles stores the winners of tuning, finds the profiles of a device
// and picks a variant for a call.
//
// A [Profile] is one JSON file for one device identity. [Update] adds to it.
// [Discover] gathers a device's profiles from all sources into a [Set], whose
// [Set.Lookup] ranks their entries for a problem. A profile is untrusted data:
// every value is checked against its family's space before it is used.
package profiles
