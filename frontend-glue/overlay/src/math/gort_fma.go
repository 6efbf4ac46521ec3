package math

// The C library uses the processor's instruction if there is one, and rounds once either way.
//
//gort:c fma
func gortLibraryFMA(x, y, z float64) float64

//gort:replace math.FMA
func gortFMA(x, y, z float64) float64 { return gortLibraryFMA(x, y, z) }
