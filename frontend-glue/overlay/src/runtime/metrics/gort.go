package metrics

import (
	"internal/stringslite"
	"unsafe"
)

//go:linkname gortReadMetrics runtime.readMetrics
func gortReadMetrics() map[string]uint64

//go:linkname gortRegisteredMetric runtime.registeredMetric
func gortRegisteredMetric(name string) func() uint64

// gortValue gives a metric that gort does not keep the kind KindBad, which is how this package says "unsupported".
func gortValue(name string, values map[string]uint64) Value {
	if value, kept := values[name]; kept {
		return Value{kind: KindUint64, scalar: value}
	}
	if read := gortRegisteredMetric(name); read != nil {
		return Value{kind: KindUint64, scalar: read()}
	}
	// A setting registers its counter when it first counts.
	for _, description := range allDesc {
		if description.Name == name && stringslite.HasPrefix(name, "/godebug/") {
			return Value{kind: KindUint64}
		}
	}
	return Value{}
}

//go:linkname gortRead runtime/metrics.runtime_readMetrics
func gortRead(first *Sample, length, _ int) {
	values, samples := gortReadMetrics(), unsafe.Slice(first, length)
	for i := range samples {
		samples[i].Value = gortValue(samples[i].Name, values)
	}
}

//gort:replace runtime/metrics.All
func gortAll() (supported []Description) {
	values := gortReadMetrics()
	for _, description := range allDesc {
		if gortValue(description.Name, values).kind != KindBad {
			supported = append(supported, description)
		}
	}
	return supported
}
