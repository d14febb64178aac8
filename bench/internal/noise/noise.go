// Package noise gives the workloads repeatable randomness and checksums.
package noise

import "iter"

// Mix scrambles x with the SplitMix64 function.
func Mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Events picks one in fifty of n agents for a tick, each with 32 random bits.
func Events(tick, n int) iter.Seq2[int, uint32] {
	return func(yield func(int, uint32) bool) {
		for k := range (n + 49) / 50 {
			r := Mix(uint64(tick)<<32 | uint64(k))
			if !yield(int(r>>33)%n, uint32(r)) {
				return
			}
		}
	}
}

// Fold adds values to the checksum h.
func Fold(h uint64, values ...int32) uint64 {
	for _, v := range values {
		h = Mix(h ^ uint64(uint32(v)))
	}
	return h
}
