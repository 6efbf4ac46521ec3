package runtime

const (
	replacementRune = '\uFFFD'
	maxRuneBytes    = 4
)

func isScalarValue(r rune) bool { return uint32(r) < 0xD800 || 0xE000 <= r && r <= 0x10FFFF }

// decoderune returns the rune that starts at s[at], and where the next one starts.
func decoderune(s string, at int) (r rune, next int) {
	s = s[at:]
	if s[0] < 0x80 {
		return rune(s[0]), at + 1
	}
	// One load holds the whole sequence, so its marker bits are all tested at once.
	var word uint32
	if len(s) >= maxRuneBytes {
		word = uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
	} else {
		for i := range len(s) {
			word |= uint32(s[i]) << (8 * i)
		}
	}
	payload := func(i int) rune { return rune(word >> (8 * i) & 0x3F) }
	switch {
	case word&0xC0E0 == 0x80C0:
		if r = payload(0)<<6 | payload(1); r >= 0x80 {
			return r, at + 2
		}
	case word&0xC0C0F0 == 0x8080E0:
		if r = payload(0)&0x0F<<12 | payload(1)<<6 | payload(2); r >= 0x800 && isScalarValue(r) {
			return r, at + 3
		}
	case word&0xC0C0C0F8 == 0x808080F0:
		if r = payload(0)&0x07<<18 | payload(1)<<12 | payload(2)<<6 | payload(3); r >= 0x10000 && isScalarValue(r) {
			return r, at + 4
		}
	}
	return replacementRune, at + 1
}

//gort:inline
func encodedSize(r rune) int {
	switch {
	case uint32(r) < 0x80:
		return 1
	case uint32(r) < 0x800:
		return 2
	case r < 0x10000 || !isScalarValue(r):
		return 3
	}
	return 4
}

// encoderune needs encodedSize(r) bytes of room.
//
//gort:inline
func encoderune(out []byte, r rune) {
	if !isScalarValue(r) {
		r = replacementRune
	}
	follower := func(shift int) byte { return 0x80 | byte(r>>shift)&0x3F }
	switch encodedSize(r) {
	case 1:
		out[0] = byte(r)
	case 2:
		out[0], out[1] = 0xC0|byte(r>>6), follower(0)
	case 3:
		out[0], out[1], out[2] = 0xE0|byte(r>>12), follower(6), follower(0)
	default:
		out[0], out[1], out[2], out[3] = 0xF0|byte(r>>18), follower(12), follower(6), follower(0)
	}
}

func countrunes(s string) (count int) {
	for at := 0; at < len(s); count++ {
		if s[at] < 0x80 {
			at++
		} else {
			_, at = decoderune(s, at)
		}
	}
	return count
}
