// Package merge joins the journals and profiles of shards and other machines,
// keeping device identities apart.
package merge
