// Methods, type switches and local types follow the type argument of each instance.
// RUN: %gort run %s 2>&1 | FileCheck %s --match-full-lines
package main

type Namer interface{ Name() string }
type value struct{ name string }
type pointer struct{ name string }
type outer struct {
	pad int
	*value
}
type viaInterface struct{ Namer }

func (v value) Name() string    { return v.name }
func (p *pointer) Name() string { return p.name }
func (p *pointer) Set(s string) { p.name = s }

func everyWay[T Namer](x T) string {
	bound, unbound := x.Name, T.Name
	var boxed Namer = x
	done := make(chan bool)
	go func() { defer close(done); defer x.Name() }()
	<-done
	return x.Name() + bound() + unbound(x) + boxed.Name() + boxed.(T).Name()
}

func fresh[T any, P interface {
	*T
	Set(string)
}](s string) (t T) {
	P(&t).Set(s)
	return
}

func which[T any](x any) string {
	switch v := x.(type) {
	case T:
		var _ T = v
		return "T"
	case int:
		return "int"
	case []T, nil:
		return "slice or nil"
	}
	return "other"
}

func same[T comparable](a T, b any) bool {
	return any(a) == b && a == a
}

func local[T any]() any {
	type Box struct{ T *T }
	type Pair[U any] struct {
		t T
		u U
	}
	return Pair[Box]{}
}

type List[T any] struct {
	next *List[T]
	item T
}

func (l *List[E]) Push(item E) *List[E] { return &List[E]{l, item} }
func (l *List[_]) Len() int {
	if l == nil {
		return 0
	}
	return 1 + l.next.Len()
}
func (l List[E]) Tag() any { type tag struct{}; return tag{} }
func (l *List[E]) All(yield func(E) bool) {
	for ; l != nil && yield(l.item); l = l.next {
	}
}

type Strings struct{ *List[string] }
type Set[T comparable] = map[T]struct{}

func swap[A, B any](a A, b B, depth int) any {
	if depth == 0 {
		return a
	}
	return swap(b, a, depth-1)
}

func main() {
	// CHECK: vvvvv wwwww ppppp
	println(everyWay(value{"v"}), everyWay(&value{"w"}), everyWay(&pointer{"p"}))
	// CHECK-NEXT: ooooo iiiii eeeee
	println(everyWay(outer{1, &value{"o"}}), everyWay[Namer](value{"i"}), everyWay(viaInterface{value{"e"}}))
	// CHECK-NEXT: set
	println(fresh[pointer]("set").name)
	// CHECK-NEXT: T int T slice or nil T slice or nil
	println(which[int](1), which[string](1), which[any](1), which[any](nil), which[Namer](value{}), which[int]([]int{}))
	// CHECK-NEXT: true true true true false
	println(same(1, 1), same[any](1, 1), same[Namer](value{"a"}, value{"a"}), same[error](nil, nil), same(1, "1"))
	// CHECK-NEXT: true false false
	println(local[int]() == local[int](), local[int]() == local[uint](), List[int]{}.Tag() == List[uint]{}.Tag())
	words := Strings{(*List[string])(nil).Push("a").Push("b")}
	var sized interface{ Len() int } = words
	seen := Set[string]{}
	for word := range words.All {
		seen[word] = struct{}{}
	}
	// CHECK-NEXT: 2 2 2 2
	println(sized.Len(), len(seen), (*List[string]).Len(words.List), Strings.Len(words))
	// CHECK-NEXT: s 1
	println(swap(1, "s", 3).(string), swap(1, "s", 4).(int))
}
