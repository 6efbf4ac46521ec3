package runtime

const (
	replacementRune = '\uFFFD'
	maxRuneBytes    = 4
)

func isScalarValue(r rune) bool { return uint32(r) < 0xD800 || 0xE000 <= r && r <= 0x10FFFF }

// decoderune returns the rune that starts at s[at], and where the next one starts.
func decoderune(s string, at int) (r rune, next int) {
	lead := rune(s[at])
	var size int
	var least rune
	switch {
	case lead < 0x80:
		return lead, at + 1
	case lead&0xE0 == 0xC0:
		r, size, least = lead&0x1F, 2, 0x80
	case lead&0xF0 == 0xE0:
		r, size, least = lead&0x0F, 3, 0x800
	case lead&0xF8 == 0xF0:
		r, size, least = lead&0x07, 4, 0x10000
	}
	if size == 0 || size > len(s)-at {
		return replacementRune, at + 1
	}
	for i := at + 1; i < at+size; i++ {
		b := s[i]
		if b&0xC0 != 0x80 {
			return replacementRune, at + 1
		}
		r = r<<6 | rune(b&0x3F)
	}
	if r < least || !isScalarValue(r) {
		return replacementRune, at + 1
	}
	return r, at + size
}

func encoderune(out *[maxRuneBytes]byte, r rune) (size int) {
	if !isScalarValue(r) {
		r = replacementRune
	}
	var lead byte
	switch {
	case r < 0x80:
		lead, size = 0, 1
	case r < 0x800:
		lead, size = 0xC0, 2
	case r < 0x10000:
		lead, size = 0xE0, 3
	default:
		lead, size = 0xF0, 4
	}
	for i := size - 1; i > 0; i-- {
		out[i] = 0x80 | byte(r)&0x3F
		r >>= 6
	}
	out[0] = lead | byte(r)
	return size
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
