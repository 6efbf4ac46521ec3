package sig

// Go's linker looks for these markers in an executable. They do nothing when called.

func BoringCrypto()   {}
func FIPSOnly()       {}
func StandardCrypto() {}
