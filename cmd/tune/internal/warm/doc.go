// Package warm fills the cache of program binaries ahead of an application's first call.
package warm
