// Package report explains tuning runs: as one HTML page that needs no network, as
// plots in SVG, PNG or PDF, and as tables in Markdown or CSV.
//
// Names and messages from the inputs stay text in every output.
package report
