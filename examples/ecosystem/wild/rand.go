package wild

// Rand is a SplitMix64 generator. Its state is one number, which is easy to save.
type Rand uint64

// Next returns 64 random bits.
func (r *Rand) Next() uint64 {
	*r += 0x9e3779b97f4a7c15
	return mix(uint64(*r))
}

// Below returns a number from 0 to n-1.
func (r *Rand) Below(n int32) int32 { return int32(r.Next() % uint64(n)) }

func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
