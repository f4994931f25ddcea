// Package examples holds applications that use Blastune, each in a folder of its own.
package examples
