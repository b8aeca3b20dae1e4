package javalang

// FloorDiv is Math.floorDiv for a divisor above zero.
func FloorDiv(n, divisor int64) int64 {
	quotient, _ := FloorDivMod(n, divisor)
	return quotient
}

// FloorDivMod is [FloorDiv] and Math.floorMod.
func FloorDivMod(n, divisor int64) (quotient, remainder int64) {
	quotient, remainder = n/divisor, n%divisor
	if remainder < 0 {
		return quotient - 1, remainder + divisor
	}
	return quotient, remainder
}
