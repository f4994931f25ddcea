// Package foreign reads the results of other autotuners: Kernel Tuner caches,
// T4 files and CLBlast tuner output. Each may be gzipped. They are read one
// trial at a time, into one [Run].
package foreign
