// Package progress shows how tuning goes: one line that is redrawn on a terminal,
// and a plain line now and then elsewhere.
package progress
