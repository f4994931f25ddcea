package family

// CeilDiv divides, and rounds up.
func CeilDiv(a, b int) int { return (a + b - 1) / b }

// RoundUp is the smallest multiple of b that reaches a.
func RoundUp(a, b int) int { return CeilDiv(a, b) * b }

// PowerOfTwo is the smallest power of two that reaches want, kept between least and most.
func PowerOfTwo(want, least, most int) int {
	power := least
	for power < want && power < most {
		power *= 2
	}
	return power
}

// Shrink halves a size, down to least, while half of it still covers the extent.
func Shrink(size, extent, least int) int {
	for size > least && size/2 >= extent {
		size /= 2
	}
	return size
}
