package cpu

import _ "unsafe"

//gort:c gort_go_cpuid
//go:noescape
func gortCPUID(leaf, subleaf uint32, registers *[4]uint32)

//gort:c gort_go_xgetbv
func gortEnabledState() uint64

//go:linkname gortCpuid internal/cpu.cpuid
func gortCpuid(leaf, subleaf uint32) (eax, ebx, ecx, edx uint32) {
	var registers [4]uint32
	gortCPUID(leaf, subleaf, &registers)
	return registers[0], registers[1], registers[2], registers[3]
}

//go:linkname gortXgetbv internal/cpu.xgetbv
func gortXgetbv() (eax, edx uint32) {
	state := gortEnabledState()
	return uint32(state), uint32(state >> 32)
}

// The level only decides which features GODEBUG may turn off in the library's own tests of them.
//
//go:linkname gortLevel internal/cpu.getGOAMD64level
func gortLevel() int32 { return 1 }
