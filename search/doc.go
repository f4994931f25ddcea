// Package search decides which configuration of a space to try next. It knows
// nothing of what is being tuned: a caller asks a [Strategy] for configurations,
// measures them, and tells it the times.
package search
