// Package chart draws plain data with gonum/plot, in one style, as SVG, PNG or PDF.
// It knows nothing of tuning. Any text is safe to pass: it is only ever drawn.
package chart
