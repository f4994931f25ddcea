// Package compare sets the best times of two sets of results against each other.
package compare
