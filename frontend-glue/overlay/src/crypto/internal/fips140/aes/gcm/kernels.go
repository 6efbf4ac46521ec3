package gcm

import (
	"crypto/internal/fips140/aes"
	"crypto/internal/fips140/subtle"
	"internal/cpu"
	"unsafe"
)

type hashPowers [8][gcmBlockSize]byte

type gcmPlatformData struct{ powers hashPowers }

type span struct {
	data *byte
	size int
}

// message is Message of support/kernels/gcm.cpp.
type message struct {
	nonce, additional, input span
	output                   *byte
	tag                      [gcmTagSize]byte
}

//gort:c gort_go_gcm_init
//go:noescape
func initKernel(key *aes.Block, powers *hashPowers)

//gort:c gort_go_gcm_seal
//go:noescape
func sealKernel(key *aes.Block, powers *hashPowers, m *message)

//gort:c gort_go_gcm_open
//go:noescape
func openKernel(key *aes.Block, powers *hashPowers, m *message)

func usesKernels() bool { return aes.UsesKernels() && cpu.X86.HasPCLMULQDQ }

// The portable code calls this to assert that it was chosen on purpose; tests also call that code directly.
func checkGenericIsExpected() {}

func spanOf(b []byte) span { return span{unsafe.SliceData(b), len(b)} }

func newMessage(out, nonce, input, additional []byte) message {
	return message{nonce: spanOf(nonce), additional: spanOf(additional), input: spanOf(input), output: unsafe.SliceData(out)}
}

func initGCM(g *GCM) {
	if usesKernels() {
		initKernel(&g.cipher, &g.powers)
	}
}

func seal(out []byte, g *GCM, nonce, plaintext, additional []byte) {
	if !usesKernels() {
		sealGeneric(out, g, nonce, plaintext, additional)
		return
	}
	m := newMessage(out, nonce, plaintext, additional)
	sealKernel(&g.cipher, &g.powers, &m)
	copy(out[len(plaintext):], m.tag[:])
}

// open leaves unauthenticated text in out when it fails; its caller clears that.
func open(out []byte, g *GCM, nonce, sealed, additional []byte) error {
	if !usesKernels() {
		return openGeneric(out, g, nonce, sealed, additional)
	}
	size := len(sealed) - g.tagSize
	m := newMessage(out, nonce, sealed[:size], additional)
	openKernel(&g.cipher, &g.powers, &m)
	if subtle.ConstantTimeCompare(m.tag[:g.tagSize], sealed[size:]) == 0 {
		return errOpen
	}
	return nil
}
