// Package profiles stores the winners of tuning, finds the profiles of a device
// and picks a variant for a call.
//
// A [Profile] is one JSON file for one device identity. [Edit] changes the file
// under a lock, and [Profile.Offer] decides which of two entries for one key stays.
// [Discover] gathers a device's profiles from all sources into a [Set], whose
// [Set.Lookup] ranks their entries for a problem. A profile is untrusted data:
// every value is checked against its family's space before it is used.
package profiles
