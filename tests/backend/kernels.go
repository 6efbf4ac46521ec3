// The kernels agree with Go at every length and alignment, and so does what runs on a processor without them.
// RUN: %go run %s > %t.want
// RUN: %gort build -o %t %s
// RUN: %t | diff %t.want -
// RUN: env GODEBUG=cpu.sha=off %t | diff %t.want -
// RUN: env GODEBUG=cpu.sha=off,cpu.avx2=off,cpu.adx=off,cpu.pclmulqdq=off %t | diff %t.want -
// RUN: env GODEBUG=cpu.all=off %t | diff %t.want -
package main

import (
	"bytes"
	"crypto"
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rsa"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"fmt"
	"hash/crc32"
	"hash/fnv"
	"math"
	"math/big"
	"syscall"
)

var state uint64 = 1

func random(size int) []byte {
	text := make([]byte, size+size%7)[size%7:]
	for i := range text {
		state = state*6364136223846793005 + 1442695040888963407
		text[i] = byte(state >> 56)
	}
	return text
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(name string, sizes int, results func(size int) []any) {
	digest := fnv.New64()
	for size := range sizes {
		fmt.Fprintf(digest, "%x", results(size))
	}
	fmt.Println(name, digest.Sum64())
}

func modes(size int) []any {
	block, text := must(aes.NewCipher(random(16+size%3*8))), random(size)
	counted, chained := bytes.Clone(text), bytes.Clone(text[:size&^15])
	// The counter is about to carry into its upper half.
	iv := append(random(8), 255, 255, 255, 255, 255, 255, 255, 250)
	cipher.NewCTR(block, iv).XORKeyStream(counted, counted)
	cipher.NewCBCEncrypter(block, iv).CryptBlocks(chained, chained)
	cipher.NewCBCDecrypter(block, iv).CryptBlocks(text[:size&^15], text[:size&^15])
	return []any{counted, chained, text}
}

func sealing(size int) []any {
	nonce, text, extra := random([]int{12, 1, 40, 200}[size%4]), random(size), random(size*7%300)
	gcm := must(cipher.NewGCMWithNonceSize(must(aes.NewCipher(random(16+size%3*8))), len(nonce)))
	sealed := gcm.Seal(nil, nonce, text, extra)
	copied := bytes.Clone(sealed)
	opened := must(gcm.Open(copied[:0], nonce, copied, extra))
	sealed[size/2] ^= 1
	_, err := gcm.Open(nil, nonce, sealed, extra)
	return []any{sealed, opened, err}
}

func arithmetic(size int) []any {
	x, y := new(big.Int).SetBytes(random(size)), new(big.Int).SetBytes(random(size/2+size%40))
	ones := new(big.Int).Sub(new(big.Int).Lsh(big.NewInt(1), uint(8*size)), big.NewInt(1))
	return []any{new(big.Int).Add(x, y), new(big.Int).Sub(y, x), new(big.Int).Mul(x, y), new(big.Int).Mul(ones, ones),
		new(big.Int).Add(ones, ones), new(big.Int).Mod(x, y.SetBit(y, 0, 1))}
}

func encryption(turn int) []any {
	bits := 1024 + turn%4*512
	modulus := new(big.Int).SetBytes(random(bits / 8))
	key := &rsa.PublicKey{N: modulus.SetBit(modulus, 0, 1).SetBit(modulus, bits-1, 1), E: 65537}
	return []any{must(rsa.EncryptOAEP(sha256.New(), bytes.NewReader(random(32)), key, random(turn), nil))}
}

// A page between two that cannot be read, so that reading past either end of a text faults.
func fencedPage() []byte {
	const size = 4096
	pages := must(syscall.Mmap(-1, 0, 3*size, syscall.PROT_NONE, syscall.MAP_PRIVATE|syscall.MAP_ANON))
	must(0, syscall.Mprotect(pages[size:2*size], syscall.PROT_READ|syscall.PROT_WRITE))
	for i, b := range random(size) {
		pages[size+i] = b % 3
	}
	return pages[size : 2*size]
}

func main() {
	check("sha", 1200, func(size int) []any {
		text := random(size)
		return []any{sha1.Sum(text), sha256.Sum256(text), sha512.Sum512(text)}
	})
	castagnoli := crc32.MakeTable(crc32.Castagnoli)
	check("crc", 1200, func(size int) []any {
		text := random(size)
		return []any{crc32.Update(uint32(size), crc32.IEEETable, text), crc32.Update(uint32(size), castagnoli, text)}
	})
	check("aes", 400, modes)
	check("gcm", 600, sealing)
	check("big", 400, arithmetic)
	check("rsa", 40, encryption)
	check("ecdsa", 40, func(int) []any {
		key, digest := must(ecdsa.ParseRawPrivateKey(elliptic.P256(), random(32))), random(32)
		signature := must(key.Sign(nil, digest, crypto.SHA256))
		return []any{signature, ecdsa.VerifyASN1(&key.PublicKey, digest, signature)}
	})
	check("fma", 100, func(size int) []any {
		x := 1 + 1/float64(size)
		return []any{math.FMA(x, x, -x*x) != 0, math.FMA(x, 0.1, 1e-9)}
	})
	page := fencedPage()
	check("search", 300, func(size int) (results []any) {
		for _, text := range [][]byte{page[:size], page[len(page)-size:]} {
			other := bytes.Clone(text)
			for at := range size {
				other[at] = 9
				word := text[at:min(size, at+2+at%70)]
				results = append(results, bytes.IndexByte(other, 9), bytes.Compare(text, other), bytes.Compare(other, text[:at]),
					bytes.Index(text, word), bytes.Index(other, word), bytes.Equal(text, other))
				other[at] = text[at]
			}
			results = append(results, bytes.IndexByte(text, 9), bytes.Count(text, []byte{1}), bytes.Compare(text, other),
				bytes.Equal(text, other))
		}
		return results
	})
}
