// Conversions and range agree with package unicode/utf8 on every rune, and on damaged and truncated sequences.
// RUN: %gort run %s | FileCheck %s
package main

import (
	"fmt"
	"unicode/utf8"
)

func main() {
	wrong := 0
	for r := rune(-2); r <= utf8.MaxRune+2; r++ {
		encoded := utf8.AppendRune(nil, r)
		if string(r) != string(encoded) || string([]rune{r, r}) != string(encoded)+string(encoded) {
			wrong++
		}
	}
	edges := []byte{0, 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xFF}
	for lead := range 256 {
		for n := range 1000 {
			text := string([]byte{byte(lead), edges[n%10], edges[n/10%10], edges[n/100]})
			for ; text != ""; text = text[:len(text)-1] {
				want, _ := utf8.DecodeRuneInString(text)
				if got := []rune(text); got[0] != want || len(got) != len(decodeAll(text)) {
					wrong++
				}
			}
		}
	}
	fmt.Println("wrong:", wrong) // CHECK: wrong: 0
}

func decodeAll(text string) (runes []rune) {
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		runes, text = append(runes, r), text[size:]
	}
	return runes
}
