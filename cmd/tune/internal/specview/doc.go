// Package specview presents a user's kernel on the command line: the size of its
// space, and one of its variants.
package specview
