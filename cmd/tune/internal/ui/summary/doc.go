// Package summary presents what "tune run" found, as a table or as JSON data.
package summary
