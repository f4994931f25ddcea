package blas

// FlushTrace writes the counts of [WithTrace] or BLASTUNE_TRACE now, without waiting for
// the device. It is for a program that ends without [Handle.Close].
func (h *Handle) FlushTrace() error {
	if h.isZero() {
		return within("flush trace", errNoHandle)
	}
	return within("flush trace", h.trace.Flush())
}
