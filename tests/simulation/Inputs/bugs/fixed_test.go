//go:build fixed

package bugs

const fixed = true
