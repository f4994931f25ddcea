// Package profile does the work of "tune profile": it lists, shows, explains,
// exports and imports profiles.
package profile
