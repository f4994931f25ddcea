// Package staging moves large blocks between Go memory and a GPU through pinned memory.
//
// A GPU's copy engine reads only pinned memory, so given any other, a driver first copies it
// on one thread, which takes several times as long as the transfer. Here that copy is made by
// several threads, one chunk at a time, while the chunks before it are on the bus.
package staging
