// Package bench does the work of "tune bench": it times Blastune, through the
// public blas API, beside other libraries and other profiles. All get the same
// data and the same clock, take turns, and are checked before they are timed.
package bench
