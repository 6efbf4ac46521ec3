// Idioms of ordinary Go, each in a short loop. A poor ratio here points at one part of the compiler.
package main

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

type shape interface{ area() int }
type square struct{ side int }
type rectangle struct{ width, height int }
type dot struct{}

func (s square) area() int     { return s.side * s.side }
func (r *rectangle) area() int { return r.width * r.height }
func (dot) area() int          { return 0 }

func mixedShapes() (all []any) {
	for i := range 256 {
		all = append(all, []any{square{i}, &rectangle{i, 2}, dot{}, i, "text", 1.5}[i*i%6])
	}
	return all
}

func typeSwitch(n int) (sum int) {
	all := mixedShapes()
	for i := range n {
		switch v := all[i&255].(type) {
		case int:
			sum += v
		case string:
			sum += len(v)
		case fmt.Stringer:
			sum--
		case shape:
			sum += v.area()
		}
	}
	return sum
}

func anyKeys(n int) int {
	all, counts := mixedShapes(), map[any]int{}
	for i := range n {
		counts[all[i&255]]++
	}
	return len(counts)
}

func structKeys(n int) int {
	type cell struct{ x, y int }
	visited := map[cell]bool{}
	for i := range n {
		visited[cell{i % 97, i % 89}] = !visited[cell{i % 89, i % 97}]
	}
	return len(visited)
}

func namedKeys(n int) int {
	type route struct {
		host string
		port uint16
	}
	hosts, hits := strings.Fields("a.example b.example.org mail.example.net x"), map[route]int{}
	for i := range n {
		hits[route{hosts[i&3], uint16(i % 100)}]++
	}
	return len(hits)
}

func smallMaps(n int) (sum int) {
	names := strings.Fields("id name size owner mode")
	for i := range n {
		record := map[string]int{}
		for _, name := range names {
			record[name] = i
		}
		for _, value := range record {
			sum += value & 1
		}
	}
	return sum
}

func mapChurn(n int) int {
	window := map[uint32][]byte{}
	for i := range n {
		window[uint32(i)] = nil
		delete(window, uint32(i-5000))
	}
	return len(slices.Sorted(maps.Keys(window)))
}

func concatenation(n int) (sum int) {
	for i := range n {
		sum += len("user:" + strconv.Itoa(i) + ":" + strings.ToUpper("x"))
	}
	return sum
}

func runes(n int) (sum int) {
	for range n {
		letters := []rune("héllo, wörld 世界")
		slices.Reverse(letters)
		for i, r := range string(letters) {
			sum += i + int(r)
		}
	}
	return sum
}

func stringSwitch(n int) (sum int) {
	words := strings.Split("if,else,for,,return,func,identifier,x,continue", ",")
	for i := range n {
		switch word := words[i%len(words)]; word {
		case "if", "else", "for", "break", "continue":
			sum++
		case "func", "return", words[(i+3)%len(words)]:
			sum += 2
		}
	}
	return sum
}

type order struct {
	id       int
	customer string
	prices   [24]float64
}

//go:noinline
func discounted(o order) order {
	o.prices[o.id%24] *= 0.5
	return o
}

func largeStructs(n int) int {
	orders := make([]order, 64)
	for i := range n {
		o := discounted(orders[i&63])
		o.id++
		orders[(i+1)&63] = o
	}
	return orders[0].id
}

func queue(n int) (sum int) {
	var waiting []*int
	for i := range n {
		if waiting = append(waiting, &i); len(waiting) > 100 {
			sum, waiting = sum+*waiting[0], waiting[1:]
		}
	}
	return sum
}

func insertAndDelete(n int) int {
	var sorted []int
	for i := range n {
		at, _ := slices.BinarySearch(sorted, i*7919%1000)
		if sorted = slices.Insert(sorted, at, i*7919%1000); len(sorted) > 200 {
			sorted = slices.Delete(sorted, i%200, i%200+1)
		}
	}
	return sorted[100]
}

func grid(n int) int {
	rows := make([][]int32, 100)
	for i := range rows {
		rows[i] = make([]int32, 100)
	}
	for round := range n / 10_000 {
		for i := 1; i < len(rows); i++ {
			for j := 1; j < len(rows[i]); j++ {
				rows[i][j] = min(rows[i-1][j]+1, rows[i][j-1]+1, rows[i-1][j-1]+int32((i^j+round)&1))
			}
		}
	}
	return int(rows[99][99])
}

func division(n int) (sum int) {
	for i := range n {
		for a, b := i, 1_000_003; b != 0; sum++ {
			a, b = b, a%b
		}
	}
	return sum
}

func floats(n int) int {
	sum := 0.0
	for i := range n {
		x := float64(i%1000) / 100
		sum += math.Exp(-x) + math.Log(x+1) + math.Floor(x) + math.Pow(x, 1.5) + math.Max(x, 2) + math.Hypot(x, 1)
	}
	return int(sum / 1000)
}

var errMissing = errors.New("missing")

//go:noinline
func guarded(mu *sync.Mutex, i int) (err error) {
	mu.Lock()
	defer mu.Unlock()
	defer func() {
		if failure := recover(); failure != nil {
			err = failure.(error)
		}
	}()
	if i%64 == 0 {
		panic(errMissing)
	}
	return nil
}

func deferAndRecover(n int) (sum int) {
	var mu sync.Mutex
	for i := range n {
		if guarded(&mu, i) != nil {
			sum++
		}
	}
	return sum
}

func wrappedErrors(n int) (sum int) {
	for i := range n {
		var path *os.PathError
		err := fmt.Errorf("step %d: %w", i, &os.PathError{Op: "open", Path: "x", Err: errMissing})
		if errors.Is(err, errMissing) && errors.As(err, &path) {
			sum++
		}
	}
	return sum
}

func closures(n int) (sum int) {
	for i := range n {
		var walk func(int) int
		walk = func(depth int) int {
			if depth == 0 {
				return i
			}
			return walk(depth-1) ^ depth
		}
		sum += walk(8)
	}
	return sum
}

func pooledBuffers(n int) (sum int) {
	pool := sync.Pool{New: func() any { return new(strings.Builder) }}
	for i := range n {
		b := pool.Get().(*strings.Builder)
		b.WriteString("line ")
		b.WriteByte(byte('a' + i%26))
		sum += b.Len()
		b.Reset()
		pool.Put(b)
	}
	return sum
}

func scratchBuffers(n int) (sum int) {
	for i := range n {
		buffer := make([]byte, 512+i%4096)
		sum += copy(buffer, "header") + int(buffer[i%512])
	}
	return sum
}

func main() {
	scale := 1.0
	if len(os.Args) > 1 {
		scale, _ = strconv.ParseFloat(os.Args[1], 64)
	}
	check := 0
	for _, shape := range []struct {
		name string
		n    int
		run  func(int) int
	}{
		{"type_switch", 10_000_000, typeSwitch},
		{"any_keys", 1_000_000, anyKeys},
		{"struct_keys", 1_000_000, structKeys},
		{"named_keys", 1_000_000, namedKeys},
		{"small_maps", 200_000, smallMaps},
		{"map_churn", 1_000_000, mapChurn},
		{"concatenation", 1_000_000, concatenation},
		{"runes", 300_000, runes},
		{"string_switch", 5_000_000, stringSwitch},
		{"large_structs", 1_000_000, largeStructs},
		{"queue", 2_000_000, queue},
		{"insert_and_delete", 500_000, insertAndDelete},
		{"grid", 20_000_000, grid},
		{"division", 500_000, division},
		{"floats", 500_000, floats},
		{"defer_and_recover", 2_000_000, deferAndRecover},
		{"wrapped_errors", 200_000, wrappedErrors},
		{"closures", 2_000_000, closures},
		{"pooled_buffers", 1_000_000, pooledBuffers},
		{"scratch_buffers", 100_000, scratchBuffers},
	} {
		n, start := int(float64(shape.n)*scale), time.Now()
		check += shape.run(n)
		fmt.Printf("metric %s %.2f ns/op\n", shape.name, float64(time.Since(start))/float64(n))
	}
	fmt.Println("check", check)
}
