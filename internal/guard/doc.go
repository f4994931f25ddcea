// Package guard holds the tests that keep the project's promises about itself: which
// layer may import which, and that what a release offered is still there.
package guard
