// Optimised cryptography executes the same instructions whatever the secret. bytes.Compare shows that a leak is seen.
// RUN: %cc -O1 %S/Inputs/trace_steps.c -o %t.tracer
// RUN: %gort build -o %t %s
// RUN: llvm-nm --print-size %t | grep -E ' [tTW] (crypto/|main\.|gort_go_(compare|aes|gcm|sha|words))' > %t.ranges
// RUN: env GOGC=off GODEBUG=asyncpreemptoff=1 %t.tracer %t < %t.ranges | FileCheck %s
// REQUIRES: slow
package main

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/ed25519"
	"crypto/sha256"
	"crypto/subtle"
	"runtime"
	"syscall"
)

var (
	result int
	public = make([]byte, 32)
)

func init() { runtime.LockOSThread() }

//go:noinline
func mark() { syscall.Tgkill(syscall.Getpid(), syscall.Gettid(), syscall.SIGUSR1) }

// Not inlined, so that both secrets run at the same addresses.
//
//go:noinline
func between(operation func(secret []byte), secret []byte) {
	mark()
	operation(secret)
	mark()
}

func trace(operation func(secret []byte)) {
	secrets := [][32]byte{{31: 1}, sha256.Sum256(nil)}
	operation(secrets[1][:]) // Tables are built on first use.
	for _, secret := range secrets {
		between(operation, secret[:])
	}
}

func main() {
	// CHECK: [[LEAK:[1-9][0-9]*]] steps, path {{.*}}
	// CHECK-NOT: [[LEAK]]
	// CHECK: steps, path {{.*}}
	trace(func(secret []byte) { result = bytes.Compare(secret, public) })

	// CHECK-NEXT: [[SUBTLE:[1-9].*]]
	// CHECK-NEXT: [[SUBTLE]]
	trace(func(secret []byte) {
		zero := subtle.ConstantTimeByteEq(secret[0], 0)
		subtle.ConstantTimeCopy(zero, make([]byte, 32), secret)
		result = subtle.ConstantTimeSelect(zero, subtle.ConstantTimeCompare(secret[:20], public[:20]),
			subtle.ConstantTimeLessOrEq(int(secret[1]), 9)+subtle.ConstantTimeEq(int32(secret[2]), 0))
	})

	// CHECK-NEXT: [[GCM:[1-9].*]]
	// CHECK-NEXT: [[GCM]]
	trace(func(secret []byte) {
		block, _ := aes.NewCipher(secret)
		gcm, _ := cipher.NewGCM(block)
		gcm.Seal(nil, public[:12], secret, nil)
	})

	// CHECK-NEXT: [[EDWARDS:[1-9].*]]
	// CHECK-NEXT: [[EDWARDS]]
	trace(func(secret []byte) { ed25519.NewKeyFromSeed(secret) })

	// CHECK-NEXT: [[X25519:[1-9].*]]
	// CHECK-NEXT: [[X25519]]
	trace(func(secret []byte) { ecdh.X25519().NewPrivateKey(secret) })

	// CHECK-NEXT: [[P256:[1-9].*]]
	// CHECK-NEXT: [[P256]]
	trace(func(secret []byte) { ecdh.P256().NewPrivateKey(secret) })
}
